"""The coreference and discourse graphs."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from graphnlp_core import Corpus, Layer, build, limits
from graphnlp_core.document import Mention, Source, Unit
from graphnlp_core.errors import InputError
from tests.helpers import SOURCE, document


def having(layer, text, source=SOURCE, **parts):
    return replace(text, sources={**text.sources, layer: source}, **parts)


def edges(name, source, **options):
    graph = build(name, source, **options)
    labels = graph.nodes.labels
    return [(labels[s], relation, labels[t]) for s, t, relation, *_ in graph.edges.rows()]


def pairs(source, **options):
    return [(a, b) for a, _, b in edges("coreference", source, **options)]


ANN = having(
    Layer.COREFERENCE,
    document("Ann Lee fed her cat", "It bit Lee"),
    chains=(
        (Mention(0, 0, 2), Mention(0, 3, 4), Mention(1, 2, 3)),
        (Mention(0, 3, 5), Mention(1, 0, 1)),
    ),
)
RAIN = having(
    Layer.DISCOURSE,
    document("We left because it rained", "Ann stayed to read"),
    units=(
        Unit(0, 0, 2, None, "root"),
        Unit(0, 2, 5, 0, "causal"),
        Unit(1, 0, 2, 0, "adversative-contrast"),
        Unit(1, 2, 4, 2, "purpose"),
    ),
)


def test_mentions_are_linked_in_all_pairs_or_to_their_neighbours():
    neighbours = [("Ann Lee", "her"), ("her cat", "It"), ("her", "Lee")]
    assert pairs(ANN, links="neighbours") == neighbours
    assert {*pairs(ANN)} == {*neighbours, ("Ann Lee", "Lee")}
    assert not build("coreference", ANN).edges.directed.any()


def test_words_are_joined_at_first_words():
    assert pairs(ANN, nodes="words") == [
        ("Ann", "her"),
        ("Ann", "Lee"),
        ("her", "It"),
        ("her", "Lee"),
    ]
    assert "“her cat” and “It”" in build("coreference", ANN, nodes="words").explain(2)


def test_too_many_pairs_are_refused_with_a_way_out(monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_EDGES", 3)
    with pytest.raises(InputError, match=r"4 pairs.*links=neighbours"):
        build("coreference", ANN)
    assert len(pairs(ANN, links="neighbours")) == 3


@pytest.mark.parametrize("seed", range(20))
def test_word_pairs_are_those_of_a_plain_count(seed):
    generator = random.Random(seed)
    spans = [Mention(0, *span) for span in combinations(range(7), 2)]
    chains = tuple(tuple(sorted(generator.sample(spans, 4))) for _ in range(3))
    text = having(Layer.COREFERENCE, document("a b c d e f"), chains=chains)
    graph = build("coreference", Corpus((text, text)), nodes="words")
    expected = {
        (a.first + shift, b.first + shift)
        for shift in (0, 6)
        for chain in chains
        for a, b in combinations(chain, 2)
        if a.first != b.first
    }
    assert [row[:2] for row in graph.edges.rows()] == sorted(expected)


def test_units_and_sentences_hang_from_their_heads():
    assert edges("discourse", RAIN) == [
        ("We left", "causal", "because it rained"),
        ("We left", "adversative-contrast", "Ann stayed"),
        ("Ann stayed", "purpose", "to read"),
    ]
    graph = build("discourse", Corpus((RAIN, RAIN)), nodes="sentences")
    assert [row[:3] for row in graph.edges.rows()] == [
        (0, 1, "adversative-contrast"),
        (2, 3, "adversative-contrast"),
    ]
    assert "Dependent: “Ann stayed”\nThe dependent contrasts" in graph.explain(1)


def test_only_a_long_predicted_tree_is_said_to_be_in_blocks(monkeypatch):
    predicted = having(Layer.DISCOURSE, RAIN, Source("model", "a model"))
    assert "blocks" not in build("discourse", predicted).origin
    monkeypatch.setattr(limits, "DISCOURSE_UNITS", 3)
    assert "blocks of at most 3 units" in build("discourse", predicted).origin
    assert "blocks" not in build("discourse", RAIN).origin


@pytest.mark.parametrize(("name", "text"), [("coreference", ANN), ("discourse", RAIN)])
def test_a_hidden_word_is_not_quoted(name, text):
    graph = build(name, Corpus.of(text).hiding([0]))
    assert graph.nodes.labels[0].startswith("[hidden 0]")
    assert text.words[0].text not in graph.explain(0)
