"""Plotly figures for training curves and projections."""

import html
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import plotly.graph_objects as go

from graphnlp_core.analysis.projection import Matrix, Projection
from graphnlp_core.drawing import palette
from graphnlp_core.drawing.labels import shortened, text_width

SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "triangle-down", "star")
_FONT = 14
_PLOT_PIXELS = 620, 410  # about the smallest that the plot is drawn
_MOST_LABELS_TRIED = 1000
_MOST_EXCERPTS = 20
_SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}
TRANSPARENT = {"template": {}, "paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)"}
_LAYOUT = {"margin": {"l": 10, "r": 10, "t": 36, "b": 10}, "font": {"size": _FONT}}


def literal(raw: str) -> str:
    """Escapes what Plotly would read as HTML or mathematics."""
    return html.escape(raw, quote=False).replace("$", "&#36;")


def point_labels(
    points: Matrix, labels: Sequence[str], priority: list[int], plot: tuple[int, int] = _PLOT_PIXELS
) -> tuple[list[str], list[str]]:
    """Returns each point's label and its side. A label with no room is left to the tooltip."""
    pixels = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9) * plot
    _, place, sharing = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    texts, sides = [""] * len(labels), ["top center"] * len(labels)
    centres, halves = pixels, np.full(pixels.shape, 4.0)  # markers, then labels as they are placed
    labelled = set()
    for node in priority[:_MOST_LABELS_TRIED]:
        if place[node] in labelled:
            continue
        label = shortened(labels[node], 22)
        others = sharing[place[node]] - 1
        text = f"{label} and {others} more" if others else label
        half = np.array([text_width(text, _FONT) / 2, _FONT / 2])
        for side, direction in _SIDES.items():
            centre = pixels[node] + direction * (half + 7)
            if not (np.abs(centres - centre) < halves + half).all(axis=1).any():
                texts[node], sides[node] = literal(text), side
                centres, halves = np.vstack([centres, centre]), np.vstack([halves, half])
                labelled.add(place[node])
                break
    return texts, sides


def projection_figure(
    projection: Projection,
    labels: Sequence[str],
    groups: Sequence[str],
    selected: Collection[int] = (),
) -> go.Figure:
    """Each point's `customdata` is its node's number. Colour and shape both show the group."""
    points, chosen = projection.points, set(selected)
    classes = {group: palette.word_class(group) for group in groups}
    colours = palette.colours(classes.values())
    in_order = sorted(classes, key=lambda name: (list(colours).index(classes[name]), name))
    minor = [colours[classes[group]] == palette.GREY for group in groups]
    priority = sorted(range(len(labels)), key=lambda node: (node not in chosen, minor[node]))
    if len(labels) > _MOST_EXCERPTS:  # excerpts of sentences would bury the points
        priority = [node for node in priority if node in chosen or " " not in labels[node]]
    texts, sides = point_labels(points, labels, priority)
    traces, used = [], Counter[str]()
    for rank, group in enumerate(in_order):
        nodes = [node for node, name in enumerate(groups) if name == group]
        colour = colours[classes[group]]
        marker = {
            "color": colour,
            "symbol": SYMBOLS[used[colour] % len(SYMBOLS)],
            "size": [17 if node in chosen else 8 if minor[node] else 11 for node in nodes],
            "opacity": [0.45 if chosen and node not in chosen else 0.9 for node in nodes],
            "line": {"width": 0},
        }
        used[colour] += 1
        trace = go.Scatter(
            x=points[nodes, 0].tolist(),
            y=points[nodes, 1].tolist(),
            name=literal(group),
            legendrank=rank,
            customdata=nodes,
            mode="markers+text",
            text=[texts[node] for node in nodes],
            textposition=[sides[node] for node in nodes],
            cliponaxis=False,
            hovertext=[literal(labels[node][:80]) for node in nodes],
            hoverinfo="text+name",
            marker=marker,
        )
        traces.append(trace)
    axis = {"showticklabels": False, "showgrid": False, "zeroline": False}
    # Reversed, so that grey function words lie under the others.
    return go.Figure(traces[::-1], {**_LAYOUT, **TRANSPARENT}).update_layout(
        margin={"l": 56, "b": 52},
        showlegend=True,
        dragmode="lasso",
        hovermode="closest",
        modebar={"bgcolor": "rgba(0,0,0,0)", "color": palette.GREY, "activecolor": palette.SKY},
        xaxis={**axis, "title": f"{projection.method} 1"},
        yaxis={**axis, "title": f"{projection.method} 2"},
    )
