"""The activation curve beside the formula, with the unit's point and tangent."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from bpviz.explain.curve import Curve
from bpviz.explain.numbers import show
from bpviz.gui.look import Look, figure_font, text_font
from bpviz.gui.painting import LEFT, RIGHT, draw_text, painter_on, pen


class CurveView(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.curve: Curve | None = None
        self.setAccessibleName("Activation curve")

    def show_curve(self, curve: Curve | None) -> None:
        self.curve = curve
        self.setVisible(curve is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (curve := self.curve):
            return
        look, theme = self._look, self._look.theme
        font, line = text_font(look.small), 1.3 * look.em
        words = [f"slope {show(curve.slope, min(look.digits, 5))}"] if curve.slope is not None else []
        remarks = curve.remark.replace(": ", ":\n").splitlines()
        area = QRectF(self.rect()).adjusted(6, line + 4, -6, -6 - line * max(len(remarks), 0))
        with painter_on(self) as painter:
            top = QRectF(0, 0, self.width(), line)
            draw_text(painter, top, curve.title, font, theme.muted, LEFT)
            if words:
                short = curve.title.count(" ") == 0 and look.digits < 4
                place = top if short else top.translated(0, line)
                draw_text(
                    painter,
                    place,
                    words[0],
                    figure_font(look.small, True),
                    theme.accent,
                    RIGHT if short else LEFT,
                )
                area.setTop(place.bottom() + 4)
            for index, remark in enumerate(remarks):
                box = QRectF(0, self.height() - line * (len(remarks) - index), self.width(), line)
                draw_text(painter, box, remark, font, theme.ink)
            self._paint_plot(painter, curve, area)

    def _paint_plot(self, painter: QPainter, curve: Curve, area: QRectF) -> None:
        look, theme = self._look, self._look.theme
        points = [point for point in curve.points if max(map(abs, point)) < 1e300]
        reach = max([3.0, *(1.25 * abs(a - curve.shift) for a, _ in points)])
        a = np.linspace(-reach, reach, 121)
        z = curve.function.value(a)
        low, high = min(float(z.min()), 0.0), float(z.max())

        def at(a: float, z: float) -> QPointF:
            x = area.left() + (a / reach + 1) / 2 * area.width()
            return QPointF(x, area.bottom() - (z - low) / (high - low) * area.height())

        painter.setPen(pen(theme.faint))
        painter.drawLine(at(-reach, 0), at(reach, 0))
        if abs(curve.shift) < reach:
            painter.drawLine(at(-curve.shift, low), at(-curve.shift, high))
        painter.setPen(pen(theme.ink, 0.14 * look.em))
        painter.drawPolyline(QPolygonF([at(*pair) for pair in zip(a.tolist(), z.tolist(), strict=True)]))
        for unit_a, unit_z in points:
            offset = unit_a - curve.shift
            point = at(offset, unit_z)
            painter.setPen(pen(theme.accent, 1, Qt.PenStyle.DotLine))
            painter.drawLine(point, at(offset, 0))
            if curve.slope is not None:
                direction = at(offset + reach, unit_z + curve.slope * reach) - point
                half = direction * (2.4 * look.em / math.hypot(direction.x(), direction.y()))
                painter.save()
                painter.setClipRect(area.adjusted(-6, -4, 6, 5))
                painter.setPen(pen(theme.accent, 0.16 * look.em))
                painter.drawLine(QLineF(point - half, point + half))
                painter.restore()
            painter.setPen(pen(theme.card, 1.5))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(point, 0.36 * look.em, 0.36 * look.em)
