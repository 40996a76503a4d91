"""The card under the diagram: a sentence, the rule, and the rule with this step's numbers in it."""

import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QWidget

from bpviz.explain.curve import curve_for
from bpviz.explain.formula import Formula
from bpviz.explain.markup import plain
from bpviz.explain.steps import explain
from bpviz.gui.card.curve_view import CurveView
from bpviz.gui.card.page import fit_page
from bpviz.gui.card.typeset import Box
from bpviz.gui.look import Look, text_font
from bpviz.gui.painting import painter_on, pen
from bpviz.gui.properties import configure
from bpviz.training.position import Position
from bpviz.training.steps import Kind
from bpviz.workspace.workspace import Workspace

_WRAP = int(Qt.TextFlag.TextWordWrap)


class _Sheet(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        configure(self, objectName="clear")
        self._look = look
        self.sentence, self.formulas, self.formulas_top = "", Box(), 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_on(self) as painter:
            painter.setFont(text_font(self._look.em))
            painter.setPen(pen(self._look.theme.muted))
            painter.drawText(QRectF(0, 0, self.width(), self.formulas_top), _WRAP, self.sentence)
            painter.translate(0, self.formulas_top)
            self.formulas.paint(painter, self._look.theme)


class FormulaCard(QFrame):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        configure(self, objectName="card")
        self._workspace, self._look = workspace, look
        self._shown: object = None
        self.sheet = _Sheet(look)
        self.curve_view = CurveView(look)
        self.lines: list[str] = []
        self._scroll = configure(QScrollArea(), focusPolicy=Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self.sheet)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.viewport().setObjectName("clear")
        self._row = QHBoxLayout(self)
        self._row.addWidget(self._scroll, 1)
        self._row.addWidget(self.curve_view)
        self.setAccessibleName("Formula")

    def sizeHint(self) -> QSize:
        return QSize(600, round(12.6 * self._look.em))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 80)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        workspace, look = self._workspace, self._look
        moment, em = workspace.moment, look.em
        content = (moment.network, moment.trace.rule, moment.data) if moment.live else moment
        if self._shown == (key := (content, look.key, self.size())):
            return
        self._shown = key

        curve = curve_for(moment, look.notation(moment.network)) if self.width() > 34 * em else None
        side, top, curve_width = em, round(0.6 * em), round(9.6 * em)
        self._row.setContentsMargins(side, top, top, top // 2)
        self._row.setSpacing(0)
        self.curve_view.setFixedWidth(curve_width)
        self.curve_view.show_curve(curve)
        width = self.width() - side - top - 10 - (curve_width if curve else 0)  # 10 for border and scroll bar
        height = self.height() - top - top // 2 - 2

        def formula(max_terms: int) -> Formula:
            return explain(moment, look.notation(moment.network), look.digits, max_terms)

        sentence = formula(2).sentence
        if workspace.position == Position() and not moment.live:
            sentence = workspace.project.description or sentence
        bounds = QFontMetricsF(text_font(em)).boundingRect(QRectF(0, 0, width, 1e4), _WRAP, sentence)
        start = bounds.height() + 0.35 * em
        step = moment.step
        essential = 2 if step.kind in (Kind.FORWARD, Kind.PAYOFF) or step.is_partial else 1
        page = fit_page(formula, em, width, height - start, essential)

        self.sheet.sentence, self.sheet.formulas, self.sheet.formulas_top = (
            sentence,
            page.as_box(height - start),
            start,
        )
        self.sheet.resize(width, max(height, math.floor(start + page.height)))
        self.sheet.update()
        self.lines = [plain(row) for row in page.rows]
        self.setAccessibleDescription("\n".join([sentence, *self.lines]))
