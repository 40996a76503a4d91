import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bpviz.nn.draws import Draws, Stream
from bpviz.nn.initial import draw_weights
from bpviz.nn.network import Network


def test_a_seed_keeps_its_meaning():
    """Project files name a seed in place of their numbers, so these must never change."""
    assert Draws(0, Stream.POINTS).uniform(2).tolist() == [0.08564916714362436, 0.2368105065960997]
    assert Draws(0, Stream.WEIGHTS).normal(2) == approx([1.1400201457287324, 0.5291891879090487], rel=1e-12)
    assert Draws(0, Stream.ORDER).order(6, 3).tolist() == [1, 2, 0, 3, 5, 4]


def test_seeds_and_streams_all_differ():
    firsts = [Draws(seed, stream).uniform(1)[0] for seed in (0, 1, -1, 2**64, 10**40) for stream in Stream]
    assert len(set(firsts)) == len(firsts)


@given(st.integers(1, 30), st.lists(st.integers(0, 10**6) | st.integers(0, 3), min_size=1))
def test_an_epochs_order_does_not_depend_on_what_was_drawn_before(count, epochs):
    draws = Draws(5, Stream.ORDER)
    for epoch in epochs:
        order = draws.order(count, epoch).tolist()
        assert order == Draws(5, Stream.ORDER).order(count, epoch).tolist()
        assert sorted(order) == list(range(count))


@pytest.mark.parametrize(
    ("init", "activation", "variance"),
    [
        ("scaled", "tanh", 2 / 400),
        ("scaled", "relu", 2 / 100),
        ("scaled", "leaky_relu", 2 / 100),
        ("small", "relu", 0.01),
        ("zero", "tanh", 0),
    ],
)
def test_initial_weights_have_their_spread_and_biases_are_zero(init, activation, variance):
    network = Network((100, 300, 1), activation)
    theta = draw_weights(network, init, seed=0)
    weights = network.weights(theta)[0]
    assert weights.var() == approx(variance, rel=0.03)
    assert abs(weights.mean()) <= 0.03 * np.sqrt(variance)
    assert not theta[network.is_bias()].any()
