"""A private X server or Wayland compositor, for the tests and benchmarks that need a real window."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def virtual_display(profile, size="1280x720"):
    """Yields the environment for programs on it, with their settings and logs under `profile`."""
    reader, writer = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writer),
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with os.fdopen(reader) as answer:
                number = answer.readline().strip()
            folders = {f"XDG_{name}_HOME": str(profile) for name in ("CONFIG", "DATA", "CACHE")}
            yield os.environ | folders | {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


@contextmanager
def weston(display):
    """Yields the environment for Wayland programs, which get no X server.

    Weston's own headless backend has no keyboard or pointer, so it shows its screen on the virtual display.
    """
    with tempfile.TemporaryDirectory() as sockets:
        environment = display | {"XDG_RUNTIME_DIR": sockets}
        options = "--backend=x11-backend.so --shell=kiosk-shell.so --use-pixman --no-config --socket=wayland"
        command = ["weston", *options.split(), "--width=1280", "--height=720"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as compositor:
            try:
                while not Path(sockets, "wayland").exists():
                    assert compositor.poll() is None, "Weston did not start"
                    time.sleep(0.02)
                without_x = {name: value for name, value in environment.items() if name != "DISPLAY"}
                yield without_x | {"WAYLAND_DISPLAY": "wayland", "QT_QPA_PLATFORM": "wayland"}
            finally:
                compositor.terminate()
