"""Starts Qt and runs the window until it closes."""

import gc
import signal

import numpy as np
from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QApplication

from bpviz.files.project import Project
from bpviz.gui.failures import report_failures
from bpviz.gui.look import load_fonts, text_font
from bpviz.gui.window import Window

_PREFERRED_SIZE = QSize(1600, 900)


def prepare(app: QApplication) -> None:
    app.setOrganizationName("bpviz")
    app.setApplicationName("bpviz")
    app.setStyle("Fusion")
    load_fonts()
    app.setFont(text_font(14))
    np.seterr(all="ignore")  # the views are asked to draw runs that are about to overflow


def run_window(project: Project) -> int:
    app = QApplication(["bpviz"])
    prepare(app)
    window = Window(project)
    report_failures(window.workspace)
    window.keeper.watch()
    # Ctrl+C ends the program at once; the training process follows when its pipe closes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    screen = app.primaryScreen().availableGeometry().size()
    window.resize(_PREFERRED_SIZE.boundedTo(screen))
    if screen.width() <= _PREFERRED_SIZE.width() or screen.height() <= _PREFERRED_SIZE.height():
        window.showMaximized()
    else:
        window.show()
    gc.freeze()  # a full collection of all that was imported would stall a step for 50 ms
    QTimer.singleShot(500, window.driver, window.driver.start_process)
    return app.exec()
