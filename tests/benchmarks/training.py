"""What `bpviz train` runs, against one fit of scikit-learn's MLPRegressor, and PyTorch if it is there."""

import time
import warnings
from importlib.util import find_spec
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from bpviz.files.reading import build_project
from tests.benchmarks.row import Row

ALPHA = 0.01
REPEATS = 15


class Case(NamedTuple):
    sizes: tuple[int, ...]
    rows: int
    batch: int
    epochs: int  # a quarter of a second or so of scikit-learn, so that its set-up does not count
    target: float | None
    shuffle: bool = True

    @property
    def name(self):
        batches = {1: "online", self.rows: "full batch"}.get(self.batch, f"batches of {self.batch}")
        order = "" if self.shuffle else ", in order"
        return f"{'-'.join(map(str, self.sizes))}, {batches}, {self.rows:,} rows{order}"


CASES = (
    Case((2, 4, 2, 1), 250, 1, 8, 10),
    Case((2, 4, 2, 1), 250, 10, 60, 10),
    Case((2, 8, 1), 250, 250, 1500, 5),
    # A full batch has no order, so bpviz never shuffles one. Here scikit-learn is spared that too.
    Case((2, 8, 1), 250, 250, 2000, None, shuffle=False),
    Case((64, 32, 1), 1400, 32, 40, 3.5),
)


def measure():
    """The two take turns and each keeps its best time, since a busy machine only ever adds to it."""
    for case in CASES:
        x = np.random.default_rng(0).normal(size=(case.rows, case.sizes[0]))
        y = np.sin(x[:, 0]) * x[:, 1]
        project = _project(case, x, y)
        with threadpool_limits(1):
            pairs = [(_time_bpviz(case, project), _time_peer(case, x, y)) for _ in range(REPEATS)]
        ours, theirs = (case.epochs / min(seconds) for seconds in zip(*pairs, strict=True))
        yield Row(case.name, "epochs/s", ours, theirs, case.target)
        if case.shuffle and find_spec("torch"):
            peer = case.epochs / min(_time_torch(case, x, y) for _ in range(3))
            yield Row("  the same, against PyTorch", "epochs/s", ours, peer, None)


def _project(case, x, y):
    return build_project(
        {
            "bpviz": 1,
            "network": {"hidden": list(case.sizes[1:-1]), "activation": "tanh"},
            "data": {"x": x.tolist(), "y": y[:, None].tolist()},
            "training": {"alpha": ALPHA, "batch": case.batch, "reduction": "mean", "shuffle": case.shuffle},
        }
    )


def _time_bpviz(case, project):
    start = time.perf_counter()
    run = project.begin()
    run.train(case.epochs)
    seconds = time.perf_counter() - start
    assert run.history.epochs == case.epochs
    return seconds


def _time_peer(case, x, y):
    model = MLPRegressor(
        hidden_layer_sizes=case.sizes[1:-1],
        activation="tanh",
        solver="sgd",
        momentum=0.0,
        nesterovs_momentum=False,
        alpha=0.0,
        learning_rate_init=ALPHA,
        batch_size=case.batch,
        shuffle=case.shuffle,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        start = time.perf_counter()
        model.fit(x, y)
        seconds = time.perf_counter() - start
    assert model.n_iter_ == case.epochs
    return seconds


def _time_torch(case, x, y):
    import torch

    torch.set_num_threads(1)
    layers = [part for pair in pairwise(case.sizes) for part in (torch.nn.Linear(*pair), torch.nn.Tanh())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    optimiser, x, y = torch.optim.SGD(model.parameters(), ALPHA), torch.tensor(x), torch.tensor(y[:, None])
    start = time.perf_counter()
    for _ in range(case.epochs):
        for rows in torch.randperm(case.rows).split(case.batch):
            optimiser.zero_grad()
            (torch.nn.functional.mse_loss(model(x[rows]), y[rows]) / 2).backward()
            optimiser.step()
    return time.perf_counter() - start
