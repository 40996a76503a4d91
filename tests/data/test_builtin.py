from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from bpviz.data.builtin import BUILTINS, Recipe, make


def usual(name, output=None, **changes):
    return make(replace(Recipe.usual(name), **changes), output or BUILTINS[name].usual_output)


@pytest.mark.parametrize("name", BUILTINS)
def test_a_set_holds_out_three_tenths_and_depends_only_on_its_seed(name):
    data = usual(name)
    assert data.rows + len(data.x_validation) == BUILTINS[name].samples
    assert len(data.x_validation) == round(0.3 * BUILTINS[name].samples)
    assert usual(name).x.tolist() == data.x.tolist() != usual(name, seed=1).x.tolist()
    assert data.picture or abs(data.x).max() < 4  # a pixel that is rarely inked lies far out when it is


@pytest.mark.parametrize("name", BUILTINS)
def test_the_smallest_set_still_has_a_row_to_train_on(name):
    data = usual(name, samples=BUILTINS[name].min_samples, validation=0.99)
    assert data.rows == 1
    assert np.isfinite(data.x).all() and np.isfinite(data.x_validation).all()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("sine", lambda x: np.sin(np.pi * x)),
        ("square", lambda x: x**2),
        ("abs", abs),
        ("step", lambda x: 1.0 * (x >= 0)),
        ("line", lambda x: 0.8 * x + 0.3),
        ("two-outputs", lambda x: np.hstack([np.sin(np.pi * x), 2 * x**2 - 1])),
    ],
)
def test_a_curve_is_its_function_plus_noise_of_the_deviation_asked_for(name, function):
    clean, noisy = usual(name, noise=0.0), usual(name, noise=0.3, samples=10_000)
    assert clean.y == approx(function(clean.x))
    assert np.std(noisy.y - function(noisy.x)) == approx(0.3, rel=0.03)


def test_xor_is_one_where_the_signs_differ():
    data = usual("xor", noise=0.0)
    assert data.y[:, 0].tolist() == (data.x[:, 0] != data.x[:, 1]).tolist()


@pytest.mark.parametrize("name", ["xor", "circles", "moons", "spirals", "blobs"])
def test_classes_are_even_and_apart_without_noise(name):
    data = usual(name, noise=0.0, validation=0.0)
    classes = data.class_of(data.y)
    assert np.ptp(np.bincount(classes)) == 0
    distances = np.linalg.norm(data.x[:, None] - data.x, axis=2)
    assert distances[classes[:, None] != classes].min() > 0.3


def test_two_classes_share_one_output_except_under_softmax():
    one, two = usual("moons"), usual("moons", "softmax")
    assert two.y.tolist() == np.hstack([1 - one.y, one.y]).tolist()


def test_iris_is_fishers_table():
    data = usual("iris", validation=0.0, standardise=False)
    means = [data.x[data.class_of(data.y) == species].mean(axis=0) for species in range(3)]
    published = [[5.006, 3.428, 1.462, 0.246], [5.936, 2.770, 4.260, 1.326], [6.588, 2.974, 5.552, 2.026]]
    assert np.array(means) == approx(np.array(published))


def test_iris_is_standardised_by_its_training_rows_alone():
    data, raw = usual("iris"), usual("iris", standardise=False)
    mean, deviation = raw.x.mean(axis=0), raw.x.std(axis=0)
    assert data.x == approx((raw.x - mean) / deviation)
    assert data.x_validation == approx((raw.x_validation - mean) / deviation)
    assert data.y_validation.sum(axis=0).tolist() == [15, 15, 15]
