"""Builds the pyvis network for a part of a graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyvis.network import Network

from graphnlp_core.drawing import palette
from graphnlp_core.drawing.labels import BOX_MARGIN, EDGE_FONT, NODE_FONT
from graphnlp_core.graph import Indices, TextGraph

_FACE = "Helvetica, Arial, sans-serif"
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
        "font": {"size": NODE_FONT, "face": _FACE, "color": palette.INK},
        "color": {"highlight": _LIT, "hover": _LIT},
    },
    "edges": {
        "smooth": False,
        "width": 1.5,
        "selectionWidth": 1.5,
        "labelHighlightBold": False,
        "color": {"color": palette.GREY, "highlight": _LIT["border"], "hover": _LIT["border"]},
        "font": {"size": EDGE_FONT, "face": _FACE, "strokeWidth": 6},
    },
}


def node_records(
    graph: TextGraph,
    shown: Indices,
    labels: Sequence[str],
    points: NDArray[np.float64],
    colours: Sequence[str],
) -> list[dict[str, Any]]:
    """`words` holds each node's ranges of word numbers, which is what links the panels."""
    nodes = graph.nodes
    return [
        {
            "id": nodes.ids[node],
            "label": label,
            "title": _describe(graph, node),
            "x": round(x),
            "y": round(y),
            "color": {"background": palette.tint(colour), "border": colour},
            "words": nodes.span_words[nodes.spans_of(node)].tolist(),
        }
        for node, label, (x, y), colour in zip(
            shown.tolist(), labels, points.tolist(), colours, strict=True
        )
    ]


def _describe(graph: TextGraph, node: int) -> str:
    nodes, corpus = graph.nodes, graph.corpus
    label, kind, spans = (
        nodes.labels[node],
        nodes.kinds[node],
        nodes.span_words[nodes.spans_of(node)],
    )
    if kind == "type":
        return f"{label}\n{len(spans)} occurrence{'' if len(spans) == 1 else 's'}"
    if kind == "word":
        word = corpus.words[spans[0, 0]]
        facts = [word.upos, word.lemma and f"lemma: {word.lemma}", word.feats]
        return "\n".join([label[:300], *(fact[:300] for fact in facts if fact)])
    text = " ".join(corpus.text_of(range(*spans[0])).split()) if len(spans) else ""
    text = text if len(text) <= 300 else f"{text[:300]}…"
    return text if kind in ("sentence", "document") else f"{label}\n{text}"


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
