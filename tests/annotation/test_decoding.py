from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_sequence

from graphnlp_core.annotation.decoding import best_heads, best_spans
from graphnlp_core.annotation.unpacked_lstm import UnpackedLSTM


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


@given(st.integers(0, 1000), st.integers(1, 4))
def test_the_best_heads_match_trying_every_tree(seed, length):
    scores = np.log(np.random.default_rng(seed).random((length + 1, length + 1)))
    words = range(1, length + 1)
    trees = [
        heads
        for heads in product(range(length + 1), repeat=length)
        if heads.count(0) == 1 and nx.is_arborescence(nx.DiGraph(zip(heads, words, strict=True)))
    ]
    assert tuple(best_heads(scores)[1:]) == max(trees, key=lambda heads: scores[words, heads].sum())


@given(st.lists(st.integers(15, 30), min_size=1, max_size=30))
def test_the_unpacked_lstm_gives_what_torchs_gives(lengths):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(3, 4, bidirectional=True, batch_first=True)
    packed = pack_sequence([torch.randn(length, 3) for length in sorted(lengths, reverse=True)])
    torch.testing.assert_close(UnpackedLSTM(lstm)(packed)[0].data, lstm(packed)[0].data)
