from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core.annotation.chart import best_spans


def nested(spans):
    return not any(a < c < b < d for (a, b), (c, d) in combinations(sorted(spans), 2))


@given(st.integers(0, 1000), st.integers(1, 4))
def test_the_best_tree_matches_trying_every_set_of_spans(seed, length):
    gains = np.random.default_rng(seed).normal(size=(length + 1, length + 1))
    inner = [span for span in combinations(range(length + 1), 2) if span != (0, length)]
    sets = (s for size in range(len(inner) + 1) for s in combinations(inner, size) if nested(s))
    best = max(sum(gains[span] for span in spans) for spans in sets)
    top, *found = best_spans(gains)
    assert top == (0, length)
    assert nested(found)
    assert sum(gains[span] for span in found) == pytest.approx(best)
