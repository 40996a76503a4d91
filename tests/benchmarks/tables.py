"""A table of 200,000 × 10: opening it against numpy.loadtxt, and the real window with it."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from bpviz.files.examples import find_project
from tests.benchmarks.row import Row
from tests.display import virtual_display

NAME = "200,000 × 10"


def write_table(path):
    x = np.random.default_rng(0).normal(size=(200_000, 9))
    rows = np.column_stack([x, np.sin(x[:, 0]) * x[:, 1]])
    np.savetxt(path, rows, fmt="%.6f", delimiter=",", header=",".join("abcdefghiy"), comments="")


def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def measure():
    with tempfile.TemporaryDirectory() as folder, virtual_display(folder) as environment:
        write_table(path := Path(folder, "long.csv"))
        turns = (lambda: find_project(str(path)), lambda: np.loadtxt(path, delimiter=",", skiprows=1))
        with threadpool_limits(1):
            ours, theirs = np.min([[milliseconds(turn) for turn in turns] for _ in range(5)], axis=0)
        yield Row(f"{NAME}: opening, against loadtxt", "ms", ours, theirs, 5, at_most=True)
        command = [sys.executable, "-m", "tests.benchmarks.table_probe", path]
        seen = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    for key, name, unit, target in (
        ("cancel", "cancel to the reader's end", "ms", 200),
        ("opening", "longest stall while it opens", "ms", 500),
        ("training", "longest stall in training", "ms", 200),
        ("step", "key to picture, slowest", "ms", 100),
        ("memory", "peak memory, both processes", "MB", 500),
    ):
        yield Row(f"{NAME}: {name}", unit, seen[key], None, target, at_most=True)
