from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from bpviz.nn.descent import Rule
from bpviz.nn.network import Network
from bpviz.training.position import Clock
from bpviz.training.schedule import Settings
from tests.nn import problems, reference

ROWS = 5


@pytest.mark.parametrize("batch", [1, 2, ROWS, ROWS + 1, None])
@pytest.mark.parametrize("reduction", ["sum", "mean"])
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data(), seed=problems.seeds, shuffle=st.booleans())
def test_training_agrees_with_a_plain_loop(reduction, batch, data, seed, shuffle):
    for bias, decay, decay_biases in product(problems.BIAS_MODES, (0.0, 0.3), (False, True)):
        network = data.draw(problems.networks(bias=bias, widest=2))
        rule = Rule(0.05, decay, reduction, decay_biases)
        run = problems.begin(network, seed, ROWS, Settings(rule, batch, shuffle), validation_rows=2)
        _, end = run.train(2)
        for epoch, layers in enumerate(plain_loop(run, rule, batch or ROWS, 2)):
            training = reference.mean_error(network, layers, run.data.x, run.data.y)
            validation = reference.mean_error(network, layers, run.data.x_validation, run.data.y_validation)
            assert run.history.scores_at(epoch)[:2] == approx((training, validation), rel=1e-9)
        assert end.theta == approx(np.concatenate([np.ravel(units) for units in layers]), rel=1e-9)


def plain_loop(run, rule, batch, epochs):
    """The weights at each epoch from 0. Only the shuffled order is taken from bpviz."""
    layers = problems.as_lists(run.network, run.state_at(Clock()).theta)
    yield layers
    for epoch in range(epochs):
        order = list(range(ROWS))
        if run.schedule.initial.shuffle:
            clocks = [Clock(epoch, update) for update in range(run.updates_in(epoch))]
            order = [row for clock in clocks for row in run.trainer.batch_rows(run.schedule, clock)]
            assert sorted(order) == list(range(ROWS))
        for start in range(0, ROWS, batch):
            rows = order[start : start + batch]
            layers = reference.update(run.network, layers, run.data.x[rows], run.data.y[rows], rule, ROWS)
        yield layers


@pytest.mark.parametrize(("reduction", "ridge"), [("sum", 0.5), ("mean", 0.5 * 8)])
def test_the_linear_model_with_decay_converges_to_ridge_regression(reduction, ridge):
    plan = Settings(Rule(0.1, 0.5, reduction, decay_biases=True), batch=None)
    run = problems.begin(Network((2, 1)), rows=8, settings=plan)
    x = np.column_stack([run.data.x, np.ones(8)])
    exact = np.linalg.solve(x.T @ x + ridge * np.eye(3), x.T @ run.data.y[:, 0])
    assert run.train(500)[1].theta == approx(exact, rel=1e-10)
