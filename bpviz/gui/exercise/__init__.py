"""New from an exercise: a textbook's network and sample, typed in."""

from typing import TYPE_CHECKING

from bpviz.gui.exercise.dialog import ExerciseDialog

if TYPE_CHECKING:
    from bpviz.gui.window import Window


def ask_for_exercise(window: "Window") -> None:
    """A dialog that was cancelled comes back with what was typed in it."""
    dialog = window.findChild(ExerciseDialog) or ExerciseDialog(window, window.keeper.open, window.look)
    dialog.begin()
