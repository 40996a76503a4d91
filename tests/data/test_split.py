import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bpviz.data.split import split

labels = st.lists(st.integers(0, 3), min_size=2, max_size=60).map(np.array)
shares = st.floats(0, 1, exclude_max=True)


@given(labels, shares, st.integers())
def test_each_row_is_in_one_set_and_each_class_is_held_out_in_proportion(labels, share, seed):
    training, validation = split(labels, share, seed)
    assert sorted([*training, *validation]) == list(range(len(labels)))
    assert len(training) >= 1
    assert bool(len(validation)) == (share > 0)
    assert abs(len(validation) - share * len(labels)) <= 1
    for label in range(4):
        fair = np.sum(labels == label) * len(validation) / len(labels)
        assert abs(np.sum(labels[validation] == label) - fair) < 1


def test_the_seed_alone_decides_the_shuffle():
    first, same, other = (split(np.zeros(30, dtype=int), 0.3, seed)[0].tolist() for seed in (0, 0, 1))
    assert len(first) == 21
    assert first == same != other
    assert first != sorted(first)
