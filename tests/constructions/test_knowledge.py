import pickle
from dataclasses import replace

import numpy as np
import pytest

from graphnlp_core import Corpus, annotate, build
from graphnlp_core.errors import InputError
from graphnlp_core.formats.wordnet import FOLDER
from graphnlp_core.runtime.folders import APP
from tests.helpers import document


def facts(graph):
    labels = graph.nodes.labels
    return {(labels[s], relation, labels[t]) for s, t, relation, _, _ in graph.edges.rows()}


def mentions(graph):
    documents = graph.corpus.documents
    return {
        node["id"]: [documents[number].text[start:end] for number, start, end in node["spans"]]
        for node in graph.to_dict()["nodes"]
        if node["kind"] == "term"
    }


def test_the_longest_term_wins_and_brings_only_its_own_neighbours():
    triples = (
        "ice cream,made of,milk,2\nice,is,water\ncream,from,milk\nmilk,from,cow\nthe,is,word\n"
        "child,likes,ice-cream\nice cream van,is,van"
    )
    text = document("The/DET children/NOUN ate/VERB Ice/NOUN -/PUNCT creams/NOUN")
    graph = build("knowledge", text, triples=triples)
    assert mentions(graph) == {"term:child": ["children"], "term:ice cream": ["Ice - creams"]}
    assert facts(graph) == {("ice cream", "made of", "milk"), ("child", "likes", "ice cream")}
    assert graph.edges.weights.tolist() == [2, 1]
    assert "weight 2.\nice cream is in “The children ate" in pickle.loads(
        pickle.dumps(graph)
    ).explain(0)


def test_a_term_does_not_cross_a_sentence_or_a_hidden_word():
    corpus = Corpus.of(document("ice", "cream and ice cream"))
    graph = build("knowledge", corpus.hiding([4]), triples="ice cream,is,food\nice,is,water")
    assert mentions(graph) == {"term:ice": ["ice", "ice"]}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"threshold": 0.114}, {"heavy", "light"}),
        ({"threshold": 0.116}, {"heavy"}),
        ({"threshold": 0.345}, set()),
        ({"neighbours": 1}, {"heavy"}),
    ],
)
def test_neighbours_are_pruned_by_their_walk_score(options, kept):
    # The leaves of a star share 0.85 / 1.85 of the walk: here 0.3446 and 0.1149.
    triples = "hub,r,light,1\nhub,s,heavy,3\nhub,t,never,-1\nlone,r,nothing,0"
    graph = build("knowledge", document("hub lone"), triples=triples, **options)
    assert set(graph.nodes.labels) == {"hub", "lone"} | kept
    assert facts(graph) == {("hub", "s" if name == "heavy" else "r", name) for name in kept}
    assert f"{len(kept)} of 4" in graph.origin


def test_a_shared_neighbour_outranks_a_private_one():
    triples = "cat,is,hunter\ncat,is,pet\ndog,is,guard\ndog,is,pet"
    graph = build("knowledge", document("cat dog"), triples=triples, neighbours=1)
    assert facts(graph) == {("cat", "is", "pet"), ("dog", "is", "pet")}


def test_chinese_terms_span_words_or_lie_inside_one():
    text = replace(document("南京市 长江 大桥 很 大"), language="zh")
    triples = "南京,属于,江苏\n市长,是,官员\n长江大桥,位于,南京\n长江,是,河流\n市,是,地方"
    graph = build("knowledge", text, triples=triples)
    assert mentions(graph) == {"term:南京": ["南京"], "term:长江大桥": ["长江 大桥"]}
    assert facts(graph) == {("南京", "属于", "江苏"), ("长江大桥", "位于", "南京")}
    with pytest.raises(InputError, match="WordNet is English"):
        build("knowledge", replace(document("很/ADV"), language="zh"))


def test_wordnet_senses_follow_the_part_of_speech():
    text = document(
        "A/DET fly/NOUN can/AUX fly/VERB to/ADP China/PROPN in/ADP china/NOUN",
        "Mary/PROPN has/VERB geese/NOUN and/CCONJ polar/ADJ bears/NOUN",
        "Paris/PROPN Hilton/PROPN",
    )
    assert mentions(build("knowledge", text, words="content")) == {
        "synset:fly.n.01": ["fly"],
        "synset:fly.v.01": ["fly"],
        "synset:china.n.01": ["China"],
        "synset:china.n.02": ["china"],
        "synset:goose.n.01": ["geese"],
        "synset:ice_bear.n.01": ["polar bears"],
    }


def test_wordnet_facts_and_glosses():
    graph = build("knowledge", document("dog/NOUN"), threshold=0.05)
    assert facts(graph) == {
        ("dog", "is a", "canine"),
        ("dog", "is a", "domestic animal"),
        ("dog", "member of", "Canis"),
        ("dog", "member of", "pack"),
    }
    assert graph.nodes.notes[0].startswith("dog.n.01: a member of the genus Canis")
    everything = build("knowledge", document("dog/NOUN"), threshold=0)
    assert len(everything.nodes) == 1 + 23  # the pointers of its line in data.noun
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 2_500_000


def test_the_sample_ties_its_instruments_together():
    graph = build(
        "knowledge", annotate((APP / "sample_texts" / "orchestra.txt").read_text("utf-8"))
    )
    assert facts(graph) >= {
        ("violin", "is a", "bowed stringed instrument"),
        ("cello", "is a", "bowed stringed instrument"),
        ("trumpet", "is a", "brass"),
        ("French horn", "is a", "brass"),
        ("New York", "part of", "new_york.n.02"),
    }
    assert len(graph.nodes) < 25


def test_a_phrasal_verb_needs_its_particle():
    graph = build("knowledge", annotate("The geese took off. They live on grass."), words="content")
    assert list(mentions(graph).values()) == [["geese"], ["took off"], ["live"], ["grass"]]


@pytest.mark.parametrize("seed", range(10))
def test_unpruned_graphs_hold_every_fact_among_terms_and_neighbours(seed):
    random = np.random.default_rng(seed)
    rows = {(f"w{a}", "r", f"w{b}") for a, b in random.integers(20, size=(25, 2)) if a != b}
    words = {f"w{number}" for number in random.integers(25, size=5)}
    near = {end for a, _, b in rows if {a, b} & words for end in (a, b)}
    triples = "\n".join(map(",".join, sorted(rows)))
    graph = build("knowledge", document(" ".join(sorted(words))), triples=triples, threshold=0)
    assert set(graph.nodes.labels) == near
    assert facts(graph) == {row for row in rows if {row[0], row[2]} <= near}
