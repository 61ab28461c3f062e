"""Picks a readable part of a graph, and says what is shown and what is hidden."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Edges, Indices, Layout, TextGraph

READABLE_WORDS = 24
READABLE_NODES = 30
MOST_NODES = 1000
_MOST_EDGES = 3000
_FREE_EDGES_PER_NODE = 3
_CHARACTERS_PER_NODE = 18


@dataclass(frozen=True)
class Part:
    """Some nodes, and edges between them: their `numbers` in the graph, and them renumbered."""

    nodes: Indices
    numbers: Indices
    edges: Edges
    counts: str


def readable_sentences(corpus: Corpus, words: int = READABLE_WORDS, first: int = 0) -> range:
    """Returns the sentences from `first` that fit in `words` words, and at least one."""
    lengths = np.cumsum([len(placed.words) for placed in corpus.sentences[first:]])
    return range(first, first + max(1, int(lengths.searchsorted(words, side="right"))))


def readable_part(
    graph: TextGraph,
    sentences: range | None = None,
    nodes: int = READABLE_NODES,
    needed_nodes: Collection[int] = (),
    needed_edges: Collection[int] = (),
    every_edge: bool = False,
) -> Part:
    """A range of `sentences` if the graph has a reading order, and else its strongest `nodes`."""
    most_edges, nodes = _MOST_EDGES, min(nodes, MOST_NODES)
    if graph.layout in (Layout.FORCE, Layout.COLUMNS):
        shown = _strongest(graph, _room_for(graph, nodes))
        name = f"the {len(shown)} strongest nodes"
        most_edges = min(_MOST_EDGES, _FREE_EDGES_PER_NODE * nodes)
    else:
        shown, name = _within(graph, sentences or readable_sentences(graph.corpus), nodes)
    if len(extra := np.setdiff1d(list(needed_nodes), shown)[:MOST_NODES]):
        shown, name = np.union1d(shown, extra).astype(np.int64), f"{name} and {len(extra)} more"
    numbers, edges = strongest_edges(
        graph, shown, len(graph.edges) if every_edge else most_edges, needed_edges
    )
    counts = f"{plural(len(graph.nodes), 'node')}, {plural(len(graph.edges), 'edge')}."
    if len(shown) < len(graph.nodes):
        counts += f" Showing {name}, with {plural(len(edges), 'edge')}."
    elif len(edges) < len(graph.edges):
        counts += f" Showing the {len(edges):,} strongest edges."
    return Part(shown, numbers, edges, counts)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def strongest_edges(
    graph: TextGraph, shown: Indices, most: int = _MOST_EDGES, needed: Collection[int] = ()
) -> tuple[Indices, Edges]:
    """As `Edges.among`, within a limit. Relations take turns, as their weights may not compare."""
    numbers, edges = graph.edges.among(shown)
    if len(edges) <= most:
        return numbers, edges
    relation = np.unique(edges.relations, return_inverse=True)[1]
    order = np.lexsort([-edges.weights, relation])
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order)) - relation[order].searchsorted(relation[order])
    rank[np.isin(numbers, list(needed))] = -1
    kept = np.sort(np.argsort(rank, kind="stable")[:most])
    return numbers[kept], edges[kept]


def _room_for(graph: TextGraph, nodes: int) -> int:
    """Of a graph that must be cut, fewer nodes are legible if they and its arrows bear phrases."""
    arrows = graph.edges.relations[graph.edges.directed]
    if len(graph.nodes) <= nodes or not len(arrows):
        return nodes
    length = sum(np.mean([len(text) for text in texts]) for texts in (graph.nodes.labels, arrows))
    return max(2, round(nodes * min(1, _CHARACTERS_PER_NODE / length)))


def _strongest(graph: TextGraph, count: int) -> Indices:
    """Kinds of node take turns, and a node that would stand alone brings its best neighbour."""
    if len(graph.nodes) <= count:
        return np.arange(len(graph.nodes))
    links = abs(graph.adjacency())
    links = links.maximum(links.T).tocsr()
    strength, kinds = links.sum(axis=1), np.array(graph.nodes.kinds)
    order, turn = np.argsort(-strength, kind="stable"), np.zeros(len(kinds))
    for kind in set(graph.nodes.kinds):
        own = order[kinds[order] == kind]
        turn[own] = np.arange(len(own))
    chosen: dict[int, None] = {}
    for node in np.lexsort([-strength, turn, strength == 0]).tolist():
        if len(chosen) >= count:
            break
        row = slice(*links.indptr[node : node + 2])
        neighbours = links.indices[row]
        if len(neighbours) and chosen.keys().isdisjoint(neighbours.tolist()):
            chosen[int(neighbours[np.lexsort([strength[neighbours], links.data[row]])[-1]])] = None
        chosen[node] = None
    return np.sort(list(chosen)[:count])


def sentence_of_nodes(graph: TextGraph, first: int = 0) -> Indices:
    """Returns the first sentence, from `first` on, that each node occurs in.

    A node with no span takes its neighbours'. One that never occurs gets the number of sentences.
    """
    nodes, edges, never = graph.nodes, graph.edges, len(graph.corpus.sentences)
    found, own = np.full(len(nodes), never), graph.corpus.sentence_of_word[nodes.span_heads]
    np.minimum.at(found, nodes.span_nodes[own >= first], own[own >= first])
    unplaced = np.bincount(nodes.span_nodes, minlength=len(nodes)) == 0
    givers, takers = np.r_[edges.sources, edges.targets], np.r_[edges.targets, edges.sources]
    givers, takers = givers[unplaced[takers]], takers[unplaced[takers]]
    while (found[givers] < found[takers]).any():
        np.minimum.at(found, takers, found[givers])
    return found


def _within(graph: TextGraph, sentences: range, nodes: int) -> tuple[Indices, str]:
    """Returns the nodes of as many of the sentences as can be drawn, and names those."""
    first, total, edges = sentences.start, len(graph.corpus.sentences), graph.edges
    sentence = sentence_of_nodes(graph, first)

    def reach(sizes: Indices | None, room: int) -> int:
        used = np.bincount(sentence, sizes, minlength=total)[first:total].cumsum()
        return first + max(1, int(used.searchsorted(room, side="right")))

    end = sentences.stop
    if graph.layout is Layout.LAYERS and (sentence[edges.sources] != sentence[edges.targets]).any():
        # A tree that spans sentences would say nothing in one or two of them.
        lengths = np.array([min(len(label), 72) + 6 for label in graph.nodes.labels])
        end = max(end, reach(lengths, _CHARACTERS_PER_NODE * nodes))
    end = min(end, reach(None, MOST_NODES))
    shown = np.flatnonzero(sentence < end)
    name = f"sentence {end}" if end == first + 1 else f"sentences {first + 1} to {end}"
    if len(shown) > MOST_NODES:
        name = f"the first {MOST_NODES:,} nodes of {name}"
    return shown[:MOST_NODES], f"{name} of {total:,}"
