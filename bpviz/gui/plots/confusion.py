"""How many rows of each class are given to each class."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEvent
from PySide6.QtWidgets import QWidget

from bpviz.data.dataset import Dataset
from bpviz.gui.look import Look, figure_font, text_font, text_width
from bpviz.gui.painting import RIGHT, draw_text, painter_on, pen
from bpviz.gui.properties import configure
from bpviz.nn.arrays import Array
from bpviz.nn.backprop import predict
from bpviz.nn.network import Network


class Confusion(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        configure(self, accessibleName="Confusion matrix")
        self._look = look
        self.names: tuple[str, ...] = ()
        self.counts = np.zeros((1, 1), dtype=np.intp)
        self.ringed = (0, 0)

    def show_fit(self, network: Network, data: Dataset, theta: Array, row: int, held_out: bool) -> None:
        def cells(x: Array, y: Array) -> Array:
            return np.asarray(
                data.class_of(y) * len(data.classes) + data.class_of(predict(network, theta, x))
            )

        size = len(data.classes)
        rows = (data.x_validation, data.y_validation) if held_out else (data.x, data.y)
        self.names = data.classes
        self.ringed = divmod(int(cells(data.x[row : row + 1], data.y[row : row + 1])[0]), size)
        self.counts = np.bincount(cells(*rows).astype(np.intp), minlength=size * size).reshape(size, size)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, theme, size = self._look, self._look.theme, len(self.names)
        if not size:
            return
        words, line = text_font(look.small), 1.3 * look.em
        numbered = all(name.startswith("class ") for name in self.names) and size > 3
        names = [name.removeprefix("class ") for name in self.names] if numbered else self.names
        left = min(max(text_width(words, name) for name in (*names, "true")) + 10, self.width() / 3)
        width, height = (self.width() - left - 4) / size, (self.height() - 2 * line - 4) / size
        figures = figure_font(look.em if size < 6 else look.small, True)
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)

        def cell(true: int, given: int) -> QRectF:
            return QRectF(left + given * width, 2 * line + true * height, width, height)

        with painter_on(self) as painter:
            draw_text(painter, QRectF(left, 0, size * width, line), "predicted", words, theme.muted)
            draw_text(painter, QRectF(0, line, left - 6, line), "true", words, theme.muted, RIGHT)
            for index, name in enumerate(names if height >= 0.9 * look.em else ()):
                elide = QFontMetricsF(words).elidedText
                top, side = (elide(name, Qt.TextElideMode.ElideRight, room) for room in (width, left - 6))
                draw_text(painter, QRectF(left + index * width, line, width, line), top, words, theme.ink)
                draw_text(
                    painter, QRectF(0, cell(index, 0).top(), left - 6, height), side, words, theme.ink, RIGHT
                )
            painter.fillRect(cell(0, 0).united(cell(size - 1, size - 1)), theme.tint(theme.faint, 0.12))
            for true, given in zip(*np.nonzero(self.counts if size > 5 else self.counts + 1), strict=True):
                box, count = cell(true, given), int(self.counts[true, given])
                if count:
                    colour = theme.positive if true == given else theme.negative
                    painter.fillRect(box, theme.tint(colour, 0.12 + 0.3 * shares[true, given]))
                if height >= 0.9 * look.em and text_width(figures, str(count)) < width + 2:
                    draw_text(painter, box, str(count), figures, theme.ink if count else theme.muted)
            painter.setPen(pen(theme.accent, 0.16 * look.em))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell(*self.ringed).adjusted(1, 1, -1, -1), 6, 6)
