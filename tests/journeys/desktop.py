"""The real program on a private X server, reached only through xdotool and the screen's pixels."""

import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np

from tests.display import virtual_display, weston

WIDTH, HEIGHT = 1280, 720
_ROOT = Path(__file__).parents[2]
_PATIENCE = 60  # seconds; only a failing test waits this long
_CAMERA = """
import sys
from PySide6.QtGui import QGuiApplication, QImage
app = QGuiApplication([])
for _ in sys.stdin:
    image = app.primaryScreen().grabWindow(0).toImage().convertToFormat(QImage.Format.Format_RGB888)
    sys.stdout.buffer.write(image.constBits())
    sys.stdout.buffer.flush()
"""


class Desktop:
    def __init__(self, environment, program, camera):
        self._environment, self.program, self._camera = environment, program, camera

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self._environment, text=True, timeout=_PATIENCE).strip()

    def screen(self, area):
        """Rows of red, green and blue inside a QRect."""
        self._camera.stdin.write(b"\n")
        self._camera.stdin.flush()
        picture = np.frombuffer(self._camera.stdout.read(3 * WIDTH * HEIGHT), np.uint8)
        rows = picture.reshape(HEIGHT, WIDTH, 3)[area.top() : area.bottom() + 1]
        return rows[:, area.left() : area.right() + 1].astype(int)

    def answer(self, title, *keys):
        dialog = self.xdotool("search", "--sync", "--onlyvisible", "--name", title).split()[-1]
        self.xdotool("windowfocus", "--sync", dialog, "key", *keys)

    def press_until_it_ends(self, key):
        for _ in range(5 * _PATIENCE):
            if self.program.poll() is None:
                self.xdotool("key", key, "sleep", 0.2)

    def wait_for(self, what, condition):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert self.program.poll() is None, f"the program ended before {what}"
            assert time.monotonic() < deadline, f"never saw {what}"
            time.sleep(0.05)


@contextmanager
def running(folder, *arguments, start=(sys.executable, "-m", "bpviz"), wayland=False):
    """Its window fills the screen and has the keyboard. What it prints goes to `folder`/output."""
    with (
        virtual_display(folder, f"{WIDTH}x{HEIGHT}") as environment,
        weston(environment) if wayland else nullcontext(environment) as programs_environment,
        (folder / "output").open("w") as output,
        subprocess.Popen(
            [sys.executable, "-c", _CAMERA], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as camera,
        subprocess.Popen(
            [*start, *arguments],
            env=programs_environment,
            cwd=_ROOT,
            stdout=output,
            stderr=output,
        ) as program,
    ):
        try:
            desktop = Desktop(environment, program, camera)
            known_by = ("--class", "Weston") if wayland else ("--name", "bpviz")
            window = desktop.xdotool("search", "--sync", "--onlyvisible", *known_by).split()[-1]
            desktop.xdotool("windowmove", window, 0, 0, "windowsize", window, WIDTH, HEIGHT)
            desktop.xdotool("windowfocus", "--sync", window, "mousemove", WIDTH - 2, 2)
            yield desktop
        finally:
            program.kill()
