"""Plotly figures for training curves and projections. Plotly reads HTML, so text is escaped."""

import html
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from graphnlp_core.analysis.projection import Projection
from graphnlp_core.drawing import palette

if TYPE_CHECKING:
    from graphnlp_core.learning.frames import Checkpoint

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")
_LABEL_GRID = 16, 26  # at most one label in each cell, so that labels stay legible
_LAYOUT = {"margin": {"l": 10, "r": 10, "t": 10, "b": 10}, "font": {"size": 14}}


def _text(raw: str) -> str:
    return html.escape(raw, quote=False).replace("$", "&#36;")


def loss_curves(checkpoints: Sequence["Checkpoint"], epochs: int) -> go.Figure:
    done = [checkpoint.epoch for checkpoint in checkpoints]
    curves = {
        "training": ([c.training_loss for c in checkpoints], palette.SKY, "solid"),
        "held out": ([c.held_out_loss for c in checkpoints], palette.ORANGE, "dash"),
    }
    figure = go.Figure(
        [
            go.Scatter(x=done, y=losses, name=name, line={"color": colour, "dash": dash})
            for name, (losses, colour, dash) in curves.items()
            if None not in losses
        ],
        _LAYOUT,
    )
    return figure.update_layout(
        showlegend=True,
        height=240,
        xaxis={"title": "epoch", "range": [0, epochs]},
        yaxis_title="loss",
    )


def _point_labels(
    points: np.ndarray, labels: Sequence[str], selected: Collection[int]
) -> list[str]:
    """Labels selected nodes first, then others where there is room; a shared point says so."""
    cells = np.floor(
        (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9) * _LABEL_GRID
    )
    _, place, sharing = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    texts, taken = [""] * len(labels), set()
    for node in [*selected, *range(len(labels))]:
        column, row = cells[node]
        if taken.isdisjoint((column + step, row) for step in (-1, 0, 1)):
            taken.add((column, row))
            label = labels[node] if len(labels[node]) <= 22 else f"{labels[node][:21]}…"
            others = sharing[place[node]] - 1
            texts[node] = _text(f"{label} and {others} more" if others else label)
    return texts


def projection_figure(
    projection: Projection,
    labels: Sequence[str],
    groups: Sequence[str],
    selected: Collection[int] = (),
) -> go.Figure:
    """Each point's `customdata` is its node's number. Colour and shape both show the group."""
    points = projection.points
    texts = _point_labels(points, labels, selected)
    classes = {group: palette.word_class(group) for group in groups}
    colours = palette.colours(classes.values())
    figure, used = go.Figure(layout=_LAYOUT), []
    for group in sorted(classes, key=lambda name: (list(colours).index(classes[name]), name)):
        nodes = [node for node, name in enumerate(groups) if name == group]
        colour = colours[classes[group]]
        figure.add_scatter(
            x=points[nodes, 0].tolist(),
            y=points[nodes, 1].tolist(),
            name=_text(group),
            customdata=nodes,
            mode="markers+text",
            text=[texts[node] for node in nodes],
            textposition="top center",
            cliponaxis=False,
            hovertext=[_text(labels[node][:80]) for node in nodes],
            hoverinfo="text+name",
            marker={
                "color": colour,
                "symbol": _SYMBOLS[used.count(colour) % len(_SYMBOLS)]
                + ("-open" if used.count(colour) >= len(_SYMBOLS) else ""),
                "size": [18 if node in selected else 11 for node in nodes],
            },
            unselected={"marker": {"opacity": 0.45}},
        )
        used.append(colour)
    axis = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return figure.update_layout(
        height=560,
        showlegend=True,
        dragmode="lasso",
        xaxis={**axis, "title": f"{projection.method} 1"},
        yaxis={**axis, "title": f"{projection.method} 2"},
    )
