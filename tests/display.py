"""A private X server, for the tests and benchmarks that need a real window."""

import os
import subprocess
from contextlib import contextmanager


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
