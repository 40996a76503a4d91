"""The Fit tab: a curve for one input, a surface for two, and else predictions against targets."""

from PySide6.QtWidgets import QVBoxLayout

from bpviz.explain.markup import plain
from bpviz.explain.notation import Notation
from bpviz.explain.numbers import show
from bpviz.gui.look import Look
from bpviz.gui.panels.controls import Choice
from bpviz.gui.panels.pane import Page
from bpviz.gui.plots.confusion import Confusion
from bpviz.gui.plots.fits import MAX_POINTS, CurveFit, Fit, PredictedFit, SurfaceFit
from bpviz.gui.plots.legend import Entry, Legend
from bpviz.gui.plots.plot import Plot
from bpviz.training.moment import Moment
from bpviz.training.steps import Kind
from bpviz.workspace.workspace import Workspace


class FitPlot(Page):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._workspace, self._look = workspace, look
        self._problem: object = None
        self._built: object = None
        self._weights: tuple[object, object] = (None, None)
        self._row = -1
        self.fit: Fit | None = None
        self.plot, self.confusion, self.legend = Plot(look, "Fit plot"), Confusion(look), Legend(look, 1)
        self.plot.view_changed.connect(self.refresh)
        self.choice = Choice(look, "Shown in the fit", lambda _: self.refresh())
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.tool_row.addWidget(self.choice)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.plot, 1)
        column.addWidget(self.confusion, 1)
        column.addWidget(self.legend)

    def refresh(self) -> None:
        moment = self._workspace.moment
        if self._problem != (moment.network, moment.data):
            self._problem = (moment.network, moment.data)
            self._offer_choices(moment)
            self.plot.unzoom()
        if self._built != (key := (self._problem, self._look.key, self.choice.currentIndex())):
            self._built, self._weights = key, (None, None)
            self._build(moment)

        trace, paid = moment.trace, moment.step.kind is Kind.PAYOFF
        theta, before = (trace.theta_after, trace.theta) if paid else (trace.theta, None)
        moved = theta is not self._weights[0] or before is not self._weights[1]
        if self.fit:
            self.plot.frame(*self.fit.ranges)
            if moved:
                self.fit.show_weights(theta, before)
            if moved or moment.row != self._row:
                self.fit.show_sample(moment.row, theta)
        elif moved or moment.row != self._row:
            held_out = self.choice.currentText() == "validation"
            self.confusion.show_fit(moment.network, moment.data, theta, moment.row, held_out)
        self._weights, self._row = (theta, before), moment.row

    def _offer_choices(self, moment: Moment) -> None:
        network, data = moment.network, moment.data
        choices = []
        if network.inputs > 2 and data.classes:
            choices = ["training", "validation"][: 1 + data.has_validation]
        elif network.inputs > 1 and not data.classes:
            choices = [plain(Notation(network).z(network.depth - 1, k)) for k in range(network.outputs)]
        self.choice.clear()
        self.choice.addItems(choices)
        self.choice.setVisible(len(choices) > 1)

    def _build(self, moment: Moment) -> None:
        network, data, theme = moment.network, moment.data, self._look.theme
        kind = {1: CurveFit, 2: SurfaceFit}.get(network.inputs, None if data.classes else PredictedFit)
        self.fit = (
            kind(self.plot, self._look, network, data, max(self.choice.currentIndex(), 0)) if kind else None
        )
        self.plot.setVisible(kind is not None)
        self.confusion.setVisible(kind is None)

        shaded = kind is SurfaceFit and not data.classes
        entries = [Entry("training", theme.muted, "ring" if shaded else "dot")] * (kind is not None)
        entries += [Entry("validation", theme.muted, "square" if shaded else "ring")] * (
            bool(kind) and data.has_validation
        )
        lines = [[*entries, Entry("this sample", theme.accent, "ring")]]
        if shaded and isinstance(self.fit, SurfaceFit):
            ends = (-self.fit.reach, self.fit.reach)
            lines.append(
                [Entry("shade", theme.muted), *(Entry(show(end, 2), theme.sign(end), "dot") for end in ends)]
            )
        if kind is CurveFit and network.outputs > 1:
            names = [plain(Notation(network).z(network.depth - 1, k)) for k in range(network.outputs)]
            lines.append(
                [Entry(name, colour, "line") for name, colour in zip(names, theme.classes, strict=False)]
            )
        if kind and max(data.rows, len(data.x_validation)) > MAX_POINTS:
            lines.append([Entry(f"at most {MAX_POINTS:,} rows of each are drawn", theme.muted)])
        self.legend.show_lines(lines)
