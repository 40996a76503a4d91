"""Time and memory of making a project and training it, with ten times the rows, the weights or the epochs."""

import time
import tracemalloc

from threadpoolctl import threadpool_limits

from bpviz.files.reading import build_project
from tests.benchmarks.row import Row

REPEATS = 5
BASE = {"rows": 5000, "weights": 50, "epochs": 20}  # weights grow with the width of one hidden layer


def measure():
    with threadpool_limits(1):
        for key in BASE:
            larger = BASE | {key: 10 * BASE[key]}
            turns = [[_time(**sizes) for sizes in (larger, BASE)] for _ in range(REPEATS)]
            times = map(min, zip(*turns, strict=True))
            yield Row(f"ten times the {key}: time", "ms", *times, 12, at_most=True)
            yield Row(f"ten times the {key}: memory", "MB", _peak(**larger), _peak(**BASE), 12, at_most=True)


def _time(rows, weights, epochs):
    start = time.perf_counter()
    content = {
        "bpviz": 1,
        "network": {"hidden": [weights]},
        "data": {"builtin": "moons", "samples": rows},
        "training": {"batch": 32, "reduction": "mean", "shuffle": True},
    }
    run = build_project(content).begin()
    run.train(epochs)
    assert run.history.epochs == epochs
    return 1000 * (time.perf_counter() - start)


def _peak(**sizes):
    tracemalloc.start()
    _time(**sizes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
