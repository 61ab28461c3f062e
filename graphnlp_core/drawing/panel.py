"""Picks a readable part of a graph, lays it out, and says what is shown and what is hidden."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pyvis.network import Network

from graphnlp_core.analysis.groups import node_tags
from graphnlp_core.corpus import Corpus
from graphnlp_core.drawing import palette
from graphnlp_core.drawing.free_layouts import force_layout
from graphnlp_core.drawing.labels import box_sizes, fitted
from graphnlp_core.drawing.network import node_records, pyvis_network
from graphnlp_core.drawing.reading_layouts import arc_heights, arc_layout, tree_layout
from graphnlp_core.graph import Edges, Indices, Layout, TextGraph

READABLE_WORDS = 24
READABLE_NODES = 30
MOST_NODES = 1000
_MOST_EDGES = 3000
_CURVE = {"enabled": True, "type": "cubicBezier"}
_ARROW = {"to": {"enabled": True, "scaleFactor": 0.55}}


@dataclass(frozen=True)
class Panel:
    """A drawn part of a graph. A legend entry has a `label`, a `colour` and a `mark`."""

    network: Network
    legend: list[dict[str, str]]
    counts: str
    in_reading_order: bool


def readable_sentences(corpus: Corpus, words: int = READABLE_WORDS, first: int = 0) -> range:
    """Returns the sentences from `first` that fit in `words` words, and at least one."""
    lengths = np.cumsum([len(placed.words) for placed in corpus.sentences[first:]])
    return range(first, first + max(1, int(lengths.searchsorted(words, side="right"))))


def draw(graph: TextGraph, sentences: range | None = None, nodes: int = READABLE_NODES) -> Panel:
    """Draws a range of `sentences` if the graph has a reading order, else its strongest `nodes`."""
    if graph.layout is Layout.FORCE:
        shown = _strongest(graph, nodes)
        part = f"the {len(shown)} strongest nodes"
    else:
        shown, part = _within(graph, sentences or readable_sentences(graph.corpus))
    numbers, edges = edges_among(graph, shown)
    labels = [fitted(graph.nodes.labels[node]) for node in shown]
    sizes = box_sizes(labels)
    if graph.layout is Layout.FORCE:
        points = force_layout(edges, sizes)
    else:
        layout = arc_layout if graph.layout is Layout.ARCS else tree_layout
        points = layout(edges, sizes, sentence_of_nodes(graph)[shown])

    tags = node_tags(graph)
    groups = [palette.word_class(tags[node]) for node in shown]
    colours = palette.colours(groups)
    records = node_records(graph, shown, labels, points, [colours[group] for group in groups])
    counts = f"{_plural(len(graph.nodes), 'node')}, {_plural(len(graph.edges), 'edge')}."
    if len(shown) < len(graph.nodes) or len(edges) < len(graph.edges):
        counts += f" Showing {part}, with {_plural(len(edges), 'edge')}."
    return Panel(
        network=pyvis_network(records, _edge_records(graph, numbers, edges)),
        legend=[*node_legend(colours), *_edge_legend(graph.layout, edges)],
        counts=counts,
        in_reading_order=graph.layout is not Layout.FORCE,
    )


def node_legend(colours: dict[str, str]) -> list[dict[str, str]]:
    return [
        {"label": name, "colour": colour, "fill": palette.tint(colour), "mark": "box"}
        for name, colour in colours.items()
    ]


def sentence_of_nodes(graph: TextGraph) -> Indices:
    """Returns the sentence in which each node first occurs."""
    nodes = graph.nodes
    first_spans = nodes.span_nodes.searchsorted(np.arange(len(nodes)))
    return graph.corpus.sentence_of_word[nodes.span_heads[first_spans]]


def edges_among(graph: TextGraph, shown: Indices) -> tuple[Indices, Edges]:
    """Returns the strongest edges between shown nodes: their numbers, and them renumbered."""
    position = np.full(len(graph.nodes), -1)
    position[shown] = np.arange(len(shown))
    edges = graph.edges
    numbers = np.flatnonzero((position[edges.sources] >= 0) & (position[edges.targets] >= 0))
    numbers = np.sort(numbers[np.argsort(-edges.weights[numbers], kind="stable")[:_MOST_EDGES]])
    kept = edges[numbers]
    return numbers, replace(kept, sources=position[kept.sources], targets=position[kept.targets])


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _strongest(graph: TextGraph, count: int) -> Indices:
    strength = abs(graph.adjacency()).sum(axis=1)
    return np.sort(np.argsort(-strength, kind="stable")[: min(count, MOST_NODES)])


def _within(graph: TextGraph, sentences: range) -> tuple[Indices, str]:
    """Returns the nodes of as many of the sentences as can be drawn, and names those."""
    sentence_of_node, total = sentence_of_nodes(graph), len(graph.corpus.sentences)
    sizes = np.bincount(sentence_of_node, minlength=total)[sentences.start : sentences.stop]
    first = sentences.start
    end = first + max(1, int(sizes.cumsum().searchsorted(MOST_NODES, side="right")))
    part = f"sentence {end}" if end == first + 1 else f"sentences {first + 1} to {end}"
    shown = np.flatnonzero((sentence_of_node >= first) & (sentence_of_node < end))
    return shown, f"{part} of {total:,}"


def _edge_records(graph: TextGraph, numbers: Indices, local: Edges) -> list[dict[str, Any]]:
    ids, edges = graph.nodes.ids, graph.edges[numbers]
    heights = arc_heights(local) if graph.layout is Layout.ARCS else np.zeros(len(edges))
    low, high = edges.weights.min(initial=np.inf), edges.weights.max(initial=-np.inf)
    records = []
    for number, height, row in zip(numbers.tolist(), heights.tolist(), edges.rows(), strict=True):
        source, target, relation, weight, directed = row
        record = {"id": number, "from": ids[source], "to": ids[target]}
        record["title"] = graph.explain(number)
        if directed:
            record["arrows"] = _ARROW
        if height:
            record |= {"label": relation, "lift": height, "smooth": _CURVE}
        elif graph.layout is not Layout.FORCE and not directed:
            record |= {"dashes": [4, 4], "lift": -30, "smooth": _CURVE}
        elif graph.layout is Layout.TREE:
            # Out to the child's column and then down, so that it passes behind no other phrase.
            record |= {"drop": True, "smooth": _CURVE}
        if high > low:
            record["width"] = round(1 + 3.5 * float((weight - low) / (high - low)), 1)
        records.append(record)
    return records


def _edge_legend(layout: Layout, edges: Edges) -> list[dict[str, str]]:
    entries = []
    if edges.directed.any():
        entries.append(("head → dependent" if layout is Layout.ARCS else "parent → child", "line"))
    if not edges.directed.all():
        if layout is Layout.FORCE:
            low, high = edges.weights.min(), edges.weights.max()
            weights = f"{low:.3g} (thin) to {high:.3g} (thick)" if high > low else f"{low:.3g}"
            entries.append((f"{', '.join(sorted(set(edges.relations)))}: {weights}", "line"))
        else:
            entries.append(("word order", "dashes"))
    return [{"label": label, "colour": palette.GREY, "mark": mark} for label, mark in entries]
