"""The command that pastes a weight matrix."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bpviz.gui.window import Window


def paste_matrix(window: "Window") -> None:
    """Brings the Weights tab forward, where the result shows or a layer can be chosen."""
    window.weights_map.paste()
    window.show_page("Weights")
