import pytest

from graphnlp_core import build
from graphnlp_core.errors import MissingLayerError
from tests.helpers import document, two_dogs


def test_arcs_run_from_head_to_dependent():
    assert list(build("dependency", two_dogs()).edges.rows()) == [
        (1, 0, "det", 1, True),
        (2, 1, "nsubj", 1, True),
        (4, 3, "det", 1, True),
        (2, 4, "obj", 1, True),
        (2, 5, "punct", 1, True),
    ]


def test_word_order_edges_stay_inside_a_sentence():
    text = document("a/X/2/dep b/X/0/root", "c/X/0/root d/X/1/dep")
    assert list(build("dependency", text, sequential=True).edges.rows()) == [
        (1, 0, "dep", 1, True),
        (2, 3, "dep", 1, True),
        (0, 1, "next", 1, False),
        (2, 3, "next", 1, False),
    ]


def test_constituency_tree():
    graph = build("constituency", two_dogs())
    assert graph.nodes.labels[6:] == ("S", "NP", "VP", "NP")
    pairs = {(source, target) for source, target, *_ in graph.edges.rows()}
    assert pairs == {(6, 7), (6, 8), (8, 9), (7, 0), (7, 1), (8, 2), (9, 3), (9, 4), (6, 5)}
    assert graph.to_dict()["nodes"][8]["spans"] == [[0, 8, 19]]


def test_word_order_joins_only_the_leaves_of_a_tree():
    edges = build("constituency", two_dogs(), sequential=True).edges
    assert [row[:2] for row in edges[~edges.directed].rows()] == [(i, i + 1) for i in range(5)]


def test_a_word_has_one_id_in_every_construction():
    text = two_dogs()
    ids = build("dependency", text).nodes.ids
    assert len(set(ids)) == 6
    assert build("constituency", text).nodes.ids[:6] == ids
    assert build("similarity", text, nodes="occurrences", vectors="tfidf").nodes.ids == ids[:5]


@pytest.mark.parametrize(
    ("name", "layer"), [("dependency", "dependencies"), ("constituency", "constituents")]
)
def test_a_missing_layer_is_named(name, layer):
    with pytest.raises(MissingLayerError, match=f"needs {layer}"):
        build(name, document("no parse here"))


def test_the_graph_says_where_its_annotation_came_from():
    assert build("dependency", two_dogs()).origin == "Dependencies imported from a test."
