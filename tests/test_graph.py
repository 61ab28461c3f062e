import networkx as nx
import numpy as np

from graphnlp_core import Corpus, build
from tests.helpers import document, graph_of, two_dogs


def test_json_form():
    graph = build("dependency", document("Dogs/NOUN/2/nsubj bark/VERB/0/root"))
    assert graph.to_dict() == {
        "nodes": [
            {"id": "word:0:0", "label": "Dogs", "kind": "word", "spans": [[0, 0, 4]]},
            {"id": "word:0:1", "label": "bark", "kind": "word", "spans": [[0, 5, 9]]},
        ],
        "edges": [
            {
                "source": "word:0:1",
                "target": "word:0:0",
                "relation": "nsubj",
                "weight": 1.0,
                "directed": True,
            }
        ],
    }


def test_networkx_keeps_parallel_and_undirected_edges():
    graph = graph_of(3, [(0, 1, "a", 2, True), (0, 1, "b", 3, False)]).to_networkx()
    assert isinstance(graph, nx.MultiDiGraph)
    assert len(graph) == 3
    assert sorted(graph.edges(data="relation")) == [
        ("word:0:0", "word:0:1", "a"),
        ("word:0:0", "word:0:1", "b"),
        ("word:0:1", "word:0:0", "b"),
    ]
    assert not graph_of(2, [(0, 1, "b", 3, False)]).to_networkx().is_directed()


def test_pyg_form():
    data = graph_of(4, [(0, 1, "z", 2, True), (1, 2, "a", 3, False)]).to_pyg()
    assert data.validate()
    assert data.num_nodes == 4
    assert data.edge_index.tolist() == [[0, 1, 2], [1, 2, 1]]
    assert data.edge_weight.tolist() == [2, 3, 3]
    assert [data.relations[number] for number in data.edge_type] == ["z", "a", "a"]
    assert graph_of(2, []).to_pyg().edge_index.shape == (2, 0)


def test_a_type_projects_onto_all_its_occurrences():
    links = build("cooccurrence", document("a b", "c a"), window=2).on_words().toarray()
    assert links.tolist() == [[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]]


def test_a_phrase_projects_onto_its_head():
    links = build("constituency", two_dogs()).on_words().toarray()
    assert np.argwhere(links).tolist() == [[1, 0], [2, 1], [2, 4], [2, 5], [4, 3]]


def test_spans_name_their_document():
    graph = build("cooccurrence", Corpus((document("a b"), document("c a"))))
    assert graph.to_dict()["nodes"][0]["spans"] == [[0, 0, 1], [1, 2, 3]]
