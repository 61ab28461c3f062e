import pickle

import numpy as np
import pytest

from graphnlp_core import Corpus, build
from graphnlp_core.graph import Layout
from tests.helpers import document, weights_by_label

BAKING, SAILING = "the bread bread dough oven", "the boat boat sail tide"
MIXED = "bread dough boat sail"
CORPUS = Corpus(tuple(map(document, [BAKING, MIXED, SAILING, "of the ."])))


def test_texts_link_to_the_topics_named_by_their_words():
    graph = build("topic", CORPUS, topics=2)
    assert graph.layout is Layout.COLUMNS
    assert graph.nodes.ids[3:] == ("document:3", "topic:0", "topic:1")
    # With a prior of 0.1, four words from one topic give it 4.1 / 4.2.
    assert weights_by_label(graph) == pytest.approx(
        {
            (BAKING, "bread, dough, oven"): 4.1 / 4.2,
            (MIXED, "bread, dough, oven"): 0.5,
            (MIXED, "boat, sail, tide"): 0.5,
            (SAILING, "boat, sail, tide"): 4.1 / 4.2,
        },
        abs=0.001,
    )
    assert pickle.loads(pickle.dumps(graph)).explain(2).splitlines()[1] == (
        "This topic is 50% of the document. Its words here: boat, sail."
    )
    spans = graph.to_dict()["nodes"][-1]["spans"]
    assert {CORPUS.documents[d].text[a:b] for d, a, b in spans} == {"boat", "sail", "tide"}


def test_the_threshold_decides_which_shares_are_edges():
    assert len(build("topic", CORPUS, topics=2, threshold=0.6).edges) == 2
    graph = build("topic", CORPUS, topics=2, threshold=1)
    assert len(graph.edges) == 0
    assert "Lower the threshold" in graph.why_empty


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_a_text_too_small_for_the_topics_asked_for_says_so():
    graph = build("topic", document("bread oven", "boat tide"), topics=5)
    assert graph.nodes.labels[2:] == ("bread, oven", "boat, tide")
    assert "each sentence" in graph.origin
    assert "only 2 of the 5" in graph.origin
    assert "No word is left" in build("topic", document("of the")).why_empty


def test_a_hidden_word_names_no_topic():
    graph = build("topic", CORPUS.hiding([4]), topics=2)
    assert graph.nodes.labels[4] == "bread, dough"


@pytest.mark.parametrize("seed", range(4))
def test_planted_topics_are_found_and_a_seed_repeats(seed):
    random = np.random.default_rng(seed)
    planted = random.permutation(np.arange(30) % 3)
    texts = [" ".join(f"t{topic}w{w}" for w in random.integers(12, size=8)) for topic in planted]
    graph, again = (build("topic", document(*texts), seed=seed) for _ in range(2))
    assert graph.to_dict() == again.to_dict()
    assert graph.edges.sources.tolist() == list(range(30))
    for text, topic, *_ in graph.edges.rows():
        assert graph.nodes.labels[topic].count(f"t{planted[text]}") == 3
