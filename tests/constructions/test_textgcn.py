import pickle
from dataclasses import replace
from itertools import combinations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, build, limits
from graphnlp_core.errors import InputError
from tests.helpers import document, two_dogs, weights_by_label

# Its windows of three are aba, bac, cd and de.
CORPUS = Corpus((document("a b a c"), document("c d"), document("d e")))


def corpus_of(*texts):
    return Corpus(tuple(map(document, texts)))


def words_of(graph):
    return [name.removeprefix("type:") for name in graph.nodes.ids if name.startswith("type:")]


def test_the_worked_example():
    graph = build("textgcn", CORPUS, window=3)
    assert graph.nodes.ids == tuple(
        [f"document:{number}" for number in range(3)] + [f"type:{form}" for form in "abcde"]
    )
    assert weights_by_label(graph) == pytest.approx(
        {
            ("a b a c", "a"): 2 * log(3),
            ("a b a c", "b"): log(3),
            ("a b a c", "c"): log(1.5),
            ("c d", "c"): log(1.5),
            ("c d", "d"): log(1.5),
            ("d e", "d"): log(1.5),
            ("d e", "e"): log(3),
            ("a", "b"): log(2),  # ln 3 if the repeated a counted twice
            ("d", "e"): log(2),
        }
    )
    assert graph.edges.relations.tolist() == ["tf-idf"] * 7 + ["pmi"] * 2
    assert not graph.edges.directed.any()
    assert graph.to_dict()["nodes"][5]["spans"] == [[0, 6, 7], [1, 0, 1]]


def test_edges_explain_themselves_after_pickling():
    graph = pickle.loads(pickle.dumps(build("textgcn", CORPUS, window=3)))
    assert graph.explain(0).splitlines()[1:] == [
        "The word occurs 2 times here, and is in 1 of 3 documents.",
        "2 · ln(3 / 1) = 2.197",
    ]
    assert graph.explain(8).splitlines()[:2] == [
        "d — e: pmi",
        "Together in 1 of 4 windows; d is in 2, e in 1.",
    ]


def test_one_text_is_a_corpus_of_its_sentences_or_paragraphs():
    text = document("a b a c", "c d", "d e")
    graph = build("textgcn", text, window=3)
    assert weights_by_label(graph) == weights_by_label(build("textgcn", CORPUS, window=3))
    assert "each sentence" in graph.origin
    spaced = document("a b", "c", "_ d")
    last = replace(spaced.sentences[2], words=spaced.sentences[2].words[1:])
    spaced = replace(spaced, text="a b c\n\n d", sentences=(*spaced.sentences[:2], last))
    graph = build("textgcn", spaced)
    assert graph.nodes.kinds.count("paragraph") == 2
    assert ("b", "c") in weights_by_label(graph)
    assert "each paragraph" in graph.origin


def test_windows_close_over_the_words_left_out():
    corpus = corpus_of("cats of the , rare dogs", "cats dogs", "birds birds")
    graph = build("textgcn", corpus, window=2, min_count=2, stop_words="drop")
    assert words_of(graph) == ["cats", "dogs", "birds"]
    assert weights_by_label(graph)["cats", "dogs"] == pytest.approx(log(2 * 3 / (2 * 2)))
    assert "English stop words" in graph.origin
    assert "under 2 times" in graph.origin


def test_which_words_count():
    assert words_of(build("textgcn", two_dogs())) == ["the", "dog", "saw"]
    assert words_of(build("textgcn", two_dogs(), punctuation=True)) == ["the", "dog", "saw", "."]
    assert words_of(build("textgcn", two_dogs(), words="content")) == ["dog", "saw"]


@pytest.mark.parametrize("listed", ["the\nsaw", '\ufeffThe ;\r\n\r\n"SAW",\r\n', "saw\tthe"])
def test_a_stop_list_as_people_save_it(listed):
    assert words_of(build("textgcn", two_dogs(), stop_list=listed)) == ["dog"]


def test_the_english_stop_list_is_not_used_on_another_language():
    graph = build("textgcn", replace(document("an also"), language="de"), stop_words="drop")
    assert words_of(graph) == ["an", "also"]
    assert "Stop words stay" in graph.origin


def test_a_hidden_word_is_a_type_of_its_own_whatever_the_minimum_count():
    graph = build("textgcn", CORPUS.hiding([0]), min_count=2)
    assert words_of(graph) == ["[hidden 0]", "c", "d"]


def test_empty_graphs_give_their_reasons():
    assert "No word is left" in build("textgcn", CORPUS, min_count=3).why_empty
    alone = build("textgcn", document("a b"))
    assert len(alone.edges) == 0
    assert "every TF-IDF is 0" in alone.origin


def test_too_many_edges_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_EDGES", 8)
    with pytest.raises(InputError, match="9 edges"):
        build("textgcn", CORPUS, window=3)


@given(
    st.lists(st.text("abcdef.", min_size=1, max_size=14), min_size=2, max_size=5), st.integers(2, 9)
)
def test_weights_match_the_definitions(texts, size):
    kept = [text.replace(".", "") for text in texts]
    windows = [t[at : at + size] for t in kept if t for at in range(max(1, len(t) - size + 1))]
    expected = {}
    for number, text in enumerate(kept):
        for word in text:
            weight = text.count(word) * log(len(kept) / sum(word in other for other in kept))
            expected[frozenset([f"document:{number}", f"type:{word}"])] = weight
    for a, b in {pair for window in windows for pair in combinations(set(window), 2)}:
        both = sum(a in window and b in window for window in windows)
        chance = sum(a in window for window in windows) * sum(b in window for window in windows)
        expected[frozenset([f"type:{a}", f"type:{b}"])] = log(both * len(windows) / chance)
    edges = build("textgcn", corpus_of(*map(" ".join, texts)), window=size).to_dict()["edges"]
    found = {frozenset([edge["source"], edge["target"]]): edge["weight"] for edge in edges}
    assert found == pytest.approx({pair: w for pair, w in expected.items() if w > 0})
    assert len(found) == len(edges)
