"""Layouts that keep words in reading order: a line of words, and trees."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from graphnlp_core.drawing.curves import Points
from graphnlp_core.graph import Edges, Indices

_ROW_WIDTH = 1100
_SENTENCE_GAP = 60
_TREE_HEIGHT, _TREE_STEPS = 480, (40, 60)
_FIRST_LANE, _LANE = 75, 48


def line_positions(edges: Edges, sizes: Points, label_widths: Points, tight: bool) -> Points:
    """Sets nodes in order. Neighbours stand far enough apart for their arc's label."""
    steps = np.r_[0, (sizes[:-1, 0] + sizes[1:, 0]) / 2 + (14 if tight else 34)]
    adjacent = (abs(edges.sources - edges.targets) == 1) & (label_widths > 0)
    later = np.maximum(edges.sources, edges.targets)
    np.maximum.at(steps, later[adjacent], label_widths[adjacent] + 28)
    return steps.cumsum()


def hang_under(
    points: Points,
    sizes: Points,
    on_line: NDArray[np.bool_],
    edges: Edges,
    covers: NDArray[np.bool_],
) -> None:
    """Moves each node that is not on the line under those that it covers, or else links to.

    Nodes that cover the same stretch take different lanes, the shorter stretch nearer the line.
    """
    linked = np.zeros_like(covers)
    linked[edges.sources, edges.targets] = linked[edges.targets, edges.sources] = True
    stretches = {}
    # Later nodes first, so that of two phrases over the same words the parent ends lower.
    for node in np.flatnonzero(~on_line)[::-1].tolist():
        above = np.flatnonzero(covers[node] if covers[node].any() else linked[node] & on_line)
        places = points[above, 0] if len(above) else points[:1, 0]
        points[node, 0] = places.mean()
        reach = places if len(above) and np.ptp(above) < len(above) else points[[node], 0]
        half = sizes[node, 0] / 2 + 6
        stretches[node] = (
            len(above) if covers[node].any() else np.inf,
            min(reach.min(), points[node, 0] - half),
            max(reach.max(), points[node, 0] + half),
        )
    placed: list[tuple[float, float, float]] = []
    for node, (_, left, right) in sorted(stretches.items(), key=lambda item: item[1][0]):
        bottoms = [bottom for a, b, bottom in placed if a < right and left < b]
        top = max(bottoms, default=_FIRST_LANE - _LANE + 15) + _LANE - 30
        points[node, 1] = top + sizes[node, 1] / 2
        placed.append((left, right, top + sizes[node, 1]))


def tree_layout(edges: Edges, sizes: Points) -> Points:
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
    return points


def flowed(
    points: Points,
    sizes: Points,
    headroom: Points,
    sentence_of_node: Indices,
    footroom: Points | float = 0,
) -> Points:
    """Sets sentences side by side like words in a paragraph, starting a new row when full."""
    rows: list[list[int]] = []
    used = 0.0
    for number in np.unique(sentence_of_node):
        group = np.flatnonzero(sentence_of_node == number)
        left = (points[group, 0] - sizes[group, 0] / 2).min()
        width = (points[group, 0] + sizes[group, 0] / 2).max() - left
        if not rows or used + width > _ROW_WIDTH:
            rows.append([])
            used = 0.0
        points[group, 0] += used - left
        rows[-1].extend(group)
        used += width + _SENTENCE_GAP
    above, below, bottom = headroom - points[:, 1], footroom + points[:, 1], 0.0
    for row in rows:
        baseline = bottom + above[row].max() + _SENTENCE_GAP
        points[row, 1] += baseline
        bottom = baseline + below[row].max()
    return points
