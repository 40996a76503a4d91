"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(epochs: int) -> Iterator[Callable[[int], None] | None]:
    """Gives a function to call with the epochs done, or None where standard error is no terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # Redrawn between legs: Rich's own thread would take the GIL from training.
    columns = ("Epoch", MofNCompleteColumn(), BarColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=epochs)
        yield lambda done: bar.update(task, completed=done, refresh=True)
