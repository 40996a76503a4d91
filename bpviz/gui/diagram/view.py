"""The diagram's widget: zoom, pan and hover."""

from collections.abc import Callable

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from bpviz.gui.diagram import readout
from bpviz.gui.diagram.captions import Captions, Showing
from bpviz.gui.diagram.edges import MAX_DRAWN, EdgePainter
from bpviz.gui.diagram.labels import Label, Labeller
from bpviz.gui.diagram.layout import Edge, Layout
from bpviz.gui.diagram.miniatures import Miniatures
from bpviz.gui.diagram.units import UnitPainter, Writing, metrics_for
from bpviz.gui.look import Look, figure_font
from bpviz.gui.painting import painter_on
from bpviz.gui.panels.controls import Choice
from bpviz.gui.properties import configure
from bpviz.workspace.workspace import Workspace

PICKS = (None, *Showing)
_PICKER = (13.6, 1.8)  # its size, in ems


class Diagram(QWidget):
    """Zooming spreads the units out and leaves text at its size, so each unit has room to show more."""

    pointed = Signal(str)  # the values under the pointer, or a hint

    layout_now: Layout
    captions: Captions

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        configure(self, mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus, accessibleName="Network")
        self._workspace, self._look = workspace, look
        self.pick: Showing | None = None
        self.zoom, self.offset = 1.0, QPointF()
        self.labels: list[Label] = []
        self.written: list[Writing] = []
        self._pointer: QPointF | None = None
        self._dragged_from: QPointF | None = None
        self._hovered_unit: tuple[int, int] | None = None
        self._hovered_edge: Edge | None = None
        self._miniatures: Miniatures | None = None
        self._arranged_for: object = None
        self._layers: dict[object, QPixmap] = {}
        self.captions = Captions(workspace.moment, look.digits, None)
        self._pulse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=380)
        self._pulse.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._pulse.valueChanged.connect(self._repaint)

        self.picker = Choice(look, "Edges show", lambda index: self.set_pick(PICKS[index]))
        self.picker.addItems(["by phase", *(f"edges: {showing.value}" for showing in Showing)])
        self.picker.setToolTip("What the labels on the edges show")
        self.picker.setParent(self)

    def set_pick(self, pick: Showing | None) -> None:
        self.pick = pick
        self._look.changed.emit()

    def reset_view(self) -> None:
        self.zoom, self.offset = 1.0, QPointF()
        self._look.changed.emit()

    @property
    def visible(self) -> QRectF:
        return QRectF(self.offset, self.size().toSizeF())

    def refresh(self) -> None:
        moment, old = self._workspace.moment, self.captions
        if moment.network.sizes != old.moment.network.sizes:
            self.zoom, self.offset = 1.0, QPointF()
        if (moment, self._look.digits, self.pick) != (old.moment, old.digits, old.pick):
            self.captions = Captions(moment, self._look.digits, self.pick)
            self._invalidate()
        self.picker.setCurrentIndex(PICKS.index(self.pick))
        following = Captions(moment, 0, None).showing.value
        self.picker.setItemText(0, f"edges, auto: {following}")
        self._arrange()
        if (moment.trace, moment.sample, moment.done) != (
            old.moment.trace,
            old.moment.sample,
            old.moment.done,
        ):
            self._pulse.stop()
            if self.captions.active_edges and moment.done != old.moment.done:
                self._pulse.start()
            self._follow_step()
        self._point()

    def _arrange(self) -> None:
        moment, look = self.captions.moment, self._look
        network, em = moment.network, look.em
        key = (network, moment.data, look.key, self.size(), self.zoom)
        if key == self._arranged_for:
            return
        self._arranged_for = key
        metrics = metrics_for(moment, look, (_PICKER[0] * em + 8, _PICKER[1] * em + 8))
        size = QSize(round(_PICKER[0] * em), round(_PICKER[1] * em))
        self.picker.setGeometry(
            QRect(QPoint(self.width() - size.width() - 6, self.height() - size.height() - 6), size)
        )
        wide = max(self._roomy_width() / max(self.width(), 1), 1.0)
        self.layout_now = Layout(
            network, self.width() * min(self.zoom, wide), self.height() * self.zoom, metrics
        )
        self._labeller = Labeller(self.layout_now, figure_font(look.small, True), look.digits)
        self._edge_painter = EdgePainter(self.layout_now, look)
        known = self._miniatures
        if network.inputs > 2:
            self._miniatures = None
        elif not known or (known.network, known.data) != (network, moment.data):
            self._miniatures = Miniatures(network, moment.data)
        self._pan_to(self.offset)

    def _roomy_width(self) -> float:
        return self._look.em * (8 + (21 + 2 * self._look.digits) * self.captions.moment.network.depth)

    def _follow_step(self) -> None:
        if len(self.captions.active_units) == 1:
            ((column, unit),) = self.captions.active_units
            body = self.layout_now.columns[column].body(unit)
            if not self.visible.contains(body):
                self._pan_to(body.center() - QRectF(self.rect()).center())

    def _pan_to(self, offset: QPointF) -> None:
        spare_x, spare_y = self.layout_now.width - self.width(), self.layout_now.height - self.height()
        self.offset = QPointF(min(max(offset.x(), 0), spare_x), min(max(offset.y(), 0), spare_y))
        self._invalidate()

    def _hovered_edges(self) -> list[Edge]:
        if self._hovered_unit is None:
            return [self._hovered_edge] if self._hovered_edge else []
        network, (column, unit) = self.captions.moment.network, self._hovered_unit
        incoming = [
            Edge(column - 1, unit, tail) for tail in range(network.edges_into(column - 1) if column else 0)
        ]
        heads = network.sizes[column + 1] if column < network.depth else 0
        return incoming + [Edge(column, head, unit) for head in range(heads)]

    def _point(self) -> None:
        """Finds what is under the pointer, and reports its present values."""
        before = (self._hovered_unit, self._hovered_edge)
        self._hovered_unit = self._hovered_edge = None
        moment, digits, text = self.captions.moment, self._look.digits, ""
        if self._pointer is not None:
            at = self._pointer + self.offset
            self._hovered_unit = self.layout_now.unit_at(at.x(), at.y())
            if self._hovered_unit:
                text = readout.of_unit(moment, *self._hovered_unit, digits)
            elif edge := self._edge_at(at):
                self._hovered_edge, text = edge, readout.of_edge(moment, edge, digits)
            elif not self._labeller.labels_all:
                text = "Point at a unit or an edge for its values. The wheel zooms, and dragging pans."
                if len(self.layout_now.segments) > MAX_DRAWN:
                    text += f" Only the {MAX_DRAWN:,} strongest edges in sight are drawn."
        if before != (self._hovered_unit, self._hovered_edge):
            self._invalidate()
        self.pointed.emit(text)

    def _edge_at(self, at: QPointF) -> Edge | None:
        if self._labeller.labels_all:
            for label in self._labeller.labels(self.captions, [], self.visible):
                if label.box.contains(at):
                    return label.edge
        return self.layout_now.edge_at(at.x(), at.y())

    def _repaint(self) -> None:
        self.update()

    def _invalidate(self) -> None:
        self._layers.clear()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        moving = self._pulse.state() == QVariantAnimation.State.Running
        with painter_on(self) as painter:
            painter.translate(-self.offset)
            self._paint_layer(painter, self._paint_edges, moving)
            self._edge_painter.paint_flow(
                painter, self.captions, self._pulse.currentValue() if moving else 1.0
            )
            self._paint_layer(painter, self._paint_units_and_labels, moving)

    def _paint_layer(self, painter: QPainter, paint: Callable[[QPainter], None], keep: bool) -> None:
        """While the pulse moves, what lies under and over it is kept, so that it never delays a key."""
        if not keep:
            paint(painter)
            return
        if paint not in self._layers:
            picture = self._layers[paint] = QPixmap(self.size() * self.devicePixelRatio())
            picture.setDevicePixelRatio(self.devicePixelRatio())
            picture.fill(Qt.GlobalColor.transparent)
            with painter_on(picture) as inner:
                inner.translate(-self.offset)
                paint(inner)
        painter.drawPixmap(self.offset, self._layers[paint])

    def _paint_edges(self, painter: QPainter) -> None:
        self._edge_painter.paint(painter, self.captions, self._hovered_edges(), self.visible)

    def _paint_units_and_labels(self, painter: QPainter) -> None:
        units = UnitPainter(painter, self.layout_now, self.captions, self._look, self._miniatures)
        units.paint(self.visible, self._hovered_unit)
        hovered = self._hovered_edges()
        self.labels, self.written = self._labeller.labels(self.captions, hovered, self.visible), units.written
        self._edge_painter.paint_labels(painter, self.labels, self.captions, hovered)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        network, at = self.captions.moment.network, event.position()
        needed = max(
            9 * self._look.em * (max(network.sizes) + 1) / self.height(), self._roomy_width() / self.width()
        )
        old = self.layout_now
        anchor = at + self.offset
        self.zoom = min(max(self.zoom * 1.25 ** (event.angleDelta().y() / 120), 1.0), max(needed, 1.0))
        self._arrange()
        new = self.layout_now
        self._pan_to(QPointF(anchor.x() * new.width / old.width, anchor.y() * new.height / old.height) - at)
        self._look.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged_from = event.position() + self.offset

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._dragged_from is not None:
            self._pan_to(self._dragged_from - event.position())
        self._point()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_view()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._point()
