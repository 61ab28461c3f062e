from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, build, limits
from graphnlp_core.analysis import paths
from graphnlp_core.analysis.comparison import overlap, overlay, word_pairs
from graphnlp_core.analysis.picks import Pick, nodes_for
from graphnlp_core.document import Document, Sentence, Word
from graphnlp_core.errors import InputError
from tests.helpers import document, graph_of, random_graph, two_dogs


def pairs(matrix):
    return set(zip(*(axis.tolist() for axis in matrix.nonzero()), strict=True))


def tree_and_window():
    return build("dependency", two_dogs()), build("cooccurrence", two_dogs(), window=2)


def test_a_type_stands_for_all_its_occurrences_and_a_phrase_for_its_head():
    the_dog, with_saw = {(0, 1), (0, 4), (1, 3), (3, 4)}, {(0, 2), (1, 2), (2, 3), (2, 4)}
    assert pairs(word_pairs(tree_and_window()[1])) == the_dog | with_saw
    heads = {(0, 1), (1, 2), (3, 4), (2, 4), (2, 5)}
    assert pairs(word_pairs(build("constituency", two_dogs()))) == heads


def test_overlap_and_overlay():
    found = overlap(tree_and_window())
    assert found.shared.tolist() == [[5, 4], [4, 8]]
    assert found.jaccard == pytest.approx(np.array([[1, 4 / 9], [4 / 9, 1]]))
    both = overlay(*tree_and_window(), range(2, 6))
    assert [row[:3] for row in both.edges.rows()] == [
        (2, 3, "second only"),
        (2, 4, "shared"),
        (2, 5, "first only"),
        (3, 4, "shared"),
    ]
    assert both.explain(2).endswith("First graph: punct.\nSecond graph: no edge.")


def test_graphs_with_no_pairs_have_no_overlap():
    assert np.isnan(overlap([graph_of(2, []), graph_of(2, [])]).jaccard).all()


def test_too_many_pairs_are_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr(limits, "WORD_PAIRS", 7)
    with pytest.raises(InputError, match="up to 8 pairs"):
        word_pairs(tree_and_window()[1])


def test_two_annotators_meet_on_the_first_ones_words():
    coarse = document("I/X/2/nsubj can't/X/0/root go/X/2/xcomp")
    rows = [("I", 0, 1, 4), ("ca", 2, 4, 4), ("n't", 4, 7, 2), ("go", 8, 10, 0)]
    words = tuple(Word(text, start, end, head=head) for text, start, end, head in rows)
    fine = build("dependency", Document(coarse.text, "en", (Sentence(words),), coarse.sources))
    both = overlay(build("dependency", coarse), fine)
    assert [row[:3] for row in both.edges.rows()] == [
        (0, 1, "first only"),
        (0, 2, "second only"),
        (1, 2, "shared"),
    ]
    assert nodes_for(fine, Pick("", (2,)), Corpus.of(coarse)) == [3]


def test_a_pick_is_found_in_every_graph():
    tree, window = tree_and_window()
    text = tree.corpus
    assert nodes_for(window, Pick("", (4,)), text) == [1]
    assert nodes_for(window, Pick("", (5,)), text) == []
    assert nodes_for(tree, Pick.of(window, 1, text), text) == [1, 4]
    phrases = build("constituency", text)
    assert nodes_for(phrases, Pick.of(phrases, 8, text), text) == [8]
    assert nodes_for(tree, Pick.of(phrases, 8, text), text) == [2]
    sentences = build("similarity", text, nodes="sentences", vectors="tfidf")
    assert nodes_for(sentences, Pick("", (4,)), text) == [0]


@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(0, 20))
def test_paths_and_sizes_agree_with_networkx(seed, size, count):
    graph = random_graph(seed, size, count)
    rows = list(graph.edges.rows())
    plain = nx.empty_graph(size)
    plain.add_edges_from((a, b) for a, b, _, weight, _ in rows if weight > 0 and a != b)
    path = paths.shortest_path(graph, [0], [size - 1])
    if nx.has_path(plain, 0, size - 1):
        assert len(path.edges) == nx.shortest_path_length(plain, 0, size - 1)
        assert (path.nodes[0], path.nodes[-1]) == (0, size - 1)
        for step, edge in enumerate(path.edges):
            assert set(rows[edge][:2]) == set(path.nodes[step : step + 2])
            assert rows[edge][3] > 0
    else:
        assert path is None
    hops = [h for _, own in nx.shortest_path_length(plain) for h in own.values() if h]
    mean = pytest.approx(np.mean(hops)) if hops else None
    pieces, density = nx.number_connected_components(plain), pytest.approx(nx.density(plain))
    assert paths.summary(graph) == (size, count, density, pieces, mean, max(hops, default=0), False)


def test_a_sampled_path_length_says_so(monkeypatch):
    monkeypatch.setattr(paths, "_STEPS", 1)
    ring = paths.summary(graph_of(41, [(n, (n + 1) % 41, "r", 1, False) for n in range(41)]))
    assert (ring.mean_path, ring.longest_path, ring.sampled) == (10.5, 20, True)


def test_character_graphs_are_compared_on_characters():
    text = document("abcd")
    options = {"default_lexicon": False, "lexicon": "北京大"}
    text = replace(text, text="北京大学", sentences=(Sentence((Word("北京大学", 0, 4),)),))
    containing, lattice = (build(f"cgn-{n}", text, **options) for n in ("containing", "lattice"))
    assert overlap([containing, lattice]).shared.tolist() == [[2, 2], [2, 4]]
    assert overlay(containing, lattice).nodes.labels == tuple("北京大学")


def test_a_numbered_id_is_not_taken_for_a_different_node():
    text = Corpus.of(two_dogs())
    phrases = build("constituency", text)
    other = replace(phrases, nodes=replace(phrases.nodes, labels=("X",) * len(phrases.nodes)))
    assert nodes_for(other, Pick.of(phrases, 8, text), text) == [2]
