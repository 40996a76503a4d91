"""The slides for one update of a 2-3-1 network: the whole command, from its start."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.row import Row

PROJECT = {"bpviz": 1, "network": {"hidden": [3]}, "data": {"builtin": "moons"}}


def measure():
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "moons.bpviz")
        project.write_text(json.dumps(PROJECT))
        command = [sys.executable, "-m", "bpviz", "export", project, "--view", "steps"]
        start = time.perf_counter()
        subprocess.run([*command, "-o", project.with_suffix(".pdf")], stdout=subprocess.DEVNULL, check=True)
        yield Row("2-3-1: slides for one update", "s", time.perf_counter() - start, None, 5, at_most=True)
