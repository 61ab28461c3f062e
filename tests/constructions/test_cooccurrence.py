from collections import Counter
from itertools import combinations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, build
from tests.helpers import document, two_dogs, weights_by_label

# Its windows of three are aba, bac, cd and de.
CORPUS = Corpus((document("a b a c"), document("c d"), document("d e")))


def test_counts_are_windows_shared():
    counts = weights_by_label(build("cooccurrence", CORPUS, window=3))
    assert counts == {("a", "b"): 2, ("a", "c"): 1, ("b", "c"): 1, ("c", "d"): 1, ("d", "e"): 1}


def test_only_positive_pmi_is_kept_and_explains_itself():
    graph = build("cooccurrence", CORPUS, window=3, weighting="pmi")
    assert weights_by_label(graph) == pytest.approx({("a", "b"): log(2), ("d", "e"): log(2)})
    assert graph.explain(1).splitlines() == [
        "d — e: pmi",
        "Together in 1 of 4 windows; d is in 2, e in 1.",
        "ln(1 · 4 / (2 · 1)) = 0.693",
    ]


def test_scope_decides_whether_windows_cross_sentences():
    text = document("a b", "c d")
    assert ("b", "c") not in weights_by_label(build("cooccurrence", text, window=2))
    assert ("b", "c") in weights_by_label(build("cooccurrence", text, window=2, scope="document"))


def test_types_fold_case_and_skip_punctuation():
    assert build("cooccurrence", two_dogs()).nodes.ids == ("type:the", "type:dog", "type:saw")
    assert build("cooccurrence", two_dogs(), words="content").nodes.labels == ("dog", "saw")


def test_an_empty_graph_gives_its_reason():
    graph = build("cooccurrence", document("a b"), weighting="pmi")
    assert len(graph.edges) == 0
    assert "chance" in graph.why_empty


@given(
    st.lists(st.text("abcde", min_size=1, max_size=9), min_size=1, max_size=4), st.integers(2, 5)
)
def test_counts_match_listing_every_window(sentences, size):
    expected = Counter(
        frozenset(pair)
        for letters in sentences
        for start in range(max(1, len(letters) - size + 1))
        for pair in combinations(set(letters[start : start + size]), 2)
    )
    graph = build("cooccurrence", document(*map(" ".join, sentences)), window=size)
    assert {frozenset(pair): n for pair, n in weights_by_label(graph).items()} == expected
