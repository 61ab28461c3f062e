import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from graphnlp_core import Corpus, build
from graphnlp_core.analysis.communities import cluster_nodes
from graphnlp_core.analysis.label_spread import propagate_labels
from graphnlp_core.analysis.textrank import key_sentences, keywords
from graphnlp_core.analysis.walks import rank_nodes, relatedness
from graphnlp_core.constructions.parts import sentence_nodes
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Edges, Nodes, TextGraph
from tests.helpers import document, graph_of, random_graph

METHODS = ["spectral", "random-walk", "minimum-cut"]


def linked(size, pairs):
    return graph_of(
        size, [(a, b, "r", weight[0] if weight else 1, False) for a, b, *weight in pairs]
    )


def reference(graph, directed=False):
    result = nx.DiGraph() if directed else nx.Graph()
    result.add_nodes_from(range(len(graph.nodes)))
    for source, target, _, weight, arrow in graph.edges.rows():
        for ends in [(source, target), (target, source)][: 1 + (directed and not arrow)]:
            if weight > 0 and source != target:
                earlier = result.get_edge_data(*ends, {"weight": 0})["weight"]
                result.add_edge(*ends, weight=earlier + weight)
    return result


def cliques(*sizes):
    firsts = [0, *itertools.accumulate(sizes)]
    groups = itertools.starmap(range, itertools.pairwise(firsts))
    return [pair for group in groups for pair in itertools.combinations(group, 2)]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("start", [[], [0, 3]])
@pytest.mark.parametrize("seed", range(4))
def test_pagerank_agrees_with_networkx(seed, start, directed):
    graph = random_graph(seed, 12, 18)
    expected = nx.pagerank(
        reference(graph, directed), 0.85, dict.fromkeys(start, 1) or None, 1000, 1e-13
    )
    ranking = rank_nodes(graph, start, directed=directed)
    assert ranking.scores == pytest.approx([expected[node] for node in range(12)], abs=1e-9)
    assert (np.diff(ranking.scores[ranking.order]) < 1e-11).all()


def test_a_negative_edge_does_not_cancel_its_parallel():
    ranking = rank_nodes(linked(3, [(0, 1, 2), (0, 1, -2), (1, 2, 0)]), [0], damping=0.5)
    assert ranking.scores == pytest.approx([2 / 3, 1 / 3, 0])
    assert "2 here" in ranking.note


def test_relatedness_is_the_cosine_of_two_walks():
    graph = linked(4, [(0, 1), (2, 3)])
    assert relatedness(graph, [0], [1], damping=0.5).cosine == pytest.approx(4 / 5)
    assert relatedness(graph, [0, 2], [2, 0]).cosine == pytest.approx(1)
    apart = relatedness(graph, [0], [3])
    assert apart.cosine == 0
    assert "No path" in apart.note


def test_relatedness_reaches_types_through_their_occurrences():
    graph = build("cooccurrence", document("cats purr", "dogs bark", "cats purr", "!"))
    assert relatedness(graph, [0, 1], [4, 5]).cosine == pytest.approx(1)
    with pytest.raises(InputError, match="second text"):
        relatedness(graph, [0], [6])


def test_adjacent_keywords_join_inside_a_sentence():
    text = document("the/DET red/ADJ fox/NOUN ate/VERB hens/NOUN", "Red/ADJ fox/NOUN ran/VERB")
    graph = build("cooccurrence", text)
    given = {"the": 0.3, "red": 0.1, "fox": 0.2, "ate": 0.2, "hens": 0.16, "ran": 0.04}
    scores = np.array([given[label] for label in graph.nodes.labels])
    assert keywords(graph, scores) == [
        ("red fox", pytest.approx(0.3), (range(1, 3), range(5, 7))),
        ("hens", pytest.approx(0.16), (range(4, 5),)),
    ]
    assert [keyword.text for keyword in keywords(graph, scores, 1)] == ["fox"]
    assert key_sentences(graph, scores) == [
        ("the red fox ate hens", pytest.approx(0.46 / 5**0.5), 0),
        ("Red fox ran", pytest.approx(0.3 / 4**0.5), 1),
    ]


def test_sentence_nodes_keep_their_own_rank():
    corpus = Corpus.of(document("the long one about owls", "the hub", "the end"))
    nodes = Nodes.of(corpus, sentence_nodes(corpus))
    graph = TextGraph(corpus=corpus, nodes=nodes, edges=Edges.of([0, 2], 1, "r", directed=False))
    scores = rank_nodes(graph).scores
    assert key_sentences(graph, scores, 1) == [("the hub", scores[1], 1)]
    assert keywords(graph, scores, 1)[0].text == "hub"


@pytest.mark.parametrize("method", METHODS)
def test_clusters_are_the_loosely_tied_cliques(method):
    graph = linked(16, [*cliques(6, 5, 4), (0, 6, 0.5), (7, 11, 0.25)])
    result = cluster_nodes(graph, 3, method)
    assert result.clusters.tolist() == [0] * 6 + [1] * 5 + [2] * 4 + [-1]
    assert result.cut_weight == 0.75


