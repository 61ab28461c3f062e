import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Corpus, annotate, build
from graphnlp_core.algorithms import attention
from graphnlp_core.errors import InputError
from graphnlp_core.runtime.folders import APP
from tests.helpers import document, two_dogs

NAME = "attention-dependency"
SOUP = document("the/DET/2/det soup/NOUN/4/nsubj was/AUX/4/cop cold/ADJ/0/root")
THRESHOLDS = {"add_above": 0.25, "prune_up_to": 0.125}


def given_attention(rows, **options):
    with pytest.MonkeyPatch.context() as patch:
        windows = [(range(4), np.array(rows, dtype=np.float32))]
        patch.setattr(attention, "word_attention", lambda *_: windows)
        return build(NAME, SOUP, **THRESHOLDS, **options)


def explained(graph):
    lines = (graph.explain(edge).split("\n", 1) for edge in range(len(graph.edges)))
    return dict(lines)


def test_links_are_added_and_pruned_one_direction_at_a_time():
    rows = [[0.5, 0.3, 0.25, 0], [0.2, 0.1, 0.4, 0.125], [0, 0, 0.2, 0.1], [0, 0.2, 0.1, 0.2]]
    graph = pickle.loads(pickle.dumps(given_attention(rows)))
    kept, removed = explained(graph), explained(replace(graph, edges=graph.removed))
    assert list(kept) == ["soup — the: det", "soup → cold: nsubj", "was → soup: attention"]
    assert graph.edges.marks.tolist() == ["", "", "added"]
    assert list(removed) == ["cold — was: cop", "cold → soup: nsubj"]
    assert (
        "“soup” pays 0.4000 of its attention to “was”: above 0.25" in kept["was → soup: attention"]
    )
    assert "0.1250 of its attention to “cold”: not above 0.125" in removed["cold → soup: nsubj"]
    assert "1 added and 3 pruned" in graph.origin
    looped = given_attention(rows, self_loops=True)
    assert looped.adjacency().diagonal().tolist() == [1, 0, 1, 1]
    assert (1, 1, "self", 1, False) in looped.removed.rows()


@given(st.lists(st.sampled_from([0, 0.125, 0.2, 0.25, 0.5]), min_size=16, max_size=16))
def test_the_graph_is_the_papers_matrix(values):
    rows = np.reshape(values, (4, 4))
    tree = np.array([[1, 1, 0, 0], [1, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1]])
    expected = np.where(rows > 0.25, 1, np.where(rows <= 0.125, 0, tree))
    graph = given_attention(rows, self_loops=True)
    assert (expected == graph.adjacency().toarray().T).all()
    assert ((tree > expected) == replace(graph, edges=graph.removed).adjacency().toarray().T).all()
    batch = attention.revised(torch.tensor(tree > 0)[None], torch.tensor(rows)[None], 0.25, 0.125)
    assert (batch[0].numpy() == expected).all()


def test_the_defaults_both_add_and_prune_on_the_sample():
    sample = annotate((APP / "sample_texts/restaurant.txt").read_text(encoding="utf-8"))
    graph = build(NAME, sample)
    assert "added" in graph.edges.marks
    assert len(graph.removed)


def test_the_defaults_both_add_and_prune_in_most_sentences(page_of_text):
    graph = build(NAME, page_of_text)
    added, pruned = (
        set(graph.corpus.sentence_of_word[edges.targets])
        for edges in (graph.edges[graph.edges.marks == "added"], graph.removed)
    )
    assert len(added & pruned) > len(page_of_text.sentences) / 2


def test_the_layer_and_the_aspect_reach_the_encoder():
    choices = {}, {"layer": 5}, {"aspect": "soup"}, {"aspect": " "}
    plain, deeper, paired, blank = (explained(build(NAME, SOUP, **each)) for each in choices)
    assert plain == blank != paired
    assert [text[12:] for text in plain.values()] != [text[12:] for text in deeper.values()]


def test_links_between_the_windows_of_a_long_sentence_are_kept_and_said():
    graph = build(NAME, document("dogs/NOUN/0/root" + " unbarked/ADJ/1/amod" * 120))
    edge = list(graph.edges.rows()).index((0, 120, "amod", 1, False))
    assert "different windows" in graph.explain(edge)
    assert "too long for the encoder (1)" in graph.origin


def test_a_hidden_word_is_masked():
    other = document("the/DET/2/det wine/NOUN/4/nsubj was/AUX/4/cop cold/ADJ/0/root")
    first, second = (build(NAME, Corpus.of(text).hiding([1])) for text in (SOUP, other))
    assert explained(first) == explained(second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 7}, "no layer 7: this encoder has 6"),
        ({"add_above": 0.1, "prune_up_to": 0.2}, "both added and pruned"),
        ({"aspect": "soup " * 100}, "101 word pieces"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        build(NAME, two_dogs(), **options)
