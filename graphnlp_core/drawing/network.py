"""Builds the pyvis network for a part of a graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyvis.network import Network

from graphnlp_core.corpus import Corpus
from graphnlp_core.drawing import palette
from graphnlp_core.drawing.labels import BOX_MARGIN, EDGE_FONT, NODE_FONT, shortened
from graphnlp_core.graph import Indices, TextGraph

FACE = "Helvetica, Arial, sans-serif"
_LIT = {"background": "#FFE14D", "border": palette.VERMILION}

OPTIONS = {
    "physics": {"enabled": False, "solver": "forceAtlas2Based", "stabilization": False},
    "layout": {"improvedLayout": False, "randomSeed": 0},
    "interaction": {"hover": True, "selectable": False, "tooltipDelay": 250},
    "nodes": {
        "shape": "box",
        "margin": BOX_MARGIN,
        "borderWidth": 1.5,
        "borderWidthSelected": 4,
        "labelHighlightBold": False,
        "font": {"size": NODE_FONT, "face": FACE, "color": palette.INK},
        "color": {"highlight": _LIT, "hover": _LIT},
    },
    "edges": {
        "smooth": False,
        "width": 1.5,
        "selectionWidth": 1.5,
        "labelHighlightBold": False,
        "color": {"color": palette.GREY, "highlight": _LIT["border"], "hover": _LIT["border"]},
        "font": {"size": EDGE_FONT, "face": FACE, "strokeWidth": 6},
    },
}


def node_record(
    name: str, label: str, title: str, point: Sequence[float], colour: str, words: Sequence[Any]
) -> dict[str, Any]:
    """`words` holds the node's ranges of word numbers, which is what links the views."""
    return {
        "id": name,
        "label": label,
        "title": title,
        "x": round(point[0]),
        "y": round(point[1]),
        "color": {"background": palette.tint(colour), "border": colour},
        "words": words,
    }


def node_records(
    graph: TextGraph,
    shown: Indices,
    labels: Sequence[str],
    points: NDArray[np.float64],
    colours: Sequence[str],
    text: Corpus | None = None,
) -> list[dict[str, Any]]:
    nodes = graph.nodes
    return [
        node_record(
            nodes.ids[node],
            label,
            _describe(graph, node),
            point,
            colour,
            _word_ranges(graph, nodes.spans_of(node), text or graph.corpus),
        )
        for node, label, point, colour in zip(
            shown.tolist(), labels, points.tolist(), colours, strict=True
        )
    ]


def _word_ranges(graph: TextGraph, spans: slice, text: Corpus) -> list[list[float]]:
    """A span that starts or ends inside a word gets a fraction of its number."""
    offsets = graph.nodes.span_offsets[spans]
    words = graph.nodes.span_words[spans] if text is graph.corpus else text.words_at(offsets)
    outermost = words - np.arange(2)  # the first word and the last
    _, starts, ends = text.word_spans[outermost].transpose(2, 0, 1)
    shares = ((offsets[:, 1:] - starts) / np.maximum(ends - starts, 1)).clip(0, 1)
    exact = (outermost + shares).round(3).tolist()
    return [[int(place) if place.is_integer() else place for place in row] for row in exact]


def _describe(graph: TextGraph, node: int) -> str:
    nodes, corpus, spans = graph.nodes, graph.corpus, graph.nodes.spans_of(node)
    label, kind, offsets = nodes.labels[node], nodes.kinds[node], nodes.span_offsets[spans]
    facts: list[str | None] = [label]
    if kind == "word":
        word = corpus.words[nodes.span_heads[spans][0]]
        facts += [word.upos, word.lemma and f"lemma: {word.lemma}", word.feats]
    elif kind == "type" or len(offsets) > 1:
        facts.append(f"{len(offsets)} occurrence{'' if len(offsets) == 1 else 's'}")
    elif len(offsets):
        document, start, end = offsets[0]
        text = " ".join(corpus.documents[document].text[start : min(end, start + 900)].split())
        facts = [text] if text.startswith(label.removesuffix("…")) else [label, text]
    return "\n".join(shortened(fact, 300) for fact in [*facts, nodes.notes[node]] if fact)


def pyvis_network(nodes: list[dict[str, Any]], edges: list[dict[str, Any]]) -> Network:
    """Fills the network's lists directly: `add_edge` takes quadratic time and drops parallels."""
    network = Network(directed=True, cdn_resources="in_line")
    network.nodes, network.edges, network.options = nodes, edges, OPTIONS
    network.node_ids = [node["id"] for node in nodes]
    network.node_map = dict(zip(network.node_ids, nodes, strict=True))
    return network


def network_data(network: Network) -> dict[str, Any]:
    """Returns what vis-network needs to draw a pyvis network, as plain data."""
    return {"nodes": network.nodes, "edges": network.edges, "options": network.options}
