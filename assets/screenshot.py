"""Makes the README's picture from the real window: python -m assets.screenshot"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bpviz.files.examples import read_example
from bpviz.gui.app import prepare
from bpviz.gui.window import Window
from bpviz.training.position import Position


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication([])
    prepare(app)
    window = Window(read_example("moons"))
    window.resize(1600, 900)
    window.show()
    workspace = window.workspace
    workspace.run.train(80)
    workspace.go(Position(80))
    workspace.change_rule("α", alpha=0.2)
    workspace.run.train(150)
    workspace.go(Position(100, 1))
    workspace.go_to_phase(3)
    QTest.qWait(600)
    window.grab().save(str(Path(__file__).with_name("window.png")))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile:  # so that no one's own theme or text size shows
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, profile)
        main()
