import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from graphnlp_core import Corpus, build, limits
from graphnlp_core.algorithms import word_pairs
from graphnlp_core.constructions.tensorgcn import tensorgcn_graph
from graphnlp_core.errors import InputError, MissingLayerError
from tests.helpers import document, weights_by_label

CORPUS = Corpus(
    (
        document("dogs/NOUN/2/nsubj chase/VERB/0/root cats/NOUN/2/obj ./PUNCT/2/punct"),
        document("cats/NOUN/0/root chase/VERB/1/acl", "dogs/NOUN/0/root dogs/NOUN/1/conj"),
        document("birds/NOUN/2/nsubj sing/VERB/0/root"),
    )
)
EAST, NORTH, WEST, NEARLY_EAST = [1, 0], [0, 1], [-1, 0], [4, 3]
STATES = [EAST, NORTH, EAST, EAST, NORTH, WEST, EAST, NEARLY_EAST, EAST, [0, 0]]


def of_relation(graph, relation):
    return weights_by_label(replace(graph, edges=graph.edges[graph.edges.relations == relation]))


def test_semantic_weight_is_the_share_of_shared_documents_with_a_similar_pair():
    # In the second document, cats (north) and the second dogs have a cosine of exactly 0.6.
    low, high = (tensorgcn_graph(CORPUS, STATES, threshold=each) for each in (0.5, 0.6))
    assert of_relation(low, "semantic") == {("dogs", "cats"): 1}
    assert of_relation(high, "semantic") == {("dogs", "cats"): 0.5}


def test_syntactic_weight_ignores_direction_and_label():
    graph = build("tensorgcn", CORPUS, graph="syntactic")
    assert set(graph.edges.relations) == {"tf-idf", "syntactic"}
    assert of_relation(graph, "syntactic") == {
        ("dogs", "chase"): 0.5,
        ("chase", "cats"): 1,
        ("birds", "sing"): 1,
    }


def test_the_other_edges_are_textgcns():
    graph, plain = tensorgcn_graph(CORPUS, STATES, window=2), build("textgcn", CORPUS, window=2)
    assert graph.nodes.ids == plain.nodes.ids
    assert of_relation(graph, "tf-idf") == of_relation(plain, "tf-idf")
    assert of_relation(graph, "sequential") == of_relation(plain, "pmi") != {}


def test_edges_explain_themselves_after_pickling():
    graph = pickle.loads(pickle.dumps(tensorgcn_graph(CORPUS, STATES, threshold=0.6)))
    assert {graph.explain(edge) for edge in range(len(graph.edges))} >= {
        "dogs — cats: semantic\n"
        "Their states' cosine is above 0.6 in 1 of the 2 documents that hold both.",
        "birds — sing: syntactic\n"
        "A dependency arc joins them in the one document that holds both.\nFirst in: birds sing",
    }


def test_the_default_threshold_separates_pairs_on_the_encoder():
    graph = build("tensorgcn", document("critics found the film dull and boring"), graph="semantic")
    pairs = of_relation(graph, "semantic")
    assert ("dull", "boring") in pairs
    assert len(pairs) < 21 / 3
    assert "MiniLM" in graph.origin


def test_a_hidden_words_text_reaches_no_edge():
    one, other = (
        build("tensorgcn", Corpus.of(document(f"{word} and boring")).hiding([0]), graph="semantic")
        for word in ("dull", "pear")
    )
    assert list(one.edges.rows()) == list(other.edges.rows())


def test_a_long_document_is_compared_in_passages_and_says_so():
    words = [f"w{number}" for number in range(2 * word_pairs.PASSAGE_WORDS)]
    states = np.zeros((len(words), 1))
    states[[0, 1, -1]] = 1
    graph = tensorgcn_graph(document(" ".join(words)), states, graph="semantic")
    assert of_relation(graph, "semantic") == {("w0", "w1"): 1}
    assert "passages" in graph.origin


def test_mistakes_are_named(monkeypatch):
    with pytest.raises(InputError, match="each of the 10 words"):
        tensorgcn_graph(CORPUS, STATES[1:])
    with pytest.raises(InputError, match="NaN"):
        tensorgcn_graph(CORPUS, np.full((10, 2), np.nan))
    with pytest.raises(MissingLayerError, match="dependencies"):
        tensorgcn_graph(document("a b"), [EAST, EAST])
    monkeypatch.setattr(limits, "GRAPH_EDGES", 2)
    with pytest.raises(InputError, match="Raise the threshold"):
        tensorgcn_graph(CORPUS, np.ones((10, 2)))


@pytest.mark.parametrize("seed", range(8))
def test_semantic_weights_match_listing_every_pair(seed, monkeypatch):
    monkeypatch.setattr(word_pairs, "_BATCH", 5)  # so that there are many batches
    random = np.random.default_rng(seed)
    texts = [random.choice(list("abcdefg."), random.integers(1, 12)).tolist() for _ in range(9)]
    states = [random.normal(size=(len(text), 3)) for text in texts]
    related = [
        {
            frozenset([a, b])
            for (a, x), (b, y) in combinations(zip(text, rows, strict=True), 2)
            if a != b and "." not in (a, b) and x @ y > 0.4 * np.sqrt(x @ x * (y @ y))
        }
        for text, rows in zip(texts, states, strict=True)
    ]
    expected = {
        pair: sum(pair in each for each in related) / sum(pair <= set(text) for text in texts)
        for pair in set().union(*related)
    }
    corpus = Corpus(tuple(document(" ".join(text)) for text in texts))
    graph = tensorgcn_graph(corpus, np.concatenate(states), graph="semantic", threshold=0.4)
    assert {frozenset(pair): w for pair, w in of_relation(graph, "semantic").items()} == expected
