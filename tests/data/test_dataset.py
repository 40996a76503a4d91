import numpy as np
import pytest
from pytest import approx

from bpviz.data.dataset import Scaling, from_rows


def test_scaling_divides_by_the_deviation_over_n_and_only_centres_a_constant_column():
    rows = np.array([[1.0, 0.1], [1.0, 0.1], [4.0, 0.1]])  # the mean of three 0.1 is not quite 0.1
    scaling = Scaling.fit(rows)
    assert scaling.deviation == approx([np.sqrt(2), 1])
    assert scaling.apply(rows) == approx(np.array([[-1, 0], [-1, 0], [2, 0]]) / np.sqrt(2))
    assert scaling.undo(scaling.apply(rows)) == approx(rows)


@pytest.mark.parametrize(
    ("y", "output", "classes"),
    [
        ([[0], [1]], "linear", [0, 1]),
        ([[1], [-1]], "tanh", [1, 0]),
        ([[1]], "sigmoid", [1]),
        ([[0, 0, 1], [1, 0, 0]], "softmax", [2, 0]),
        ([[1]], "linear", None),
        ([[0], [0.5], [1]], "sigmoid", None),
        ([[1, 1], [0, 1]], "sigmoid", None),
    ],
)
def test_rows_count_as_classes_by_their_targets(y, output, classes):
    y = np.array(y, dtype=float)
    data = from_rows(y, y, y[:0], y[:0], output)
    assert (data.class_of(y).tolist() if data.classes else None) == classes
