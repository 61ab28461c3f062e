import pytest

from graphnlp_core import Layer, build
from graphnlp_core.constructions import layers_needed
from graphnlp_core.errors import InputError
from tests.helpers import document, labelled_edges, two_dogs


def test_shared_words_merge_and_each_edge_keeps_its_origin():
    text = document("a/X/2/dep b/X/0/root", phrases=[("S", 0, 2, None)])
    graph = build("hybrid", text)
    assert graph.nodes.ids == ("word:0:0", "word:0:1", "phrase:0:0:0")
    assert labelled_edges(graph) == [("b", "dep", "a"), ("S", "child", "a"), ("S", "child", "b")]
    origins = [edge["origin"] for edge in graph.to_dict()["edges"]]
    assert origins == ["dependency", "constituency", "constituency"]
    assert graph.explain(2).endswith("From the constituency graph. “b” is part of “a b”.")


def test_types_are_tied_to_their_occurrences_and_keep_their_options():
    options = {"constructions": "cooccurrence, dependency", "cooccurrence.window": "2"}
    edges = build("hybrid", two_dogs(), **options).to_dict()["edges"]

    def of(origin):
        return {(e["source"], e["target"], e["weight"]) for e in edges if e["origin"] == origin}

    assert of("cooccurrence") == {
        ("type:the", "type:dog", 2),
        ("type:dog", "type:saw", 1),
        ("type:the", "type:saw", 1),
    }
    forms = ["the", "dog", "saw", "the", "dog"]
    assert of("hybrid") == {(f"type:{form}", f"word:0:{n}", 1) for n, form in enumerate(forms)}
    assert len(of("dependency")) == 5


def test_graphs_on_the_same_nodes_need_no_words():
    text = document("a b", "a c")
    merged = {"constructions": ["cooccurrence", "similarity"]}
    graph = build("hybrid", text, **merged, options={"similarity": {"vectors": "tfidf"}})
    assert graph.nodes.ids == ("type:a", "type:b", "type:c")
    assert set(graph.edges.origins) == {"cooccurrence", "similarity"}


def test_graphs_with_no_node_in_common_meet_at_the_words():
    options = {"similarity": {"vectors": "tfidf", "nodes": "sentences"}}
    graph = build(
        "hybrid", document("a b", "a !"), constructions="cooccurrence,similarity", options=options
    )
    ties = {edge for edge in labelled_edges(graph) if edge[1] == "covers"}
    pairs = [("a", "a"), ("b", "b"), ("a b", "a"), ("a b", "b"), ("a !", "a"), ("a !", "!")]
    assert ties == {(node, "covers", word) for node, word in pairs}


def test_it_needs_what_its_members_need():
    assert layers_needed("hybrid") == [Layer.DEPENDENCIES, Layer.CONSTITUENTS]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constructions": "dependency"}, "two or more"),
        ({"constructions": "dependency,hybrid"}, "two or more other"),
        ({"constructions": "dependency,syntax"}, "no construction 'syntax'"),
        ({"cooccurrence.window": 2}, "options for cooccurrence"),
        ({"dependency.window": 2}, "no option 'window'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        build("hybrid", two_dogs(), **options)
