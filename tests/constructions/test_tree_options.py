from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, build
from graphnlp_core.constructions.trees import pruned
from tests.helpers import document, graph_of, labelled_edges, two_dogs

TWO = "Dogs/NOUN/2/nsubj bark/VERB/0/root ./PUNCT/2/punct", "Cats/NOUN/2/nsubj hide/VERB/0/root"


@pytest.mark.parametrize(
    ("options", "link"),
    [
        ({"join": "roots"}, ("bark", "next sentence", "hide")),
        ({"join": "ends"}, (".", "next sentence", "Cats")),
        ({"join": "ends", "punctuation": False}, ("bark", "next sentence", "Cats")),
    ],
)
def test_sentences_are_joined_but_documents_are_not(options, link):
    graph = build("dependency", Corpus((document(*TWO), document(*TWO))), **options)
    assert [edge for edge in labelled_edges(graph) if edge[1] == "next sentence"] == [link, link]


def test_constituency_trees_are_joined_at_their_top_phrases():
    graph = build("constituency", document("a b", "c d", phrases=[("S", 0, 2, None)]), join="roots")
    assert graph.to_dict()["edges"][-1] == {
        "source": "phrase:0:0:0",
        "target": "phrase:0:1:0",
        "relation": "next sentence",
        "weight": 1,
        "directed": False,
    }


def test_word_order_steps_over_dropped_punctuation_and_orphans_move_up():
    text = document("a/X/0/root ,/PUNCT/1/punct b/X/2/dep")
    graph = build("dependency", text, punctuation=False, sequential=True)
    assert graph.nodes.ids == ("word:0:0", "word:0:2")
    assert labelled_edges(graph) == [("a", "dep", "b"), ("a", "next", "b")]
    assert "Its own head, ,, was dropped" in graph.explain(0)


def test_a_phrase_of_only_punctuation_goes_with_it():
    text = document("a ! ?", phrases=[("S", 0, 3, None), ("X", 1, 3, 0)])
    assert labelled_edges(build("constituency", text, punctuation=False)) == [("S", "child", "a")]


def test_labels_become_nodes_between_head_and_dependent():
    graph = build("dependency", document(TWO[1]), label_nodes=True, sequential=True)
    assert graph.nodes.ids == ("word:0:0", "word:0:1", "relation:word:0:0")
    assert labelled_edges(graph) == [
        ("hide", "child", "nsubj"),
        ("nsubj", "child", "Cats"),
        ("Cats", "next", "hide"),
    ]


@pytest.mark.parametrize("options", [{"prune": "function-words"}, {"depth": 1}])
def test_pruning_a_dependency_tree(options):
    assert labelled_edges(build("dependency", two_dogs(), **options)) == [
        ("saw", "nsubj", "dog"),
        ("saw", "obj", "dog"),
        ("saw", "punct", "."),
    ]


def with_words(text, **columns):
    (sentence,) = text.sentences
    words = [
        word._replace(**{name: values[position] for name, values in columns.items()})
        for position, word in enumerate(sentence.words)
    ]
    return replace(text, sentences=(replace(sentence, words=tuple(words)),))


def test_pruning_function_words_keeps_a_negation():
    text = with_words(document("no/DET/2/det dog/NOUN/0/root"), feats=["PronType=Neg", None])
    assert labelled_edges(build("dependency", text, prune="function-words")) == [
        ("dog", "det", "no")
    ]


@pytest.mark.parametrize(
    ("options", "edges"),
    [
        ({"prune": "unary"}, {"S a", "S VP", "VP b", "VP c"}),
        ({"depth": 1}, {"S a", "S b", "S c"}),
        ({"depth": 2}, {"S NP", "NP a", "S VP", "VP b", "VP c"}),
    ],
)
def test_pruning_a_constituency_tree(options, edges):
    phrases = [("S", 0, 3, None), ("NP", 0, 1, 0), ("VP", 1, 3, 0), ("PP", 2, 3, 2), ("X", 2, 3, 3)]
    graph = build("constituency", document("a b c", phrases=phrases), **options)
    assert {f"{parent} {child}" for parent, _, child in labelled_edges(graph)} == edges


def test_only_arcs_of_low_confidence_are_marked():
    text = with_words(two_dogs(), confidence=[0.9, 0.69, 0.1, None, 0.7, 0.2])
    marks = [edge.get("mark") for edge in build("dependency", text).to_dict()["edges"]]
    assert marks == [None, "uncertain", None, None, "uncertain"]


@given(st.integers(0, 10_000), st.integers(1, 15))
def test_pruning_keeps_exactly_the_ancestry_of_what_is_left(seed, size):
    random = np.random.default_rng(seed)
    tree = graph_of(size, [(random.integers(n), n, "r", 1, True) for n in range(1, size)])
    left = pruned(tree, random.random(size) < 0.6)
    before, after = (nx.transitive_closure(nx.DiGraph(g.to_networkx())) for g in (tree, left))
    assert set(after.edges) == set(before.subgraph(left.nodes.ids).edges)