@pytest.mark.parametrize("method", METHODS)
def test_the_piece_with_the_weak_link_is_the_one_split(method):
    result = cluster_nodes(linked(17, [*cliques(9, 4, 4), (9, 13, 0.1)]), 3, method)
    assert result.clusters.tolist() == [0] * 9 + [1] * 4 + [2] * 4


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(8))
def test_cut_weight_and_modularity_agree_with_networkx(method, seed):
    graph = random_graph(seed, 14, 12 + 4 * seed)
    result = cluster_nodes(graph, 4, method, seed=seed)
    network, clusters = reference(graph), result.clusters
    groups = [np.flatnonzero(clusters == number).tolist() for number in set(clusters)]
    assert set(clusters) - {-1} == {0, 1, 2, 3}
    assert result.modularity == pytest.approx(nx.community.modularity(network, groups))
    cuts = [nx.cut_size(network, group, weight="weight") for group in groups]
    assert result.cut_weight == pytest.approx(sum(cuts) / 2)
    assert (cluster_nodes(graph, 4, method, seed=seed).clusters == clusters).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_minimum_cut_in_two_is_the_lightest_of_all(seed):
    weights = np.random.default_rng(seed).random(21) ** 4
    graph = linked(7, [(*pair, weight) for pair, weight in zip(cliques(7), weights, strict=True)])
    sides = (side for size in (1, 2, 3) for side in itertools.combinations(range(7), size))
    lightest = min(nx.cut_size(reference(graph), side, weight="weight") for side in sides)
    assert cluster_nodes(graph, 2, "minimum-cut").cut_weight == pytest.approx(lightest)


@pytest.mark.parametrize(("method", "size"), [("random-walk", 10), ("spectral", 3000)])
def test_a_chain_is_cut_once(method, size):
    assert cluster_nodes(linked(size, itertools.pairwise(range(size))), 2, method).cut_weight == 1


def test_large_graphs_are_clustered_or_refused():
    random = np.random.default_rng(0)
    sources = random.integers(3000, size=60_000)
    targets = sources // 1000 * 1000 + random.integers(1000, size=len(sources))
    targets[:300] = random.integers(3000, size=300)
    graph = replace(graph_of(3000, []), edges=Edges.of(sources, targets, "r", directed=False))
    for method in METHODS[:2]:
        blocks = cluster_nodes(graph, 3, method, steps=8).clusters.reshape(3, 1000)
        assert sorted(map(tuple, map(set, blocks))) == [(0,), (1,), (2,)]
    with pytest.raises(InputError, match="too long"):
        cluster_nodes(graph, 3, "minimum-cut")


def test_labels_spread_one_hop_a_round_by_weight():
    graph = linked(7, [(0, 2, 1), (1, 2, 3), (0, 3), (2, 3, 9), (2, 4), (5, 6)])
    result = propagate_labels(graph, {0: "a", 1: "b"})
    assert [result.after(step)[:5] for step in range(result.last_round + 1)] == [
        ["a", "b", None, None, None],
        ["a", "b", "b", "a", None],
        ["a", "b", "b", "a", "b"],
    ]
    assert result.labels[5:] == (None, None)
    assert result.shares.tolist() == [1, 1, 0.75, 1, 1, 0, 0]


def test_labels_follow_arrows_if_asked_and_ties_follow_the_seed():
    graph = graph_of(3, [(0, 1, "r", 1, True), (1, 2, "r", 1, True)])
    assert propagate_labels(graph, {1: "a"}, directed=True).labels == (None, "a", "a")

    def winners(given):
        return [propagate_labels(graph, given, seed=seed).labels[1] for seed in range(12)]

    assert winners({0: "a", 2: "b"}) == winners({2: "b", 0: "a"})
    assert set(winners({0: "a", 2: "b"})) == {"a", "b"}


@pytest.mark.parametrize("size", [0, 1, 3])
def test_graphs_without_edges(size):
    graph = graph_of(size, []) if size else build("cooccurrence", document("!"))
    scores = rank_nodes(graph).scores
    assert scores * size == pytest.approx([1] * size)
    assert len(keywords(graph, scores)) == len(key_sentences(graph, scores)) == min(size, 1)
    for method in METHODS:
        result = cluster_nodes(graph, 2, method)
        assert (result.clusters.tolist(), *result[1:4]) == ([-1] * size, 0, 0, 0)
    if size:
        assert propagate_labels(graph, {0: "a"}).labels == ("a", None, None)[:size]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: rank_nodes(graph, [2]), "no node 2"),
        (lambda graph: rank_nodes(graph, damping=1), "damping"),
        (lambda graph: cluster_nodes(graph, 0), "clusters is 0"),
        (lambda graph: cluster_nodes(graph, 2, "best"), "no method"),
        (lambda graph: propagate_labels(graph, {}), "at least one"),
        (lambda graph: propagate_labels(graph, {-1: "a"}), "no node -1"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call(linked(2, [(0, 1)]))
