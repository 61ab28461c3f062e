"""Turns a graph-learning run into a stage that stays fixed and frames that play on it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from graphnlp_core.analysis.groups import node_labels, node_tags
from graphnlp_core.drawing import palette
from graphnlp_core.drawing.charts import TRANSPARENT, literal
from graphnlp_core.drawing.free_layouts import force_layout, group_layout, ring_layout
from graphnlp_core.drawing.labels import box_sizes, fitted, shortened
from graphnlp_core.drawing.network import network_data, node_records, pyvis_network
from graphnlp_core.drawing.panel import node_legend
from graphnlp_core.drawing.part import strongest_edges
from graphnlp_core.graph import Edges, Indices, TextGraph
from graphnlp_core.learning.frames import Checkpoint, Frame, Setup, mix

READABLE_WORDS = 40
MOST_NODES = 150
_MOST_ON_RING = 20
_MOST_TICKS = 45
_GAINED, _LOST = palette.BRIGHT_BLUE, palette.VERMILION

EDGE_STYLES: dict[str, dict[str, Any]] = {
    "starting": {"color": {"color": palette.GREY, "opacity": 0.45}, "dashes": False, "width": 1},
    "learned": {"color": {"color": palette.GREY, "opacity": 1}, "dashes": False},
    "gained": {"color": {"color": _GAINED, "opacity": 1}, "dashes": False},
    "lost": {"color": {"color": _LOST, "opacity": 0.9}, "dashes": [5, 5], "width": 1.5},
}
_EDGE_LEGEND = [
    {"label": "starting graph", "colour": palette.GREY, "mark": "thin"},
    {"label": "learned, kept", "colour": palette.GREY, "mark": "line"},
    {"label": "▲ gained", "colour": _GAINED, "mark": "line"},
    {"label": "✕ lost", "colour": _LOST, "mark": "dashes"},
]


def shown_nodes(graph: TextGraph, sentences: range) -> Indices:
    """Returns the words of `sentences`, or an even spread of a corpus's documents by label."""
    if graph.corpus.labels is not None:
        labels = np.array(node_labels(graph))
        spread = np.linspace(0, len(labels) - 1, min(len(labels), MOST_NODES)).round().astype(int)
        return np.argsort(labels, kind="stable")[spread]
    placed = graph.corpus.sentences
    return np.arange(placed[sentences[0]].words[0], placed[sentences[-1]].words.stop)[:MOST_NODES]


def stage(setup: Setup, shown: Indices) -> dict[str, Any]:
    """Returns the network at fixed positions, and the heat map on a fixed colour scale."""
    graph = setup.graph
    labelled = graph.corpus.labels is not None
    groups = node_labels(graph) if labelled else [palette.word_class(t) for t in node_tags(graph)]
    groups = [groups[node] for node in shown]
    colours = palette.colours(groups)
    names = [graph.nodes.labels[node] for node in shown]
    labels = [str(node + 1) for node in shown] if labelled else [fitted(name) for name in names]
    sizes = box_sizes(labels)
    if labelled:
        points = group_layout(groups, sizes)
    elif len(shown) <= _MOST_ON_RING:
        points = ring_layout(sizes)
    else:  # neighbours in the text stay close too, since many learned edges join them
        chain = Edges.of(range(len(shown) - 1), range(1, len(shown)), "", directed=False)
        points = force_layout(strongest_edges(graph, shown)[1] + chain, sizes)
    nodes = node_records(graph, shown, labels, points, [colours[group] for group in groups])
    unlearned = mix(setup.start, sparse.csr_array(setup.start.shape), setup.start_share)
    return {
        "network": network_data(pyvis_network(nodes, [])),
        "legend": [*node_legend(colours), *_EDGE_LEGEND],
        "styles": EDGE_STYLES,
        "names": [literal(name[:48]) for name in names],
        "figure": _heat_map(groups if labelled else names, labelled, setup).to_plotly_json(),
        "base": _cells(unlearned, unlearned, shown),
    }


def checkpoint_frames(setup: Setup, checkpoint: Checkpoint, shown: Indices) -> dict[str, Any]:
    """Returns each pass as the cells in which the GCN's matrix differs from the stage's `base`."""
    in_use = setup.start_share < 1
    passes = [
        {**_cells(setup.mixed(frame), frame.blend * in_use, shown), "caption": _caption(frame)}
        for frame in checkpoint.frames
    ]
    return {"epoch": checkpoint.epoch, "passes": passes}


def _caption(frame: Frame) -> str:
    change = "" if frame.change is None else f" and the change is {frame.change:.3f}"
    return f"ε = {frame.epsilon:.2f}{change}"


def _cells(values: sparse.csr_array, where: sparse.csr_array, shown: Indices) -> dict[str, Any]:
    """Cells are numbered row by row over the shown nodes."""
    cells = np.flatnonzero(where[shown][:, shown].toarray())
    weights = values[shown][:, shown].toarray().ravel()[cells].astype(np.float64)
    return {"cells": cells.tolist(), "weights": weights.round(4).tolist()}


def _heat_map(names: list[str], by_class: bool, setup: Setup) -> go.Figure:
    count = len(names)
    if by_class:
        classes = list(dict.fromkeys(names))
        ticks = [names.index(name) + (names.count(name) - 1) / 2 for name in classes]
        names = classes
    else:
        step = -(-count // _MOST_TICKS)
        ticks, names = list(range(0, count, step)), names[::step]
    axis = {
        "tickvals": ticks,
        "ticktext": [literal(shortened(name, 14)) for name in names],
        "tickfont": {"size": 14 if len(ticks) <= 24 else 11},
        "showgrid": False,
        "zeroline": False,
        "constrain": "domain",
        "automargin": True,
    }
    # A learned neighbour weighs about 1 / (degree + 1); heavier cells take the last colour.
    top = round(min(1.0, 1.5 / (setup.degree + 1)), 2)
    marks = [
        go.Scatter(
            mode="markers",
            marker={
                "symbol": symbol,
                "color": colour,
                "size": max(3.0, min(13.0, 260 / count)),
                "line": {"color": "white", "width": 1 if count <= _MOST_TICKS else 0},
            },
            hoverinfo="skip",
        )
        for symbol, colour in (("triangle-up", _GAINED), ("x", _LOST))
    ]
    cells = go.Heatmap(
        zmin=0,
        zmax=top,
        colorscale=[[0, "#FFFFFF"], [0.15, "#D5D8DE"], [1, "#23272F"]],
        colorbar={
            "thickness": 12,
            "tickvals": [0, top / 2, top],
            "ticktext": ["0", "", f"≥ {top}"],
        },
        hovertemplate="%{text}: %{z:.3f}<extra></extra>",
    )
    return go.Figure(
        [cells, *marks],
        {
            **TRANSPARENT,
            "showlegend": False,
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "xaxis": {
                **axis,
                "title": {"text": "sender"},
                "range": [-0.5, count - 0.5],
                "tickangle": 0 if by_class else -60,
            },
            "yaxis": {
                **axis,
                "title": {"text": "receiver"},
                "range": [count - 0.5, -0.5],
                "scaleanchor": "x",
            },
        },
    )
