"""The Weights tab: each layer's matrix as a heat map, laid out as in a project file with the bias last."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from bpviz.explain.notation import Notation
from bpviz.explain.numbers import show
from bpviz.gui.diagram import readout
from bpviz.gui.diagram.captions import Captions
from bpviz.gui.diagram.layout import Edge
from bpviz.gui.look import Look, figure_font, text_font, text_width
from bpviz.gui.painting import LEFT, RIGHT, draw_text, painter_on, pen
from bpviz.gui.panels.pane import Page
from bpviz.gui.theme import to_image
from bpviz.nn.arrays import Array
from bpviz.workspace.workspace import Workspace


class WeightsMap(Page):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName("Weight matrices")
        self._workspace, self._look = workspace, look
        self._moment = workspace.moment
        self._pointer: QPointF | None = None

    def refresh(self) -> None:
        if self._moment is not self._workspace.moment:
            self._moment = self._workspace.moment
            self.update()
        self._point()

    def areas(self) -> list[QRectF]:
        """One for each layer, below a line for its title where there is room for titles."""
        rows = np.array(self._moment.network.sizes[1:])
        title = self._title_height()
        free = self.height() - 1.5 * self._look.em - (title + 3) * len(rows)
        heights = np.minimum(free * rows / rows.sum(), 3 * self._look.em * rows)
        tops = np.cumsum(heights + title + 3) - heights - 3
        return [QRectF(4, top, self.width() - 8, height) for top, height in zip(tops, heights, strict=True)]

    def _title_height(self) -> float:
        line = 1.4 * self._look.em
        return line if self._moment.network.depth * line < self.height() / 2 else 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        moment, look, theme = self._moment, self._look, self._look.theme
        network, words = moment.network, text_font(look.small)
        scale = float(np.nan_to_num(abs(moment.theta)).max()) or 1.0
        active = Captions(moment, look.digits, None).active_edges
        with painter_on(self) as painter:
            for layer, (matrix, area) in enumerate(
                zip(network.matrices(moment.theta), self.areas(), strict=True)
            ):
                matrix = matrix[:, : network.edges_into(layer)]
                self._paint_matrix(painter, matrix, area, scale)
                width, height = area.width() / matrix.shape[1], area.height() / len(matrix)
                if title := self._title_height():
                    box = QRectF(area.left(), area.top() - title, area.width(), title)
                    draw_text(
                        painter, box, f"into {Notation(network).layer_name(layer)}", words, theme.muted, LEFT
                    )
                    draw_text(painter, box, "bias" * (network.bias != "none"), words, theme.muted, RIGHT)
                if network.bias != "none":
                    painter.setPen(pen(theme.muted))
                    painter.drawLine(
                        QLineF(area.right() - width, area.top(), area.right() - width, area.bottom())
                    )
                if active and active[0].layer == layer:
                    first, last = (
                        QRectF(
                            area.left() + edge.tail * width, area.top() + edge.unit * height, width, height
                        )
                        for edge in (active[0], active[-1])
                    )
                    painter.setPen(pen(theme.accent, 2))
                    painter.drawRect(first.united(last))
            self._paint_scale(painter, scale)

    def _paint_matrix(self, painter: QPainter, matrix: Array, area: QRectF, scale: float) -> None:
        look, font = self._look, figure_font(self._look.small)
        painter.drawImage(area, to_image(look.theme.signed_wash(matrix / scale, 0.6)))
        painter.setPen(pen(look.theme.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        width, height = area.width() / matrix.shape[1], area.height() / len(matrix)
        if height < look.em or width < 3 * look.em:
            return
        for digits in range(look.digits, 1, -1):
            texts = [show(value, digits, narrow=True) for value in matrix.ravel().tolist()]
            if text_width(font, max(texts, key=len)) < width:
                for (row, column), text in zip(np.ndindex(matrix.shape), texts, strict=True):
                    cell = QRectF(area.left() + column * width, area.top() + row * height, width, height)
                    draw_text(painter, cell, text, font, look.theme.ink)
                return

    def _paint_scale(self, painter: QPainter, scale: float) -> None:
        theme, em, font = self._look.theme, self._look.em, figure_font(self._look.small)
        bar = QRectF(self.width() / 2 - 4 * em, self.height() - 1.05 * em, 8 * em, 0.7 * em)
        painter.drawImage(bar, to_image(theme.signed_wash(np.linspace(-1, 1, 64)[None], 0.6)))
        draw_text(painter, bar.translated(-8.4 * em, 0), show(-scale, 2), font, theme.muted, RIGHT)
        draw_text(painter, bar.translated(8.4 * em, 0), show(scale, 2), font, theme.muted, LEFT)

    def _point(self) -> None:
        network, at, text = self._moment.network, self._pointer, ""
        for layer, area in enumerate(self.areas()):
            if at is not None and area.adjusted(0, 0, -0.01, -0.01).contains(at):
                unit = int((at.y() - area.top()) / area.height() * network.sizes[layer + 1])
                tail = int((at.x() - area.left()) / area.width() * network.edges_into(layer))
                text = readout.of_edge(self._moment, Edge(layer, unit, tail), self._look.digits)
        self.pointed.emit(text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self._point()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._point()
