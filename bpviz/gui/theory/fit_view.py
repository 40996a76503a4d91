"""A fit at any weights, drawn as the Fit tab draws it, for looking only."""

from PySide6.QtWidgets import QWidget

from bpviz.data.dataset import Dataset
from bpviz.gui.look import Look
from bpviz.gui.plots.confusion import Confusion
from bpviz.gui.plots.fits import CurveFit, Fit, PredictedFit, SurfaceFit
from bpviz.gui.plots.plot import cosmetic
from bpviz.gui.theory.parts import stacked, still_plot, yielding
from bpviz.nn.arrays import Array
from bpviz.nn.network import Network


class FitView(QWidget):
    def __init__(self, look: Look, name: str) -> None:
        super().__init__()
        self._look = look
        self._built: object = None
        self._shown: tuple[Array | None, Array | None] = (None, None)
        self.fit: Fit | None = None
        self.plot, self.confusion = still_plot(look, name), Confusion(look)
        self.setLayout(stacked(self.plot, yielding(self.confusion)))

    def show_fit(self, network: Network, data: Dataset, theta: Array, dashed: Array | None = None) -> None:
        """`dashed` are other weights, to draw over a curve."""
        if self._built != (key := (network, data, self._look.key)):
            self._built, self._shown = key, (None, None)
            self._build(network, data)
        if theta is self._shown[0] and dashed is self._shown[1]:
            return
        self._shown = (theta, dashed)
        if self.fit:
            self.fit.show_weights(theta, dashed)
        else:
            self.confusion.show_fit(network, data, theta, True)

    def _build(self, network: Network, data: Dataset) -> None:
        look = self._look
        kind = {1: CurveFit, 2: SurfaceFit}.get(network.inputs, None if data.classes else PredictedFit)
        self.fit = kind(self.plot, look, network, data, 0) if kind else None
        self.plot.setVisible(kind is not None)
        self.confusion.setVisible(kind is None)
        if self.fit:
            self.plot.frame(*self.fit.ranges)
        if isinstance(self.fit, CurveFit):
            for output, curve in enumerate(self.fit.faint):
                colour = look.theme.validation if network.outputs == 1 else self.fit.colour_of(output)
                line = cosmetic(colour, 0.19 * look.em)
                line.setDashPattern([3, 1.5])
                curve.setPen(line)
                curve.setZValue(4)
