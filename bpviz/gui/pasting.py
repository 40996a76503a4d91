from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bpviz.gui.window import Window


def paste_matrix(window: "Window") -> None:
    raise NotImplementedError
