from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bpviz.gui.window import Window


def copy_step(window: "Window") -> None:
    raise NotImplementedError
