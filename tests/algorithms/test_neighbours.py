import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core.algorithms import neighbours


def pairs(links):
    return set(zip(links.row.tolist(), links.col.tolist(), strict=True))


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 14))
def test_nearest_neighbours_match_sorting_every_row(seed, size, k):
    rows = np.random.default_rng(seed).normal(size=(size, 3))
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    expected = set()
    for i in range(size):
        others = sorted((j for j in range(size) if j != i), key=lambda j: -unit[i] @ unit[j])
        expected |= {(min(i, j), max(i, j)) for j in others[:k] if unit[i] @ unit[j] > 0}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "_CELLS_PER_BLOCK", 30)
        assert pairs(neighbours.nearest_neighbours(rows, k)) == expected


def test_ties_go_to_the_earlier_row():
    assert pairs(neighbours.nearest_neighbours(np.ones((4, 2)), 1)) == {(0, 1), (0, 2), (0, 3)}


def test_epsilon_is_strict():
    rows = np.array([[1, 0], [3, 4], [0, 1], [0, 0]])  # cosines 0.6 and 0.8
    assert pairs(neighbours.epsilon_neighbours(rows, 0.6)) == {(1, 2)}
    assert pairs(neighbours.epsilon_neighbours(rows, 0.59)) == {(0, 1), (1, 2)}
