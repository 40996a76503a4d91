"""Cold starts: of the window until its network is drawn, and of `bpviz trace`."""

import statistics
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.row import Row
from tests.display import virtual_display

REPEATS = 9
# Each ends its process as soon as the first paint is done.
_BARE = """
import os, pyqtgraph as pg
app, plot = pg.mkQApp(), pg.PlotWidget()
paint = pg.PlotWidget.paintEvent
pg.PlotWidget.paintEvent = lambda *given: (paint(*given), os._exit(0))
plot.plot([0, 1, 0])
plot.resize(1280, 720)
plot.show()
app.exec()
"""
_WINDOW = """
import os
from bpviz.cli.main import main
from bpviz.gui.diagram.view import Diagram
from PySide6.QtCore import QTimer
paint = Diagram.paintEvent
Diagram.paintEvent = lambda *given: (paint(*given), QTimer.singleShot(0, lambda: os._exit(0)))
main([])
"""


def measure():
    with tempfile.TemporaryDirectory() as profile, virtual_display(profile) as environment:
        # An installed program has its bytecode, so the first turn, which makes it, does not count.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": profile}
        for name, ours, theirs, target in (
            ("launch, against a bare pyqtgraph window", ["-c", _WINDOW], ["-c", _BARE], 2.5),
            ("trace, against importing NumPy", ["-m", "bpviz", "trace", "mazur"], ["-c", "import numpy"], 4),
        ):
            turns = [[_time(each, environment) for each in (ours, theirs)] for _ in range(1 + REPEATS)][1:]
            yield Row(name, "ms", *map(statistics.median, zip(*turns, strict=True)), target, at_most=True)


def _time(words, environment):
    start = time.perf_counter()
    subprocess.run([sys.executable, *words], env=environment, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)
