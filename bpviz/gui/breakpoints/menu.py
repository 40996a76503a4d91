from PySide6.QtWidgets import QMenu

from bpviz.gui.look import Look
from bpviz.training.quantity import Quantity
from bpviz.workspace.workspace import Workspace


def add_breakpoint_items(menu: QMenu, workspace: Workspace, look: Look, target: Quantity) -> None:
    """`target` is a THETA for an edge, or a Z for a unit."""
