"""Layouts that keep words in reading order: arcs over a line of words, and trees."""

from collections.abc import Iterable

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from graphnlp_core.drawing.labels import EDGE_FONT, text_width
from graphnlp_core.graph import Edges, Indices

Points = NDArray[np.float64]

_ROW_WIDTH = 1100
_SENTENCE_GAP = 60
_ARC_BASE, _ARC_STEP = 14, 24
_TREE_HEIGHT, _TREE_STEPS = 480, (40, 60)


def arc_heights(edges: Edges) -> Points:
    """Lifts each directed edge above every arc nested under it. Others stay flat."""
    low, high = np.sort([edges.sources, edges.targets], axis=0)
    levels = np.zeros(len(edges))
    for edge in np.argsort(high - low):
        if edges.directed[edge]:
            levels[edge] = 1 + levels[(low >= low[edge]) & (high <= high[edge])].max()
    return np.where(levels > 0, _ARC_BASE + _ARC_STEP * levels + 2 * np.minimum(high - low, 20), 0)


def arc_layout(edges: Edges, sizes: Points, sentence_of_node: Indices) -> Points:
    """Nodes are words in order. Neighbours stand far enough apart for their arc's label."""
    steps = np.r_[0, (sizes[:-1, 0] + sizes[1:, 0]) / 2 + 14]
    for source, target, relation, _, directed in edges.rows():
        if directed and abs(source - target) == 1:
            later = max(source, target)
            steps[later] = max(steps[later], text_width(relation, EDGE_FONT) + 28)
    headroom = np.zeros(len(sizes))
    np.maximum.at(headroom, edges.targets, arc_heights(edges))
    points = np.column_stack([steps.cumsum(), np.zeros(len(sizes))])
    return _flowed(points, sizes, headroom, _groups(sentence_of_node))


def tree_layout(edges: Edges, sizes: Points, sentence_of_node: Indices) -> Points:
    """Leaves lie on one line in node order, and each parent is centred over its children."""
    tree = nx.DiGraph()
    tree.add_nodes_from(range(len(sizes)))
    tree.add_edges_from((s, t) for s, t, _, _, directed in edges.rows() if directed)
    leaves = [node for node in tree if not tree.out_degree(node)]
    widths = np.maximum(sizes[leaves, 0], 36) + 6
    step = np.clip(_TREE_HEIGHT / max(1, nx.dag_longest_path_length(tree)), *_TREE_STEPS)
    points = np.zeros_like(sizes)
    points[leaves, 0] = widths.cumsum() - widths / 2
    for node in reversed(list(nx.topological_sort(tree))):
        if children := list(tree.successors(node)):
            x, y = points[children].T
            points[node] = (x.min() + x.max()) / 2, y.min() - step
    return _flowed(points, sizes, -points[:, 1], _groups(sentence_of_node))


def _groups(sentence_of_node: Indices) -> list[Indices]:
    return [np.flatnonzero(sentence_of_node == number) for number in np.unique(sentence_of_node)]


def _flowed(points: Points, sizes: Points, headroom: Points, groups: Iterable[Indices]) -> Points:
    """Sets sentences side by side like words in a paragraph, starting a new row when full."""
    rows: list[list[int]] = []
    used = 0.0
    for group in groups:
        left = (points[group, 0] - sizes[group, 0] / 2).min()
        width = (points[group, 0] + sizes[group, 0] / 2).max() - left
        if not rows or used + width > _ROW_WIDTH:
            rows.append([])
            used = 0.0
        points[group, 0] += used - left
        rows[-1].extend(group)
        used += width + _SENTENCE_GAP
    baseline = 0.0
    for row in rows:
        baseline += headroom[row].max() + _SENTENCE_GAP
        points[row, 1] += baseline
    return points
