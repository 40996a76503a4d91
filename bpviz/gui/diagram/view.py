"""The diagram with its mouse: pointing, selecting, dragging, zooming and panning."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent

from bpviz.gui.diagram import readout
from bpviz.gui.diagram.canvas import Canvas
from bpviz.gui.diagram.edges import MAX_DRAWN
from bpviz.gui.diagram.editing import EDITABLE, Editor
from bpviz.gui.diagram.layout import Edge
from bpviz.gui.diagram.places import Place, Unit, number_at, place_of
from bpviz.gui.look import Look
from bpviz.gui.panels.controls import wheel_notches
from bpviz.gui.properties import configure
from bpviz.training.quantity import Quantity
from bpviz.workspace.workspace import Workspace

_DRAG_PIXELS = 4


class Diagram(Canvas):
    pointed = Signal(str)  # the values under the pointer, or a hint
    hovered = Signal(object)  # the Place under the pointer, or None

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        configure(self, mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus, accessibleName="Network")
        self.editor = Editor(self, workspace, look)
        self._pointer: QPointF | None = None
        self._pressed: tuple[QPointF, QPointF, Quantity | None, bool] | None = None
        self._dragging = False
        self._selected_before: Quantity | None = None

    def refresh(self) -> None:
        network = self.captions.moment.network
        super().refresh()
        if self.captions.moment.network != network:
            self._pressed = None
            self.editor.forget()
        if self._pointer is not None:
            self._point()

    def _under(self, position: QPointF) -> tuple[Place | None, Quantity | None, bool]:
        """The edge or unit, its number, and whether that is written there and can be dragged."""
        at = position + self.offset
        written = [
            (label.box, label.quantity)
            for label in self._labeller.labels(self.captions, self._highlighted_edges(), self.visible)
        ]
        written += [(writing.box, writing.quantity) for writing in self.written if writing.quantity]
        if unit := self.layout_now.unit_at(at.x(), at.y()):
            place: Place | None = Unit(*unit)
        else:
            place = self.layout_now.edge_at(at.x(), at.y())
        for box, quantity in written:
            if box.contains(at):
                return place_of(quantity), quantity, quantity.name in EDITABLE and not self.guest
        return place, place and number_at(place), False

    def _point(self) -> None:
        """Finds what is under the pointer, and reports its present values."""
        if self._pressed and self._dragging:
            quantity, editable = self._pressed[2:]
            place = place_of(quantity) if quantity and editable else None
        else:
            place, quantity, editable = (
                (None, None, False) if self._pointer is None else self._under(self._pointer)
            )
        moment, text = self.captions.moment, ""
        if self.guest and self._pointer is not None:
            text = self.guest.hint(quantity)
        elif isinstance(place, Edge):
            text = readout.of_edge(moment, place, self._look)
        elif place:
            text = readout.of_unit(moment, *place, self._look)
        elif self._pointer is not None:
            text = "Click a number to see where it came from. Right-click for more."
            if len(self.layout_now.segments) > MAX_DRAWN:
                text = f"The {MAX_DRAWN:,} strongest edges in sight are drawn. The wheel zooms."
            elif not self._labeller.labels_all:
                text = "Point at a unit or an edge for its values. The wheel zooms."
        shape = Qt.CursorShape
        self.setCursor(
            shape.SizeVerCursor if editable else shape.PointingHandCursor if quantity else shape.ArrowCursor
        )
        self.highlight(place)
        self.hovered.emit(place)
        self.pointed.emit(text + "     drag or double-click to change" * (editable and self._look.digits < 6))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := wheel_notches(event):
            _, quantity, _ = self._under(event.position())
            if quantity and quantity.name in EDITABLE and not self.guest:
                self.editor.turn_wheel(quantity, notches)
        else:
            self._zoom_about(event.position(), 1.25 ** (event.angleDelta().y() / 120))
        event.accept()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            _, quantity, editable = self._under(event.position())
            self._pressed, self._dragging = (event.position(), self.offset, quantity, editable), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._pressed:
            start, offset, quantity, editable = self._pressed
            moved = event.position() - start
            if not self._dragging and moved.manhattanLength() > _DRAG_PIXELS:
                self._dragging = True
                if quantity and editable:
                    self.editor.begin_drag(quantity)
            if self._dragging and editable:
                self.editor.drag(moved.x() - moved.y())
            elif self._dragging:
                self._pan_to(offset - moved)
        self._point()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and not self._dragging and self.guest:
            self.guest.click(pressed[2])
        elif pressed and not self._dragging:
            self._selected_before = self._workspace.selection.number
            self._workspace.select(pressed[2])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        _, quantity, editable = self._under(event.position())
        if quantity and editable:
            self.editor.type_into(quantity, event.position().toPoint())
        elif self.zoom > 1:
            self._workspace.select(self._selected_before)  # its first click was not meant to select
            self.reset_view()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.guest and (place := self._under(QPointF(event.pos()))[0]):
            self.editor.open_menu(place, event.pos())

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._point()
