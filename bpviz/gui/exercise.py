from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bpviz.gui.window import Window


def ask_for_exercise(window: "Window") -> None:
    raise NotImplementedError
