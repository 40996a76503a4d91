"""The three plotted kinds of fit. Each is built for one network and data set, and shows any weights."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from bpviz.data.dataset import Dataset
from bpviz.gui.grid import extent, input_extents, input_grid
from bpviz.gui.look import Look
from bpviz.gui.painting import translucent
from bpviz.gui.plots.plot import Plot, Range, cosmetic, within
from bpviz.gui.theme import rgb
from bpviz.nn.arrays import Array, Indices
from bpviz.nn.backprop import predict
from bpviz.nn.network import Network

MAX_POINTS = 1500  # of each set
SYMBOLS = ("t1", "o", "s", "d", "t", "p")


def _drawn(rows: Array) -> Array:
    return rows[:: -(-len(rows) // MAX_POINTS) or 1]


class Fit:
    ranges: tuple[Range, Range]

    def __init__(self, plot: Plot, look: Look, network: Network, data: Dataset, output: int) -> None:
        self.plot, self.look, self.network, self.data, self.output = plot, look, network, data, output
        self.sets = [(_drawn(data.x), _drawn(data.y)), (_drawn(data.x_validation), _drawn(data.y_validation))]
        self.build()
        ring = cosmetic(look.theme.accent, 0.16 * look.em)
        self.ring = plot.add(pg.ScatterPlotItem(size=1.35 * look.em, pen=ring, brush=None), 9)

    def build(self) -> None:
        raise NotImplementedError

    def show_weights(self, theta: Array, before: Array | None) -> None:
        """`before` is drawn faint behind."""
        raise NotImplementedError

    def show_sample(self, row: int, theta: Array) -> None:
        raise NotImplementedError

    def in_units(self, x: Array) -> Array:
        return self.data.scaling.undo(x) if self.data.scaling else x

    def points(self, colour: str, held_out: bool, symbol: str = "o") -> Any:
        """Training points are filled, and validation points hollow."""
        card, many = self.look.theme.card, self.data.rows > 300
        size = (0.42 if many else 0.62) * self.look.em * (1.15 if symbol.startswith("t") else 1)
        outline = cosmetic(colour, 1.4) if held_out else cosmetic(card, 0.8)
        item = pg.ScatterPlotItem(size=size, pen=outline, brush=card if held_out else colour, symbol=symbol)
        return self.plot.add(item, 5)

    def colour_of(self, output: int) -> str:
        theme = self.look.theme
        return theme.positive if self.network.outputs == 1 else theme.of_class(output)


class CurveFit(Fit):
    def build(self) -> None:
        theme, data, width = self.look.theme, self.data, 0.19 * self.look.em
        self.plot.clear_to("x", "")
        self._grid, _ = input_grid(self.network, input_extents(data), 160)
        self._x = self.in_units(self._grid)[:, 0]
        self.ranges = ((self._x[0], self._x[-1]), extent(np.concatenate([data.y, data.y_validation]), 0.15))
        self._outputs = range(min(self.network.outputs, len(theme.classes)))
        colours = [theme.ink] if self.network.outputs == 1 else [self.colour_of(k) for k in self._outputs]
        self.curves = [self.plot.add_curve(cosmetic(colour, width), 3) for colour in colours]
        self.faint = [self.plot.add_curve(cosmetic(translucent(colour, 0.3), width), 2) for colour in colours]
        for held_out, (x, y) in enumerate(self.sets):
            for k in self._outputs:
                symbol = SYMBOLS[k] if self.network.outputs > 1 else "o"
                self.points(self.colour_of(k), bool(held_out), symbol).setData(
                    self.in_units(x)[:, 0], y[:, k]
                )

    def show_weights(self, theta: Array, before: Array | None) -> None:
        for items, weights in ((self.curves, theta), (self.faint, before)):
            lines = (
                None
                if weights is None
                else within(predict(self.network, weights, self._grid), self.ranges[1])
            )
            for k, item in enumerate(items):
                item.setVisible(lines is not None)
                if lines is not None:
                    item.setData(self._x, lines[:, k])

    def show_sample(self, row: int, theta: Array) -> None:
        targets = self.data.y[row, : len(self._outputs)]
        self.ring.setData(np.full(len(targets), self.in_units(self.data.x[row])[0]), targets)


class SurfaceFit(Fit):
    def build(self) -> None:
        data, theme = self.data, self.look.theme
        self.plot.clear_to(*(data.input_names or ("x₁", "x₂")))
        extents = input_extents(data)
        self._grid, self._side = input_grid(self.network, extents, 96)
        (left, bottom), (right, top) = self.in_units(np.array(extents).T).tolist()
        self.ranges = ((left, right), (bottom, top))
        self.image = self.plot.add(
            _SmoothImage(np.zeros((self._side, self._side, 3), np.uint8), axisOrder="row-major")
        )
        self.image.setRect(QRectF(left, bottom, right - left, top - bottom))
        self._old_edge = self.plot.add(
            pg.ScatterPlotItem(size=2.5, pen=None, brush=translucent(theme.ink, 0.4)), 2
        )
        self.reach = float(abs(data.y).max()) or 1.0
        for held_out, (x, y) in enumerate(self.sets):
            x = self.in_units(x)
            if data.classes:
                for label in np.unique(data.class_of(y)).tolist():
                    points = self.points(theme.of_class(label), bool(held_out), SYMBOLS[label % len(SYMBOLS)])
                    points.setData(*x[data.class_of(y) == label].T)
            elif len(x):
                shades = theme.signed_wash(np.round(y[:, self.output] / self.reach, 1), 0.55).tolist()
                points = self.points(theme.ink, True, "s" if held_out else "o")
                points.setData(*x.T, brush=[QColor(*shade) for shade in shades])

    def show_weights(self, theta: Array, before: Array | None) -> None:
        theme, data = self.look.theme, self.data
        outputs = np.nan_to_num(predict(self.network, theta, self._grid), posinf=0, neginf=0)
        if not data.classes:
            pixels = theme.signed_wash(outputs[:, self.output] / self.reach, 0.55)
        elif self.network.outputs == 1:
            pixels = theme.signed_wash(
                np.tanh(2.5 * (outputs[:, 0] - data.threshold) / (1 - data.threshold)), 0.36
            )
        else:
            ranked = np.sort(outputs, axis=1)
            colours = np.array([rgb(theme.of_class(label)) for label in range(len(data.classes))])
            pixels = theme.wash(
                colours[data.class_of(outputs)], 0.36 * np.tanh(2.5 * (ranked[:, -1] - ranked[:, -2]))
            )
        self.image.setImage(pixels.reshape(self._side, self._side, 3), autoLevels=False, levels=None)
        self._old_edge.setVisible(before is not None)
        if before is not None:
            self._old_edge.setData(*self._boundary(before).T)

    def _boundary(self, theta: Array) -> Array:
        """Points where the class changes; for a regression, where ŷ passes its value at the centre."""
        outputs = predict(self.network, theta, self._grid)
        values = outputs[:, self.output]
        regions: Indices = (
            self.data.class_of(outputs) if self.data.classes else (values > np.median(values)) * 1
        )
        regions, grid = regions.reshape(self._side, -1), self._grid.reshape(self._side, self._side, 2)
        across = (grid[:, 1:] + grid[:, :-1])[regions[:, 1:] != regions[:, :-1]]
        up = (grid[1:] + grid[:-1])[regions[1:] != regions[:-1]]
        return self.in_units(np.concatenate([across, up]) / 2)

    def show_sample(self, row: int, theta: Array) -> None:
        self.ring.setData(*self.in_units(self.data.x[row : row + 1]).T)


class _SmoothImage(pg.ImageItem):  # type: ignore[misc]
    def paint(self, painter: Any, *arguments: Any) -> None:
        painter.setRenderHint(painter.RenderHint.SmoothPixmapTransform)
        super().paint(painter, *arguments)


class PredictedFit(Fit):
    def build(self) -> None:
        theme, data = self.look.theme, self.data
        self.plot.clear_to("target y", "predicted ŷ")
        span = extent(np.concatenate([data.y, data.y_validation])[:, self.output], 0.15)
        self.ranges = (span, span)
        self.plot.add_curve(cosmetic(theme.faint, 1, Qt.PenStyle.DashLine)).setData(
            np.array(span), np.array(span)
        )
        self._old = self.plot.add(pg.ScatterPlotItem(size=5, pen=None, brush=translucent(theme.ink, 0.25)), 2)
        self.clouds = [self.points(theme.positive, held_out) for held_out in (False, True)]

    def _place(self, item: Any, theta: Array, x: Array, y: Array) -> None:
        item.setData(
            y[:, self.output], within(predict(self.network, theta, x)[:, self.output], self.ranges[1])
        )

    def show_weights(self, theta: Array, before: Array | None) -> None:
        for cloud, (x, y) in zip(self.clouds, self.sets, strict=True):
            if len(x):
                self._place(cloud, theta, x, y)
        self._old.setVisible(before is not None)
        if before is not None:
            self._place(self._old, before, *self.sets[0])

    def show_sample(self, row: int, theta: Array) -> None:
        self._place(self.ring, theta, self.data.x[row : row + 1], self.data.y[row : row + 1])
