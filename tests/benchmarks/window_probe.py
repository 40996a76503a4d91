"""Measures one case in a process of its own, and prints the figures as JSON."""

import gc
import json
import math
import sys
import time

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from bpviz.files.examples import read_example
from bpviz.files.reading import build_project
from bpviz.gui.app import prepare
from bpviz.gui.window import Window
from bpviz.workspace.pace import PACES

SECONDS = 4


def large_project():
    """64-32-10 on 1,400 rows round ten centres."""
    random = np.random.default_rng(0)
    labels = np.arange(1400) % 10
    x, y = (random.normal(size=(10, 64))[labels] / 3 + random.normal(size=(1400, 64))), np.eye(10)[labels]
    rows = {"x": x[:1100], "y": y[:1100], "x_validation": x[1100:], "y_validation": y[1100:]}
    return build_project(
        {
            "bpviz": 1,
            "network": {"hidden": [32], "output": "softmax"},
            "data": {key: values.tolist() for key, values in rows.items()},
            "training": {"batch": 32, "alpha": 0.002, "shuffle": True},
        }
    )


class Paints(QObject):
    """Counts paints, and among them the frames: those that show something new."""

    def __init__(self, widget, content):
        super().__init__(widget)
        self.count = self.frames = 0
        self._content, self._painted = content, None
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.count += 1
            self.frames += self._content() is not self._painted
            self._painted = self._content()
        return False

    def per_second(self, seconds=SECONDS):
        frames, start = self.frames, time.perf_counter()
        wait(seconds)
        return (self.frames - frames) / (time.perf_counter() - start)


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def bare_plot():
    import pyqtgraph as pg

    plot = pg.PlotWidget()
    plot.resize(1280, 720)
    curve, x = plot.plot(), np.linspace(0, 10, 200)
    timer = QTimer(plot, timerType=Qt.TimerType.PreciseTimer, interval=16)
    timer.timeout.connect(lambda: curve.setData(x, np.sin(x + time.perf_counter())))
    plot.show()
    timer.start()
    wait(0.5)
    return {"redraws": Paints(plot.viewport(), lambda: curve.yData).per_second()}


def step_times(window, paints, steps=90):
    """From the key to the end of the paint, which includes handing the picture to the X server."""
    times = []
    for _ in range(steps):
        wait(0.03)
        moment, start = window.workspace.moment, time.perf_counter()
        QTest.keyClick(window, Qt.Key.Key_Right)
        while window.diagram.captions.moment is moment:
            QApplication.processEvents()
        count = paints.count
        window.diagram.update()
        while paints.count == count:
            QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return times


def command_speed(project):
    epochs = 50
    while True:
        start = time.perf_counter()
        project.begin().train(epochs)
        if (seconds := time.perf_counter() - start) > 1:
            return epochs / seconds
        epochs *= 2


def bpviz_window(project):
    seen = {"command_speed": command_speed(project)}
    window = Window(project)
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    workspace, paints = window.workspace, Paints(window.diagram, lambda: window.diagram.captions.moment)
    window.driver.start_process()
    gc.freeze()  # as run_window does
    wait(1)
    times = sorted(step_times(window, paints))
    seen |= {"slowest_step": times[-1], "step_95": times[math.ceil(0.95 * len(times)) - 1]}

    workspace.toggle_training()
    seen["redraws"] = paints.per_second()
    workspace.set_pace(PACES[-1])
    epoch, start = workspace.position.epoch, time.perf_counter()
    seen["redraws_at_full_speed"] = paints.per_second()
    seen["speed"] = (workspace.position.epoch - epoch) / (time.perf_counter() - start)
    assert workspace.training, workspace.notice
    processes = [psutil.Process(), *psutil.Process().children()]
    seen["memory"] = sum(process.memory_info().rss for process in processes) / 1e6
    window.close()
    return seen


if __name__ == "__main__":
    threadpool_limits(1)
    app = QApplication([])
    prepare(app)
    case = sys.argv[1]
    print(
        json.dumps(
            bare_plot()
            if case == "bare"
            else bpviz_window(large_project() if case == "large" else read_example(case))
        )
    )
