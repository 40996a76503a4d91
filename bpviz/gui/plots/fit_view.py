"""The fit of any weights, only to look at: a sweep's run, or a pinned one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from bpviz.data.dataset import Dataset
from bpviz.gui.look import Look
from bpviz.gui.plots.confusion import Confusion
from bpviz.gui.plots.fits import CurveFit, Fit, PredictedFit, SurfaceFit
from bpviz.gui.plots.legend import Entry, Legend
from bpviz.gui.plots.plot import Plot
from bpviz.nn.arrays import Array
from bpviz.nn.network import Network


class FitView(QWidget):
    def __init__(self, look: Look, name: str) -> None:
        super().__init__()
        self._look = look
        self._built: object = None
        self._theta: Array | None = None
        self.fit: Fit | None = None
        self.legend, self.plot, self.confusion = Legend(look, 1), Plot(look, name), Confusion(look)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.legend)
        for view in (self.plot, self.confusion):
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            column.addWidget(view, 1)
        column.addStretch()

    def show_fit(
        self, lines: list[list[Entry]], network: Network, data: Dataset, theta: Array | None
    ) -> None:
        """With no weights, only the words show."""
        self.legend.show_lines(lines)
        kind = {1: CurveFit, 2: SurfaceFit}.get(network.inputs, None if data.classes else PredictedFit)
        self.plot.setVisible(theta is not None and kind is not None)
        self.confusion.setVisible(theta is not None and kind is None)
        if self._built != (key := (network, data, self._look.key)):
            self._built, self._theta = key, None
            self.fit = kind(self.plot, self._look, network, data, 0) if kind else None
        if theta is None or theta is self._theta:
            return
        self._theta = theta
        if self.fit:
            self.plot.frame(*self.fit.ranges)
            self.fit.show_weights(theta, None)
        else:
            self.confusion.ringed = (-1, -1)
            self.confusion.show_fit(network, data, theta, data.has_validation)
