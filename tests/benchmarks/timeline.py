"""Jumps in a 100,000-epoch run of the first example, in the real window."""

from tests.benchmarks.row import Row
from tests.benchmarks.window import probes


def measure():
    with probes() as probe:
        seen = probe("timeline")
    yield Row(
        "100,000 epochs: click to picture, slowest", "ms", seen["slowest_jump"], None, 100, at_most=True
    )
    yield Row("100,000 epochs: history", "MB", seen["history"], None, 100, at_most=True)
