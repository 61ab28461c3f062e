"""Layouts in rows or columns: top down along directed edges, and two kinds of node side by side."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from graphnlp_core.drawing.curves import Points
from graphnlp_core.graph import Edges

_GAP, _ROW_GAP, _LABELLED_ROW_GAP = 16, 30, 66
_COLUMN_GAP = 260


def layered_layout(edges: Edges, sizes: Points, label_widths: Points, order: Points) -> Points:
    """Each node is a row below all its parents, and centred over the children that it owns.

    A node with several parents belongs to the lowest. Siblings go from left to right by `order`.
    """
    depths, owners = _rows(edges[edges.directed], len(sizes))
    children: dict[int, list[int]] = {node: [] for node in range(-1, len(sizes))}
    for node in np.argsort(order, kind="stable").tolist():
        children[owners[node]].append(node)
    widths = sizes[:, 0] + _GAP
    # Labels sit half-way down, where siblings' edges are half as far apart as the siblings.
    crowded = np.array([len(children[owner]) > 1 for owner in owners], dtype=bool)
    np.maximum.at(widths, edges.targets, label_widths * np.where(crowded[edges.targets], 2.2, 1))

    # From the bottom up, each subtree is pushed against its left sibling's outline.
    offsets = np.zeros(len(sizes))
    outlines: dict[int, dict[int, tuple[float, float]]] = {}
    for node in [*np.argsort(-depths, kind="stable").tolist(), -1]:
        outline: dict[int, tuple[float, float]] = {}
        for child in children[node]:
            own = outlines.pop(child)
            needed = [outline[row][1] - own[row][0] for row in own.keys() & outline.keys()]
            offsets[child] = shift = max(needed, default=0)
            for row, (left, right) in own.items():
                outline[row] = outline.get(row, (left + shift,))[0], right + shift
        if node >= 0:
            middle = offsets[children[node][-1]] / 2 if children[node] else 0
            offsets[children[node]] -= middle
            outlines[node] = {row: (a - middle, b - middle) for row, (a, b) in outline.items()}
            outlines[node][depths[node]] = -widths[node] / 2, widths[node] / 2
    for node in np.argsort(depths, kind="stable"):
        offsets[node] += offsets[owners[node]] if owners[node] >= 0 else 0

    heights = np.zeros(depths.max(initial=0) + 1)
    np.maximum.at(heights, depths, sizes[:, 1])
    gap = _LABELLED_ROW_GAP if label_widths.any() else _ROW_GAP
    return np.column_stack([offsets, ((heights + gap).cumsum() - heights / 2)[depths]])


def _rows(edges: Edges, count: int) -> tuple[NDArray[np.int64], list[int]]:
    """Returns each node's row, and its lowest parent or -1. Cycles are cut where they close."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True))
    order = list(nx.dfs_postorder_nodes(graph))[::-1]
    rank = {node: place for place, node in enumerate(order)}
    depths, owners = np.zeros(count, dtype=np.int64), [-1] * count
    for node in order:
        if earlier := [parent for parent in graph.predecessors(node) if rank[parent] < rank[node]]:
            owners[node] = max(earlier, key=depths.__getitem__)
            depths[node] = depths[owners[node]] + 1
    # A root whose children all belong to others comes down to them, which shortens its edges.
    for root in {node for node in order if owners[node] < 0} - set(owners):
        depths[root] = max(0, min(depths[list(graph.successors(root))], default=1) - 1)
    return depths, owners


def column_layout(edges: Edges, sizes: Points, on_left: NDArray[np.bool_]) -> Points:
    """Left nodes are sorted by their strongest neighbour, so that few edges cross."""
    strongest = np.full(len(sizes), len(sizes))
    both = edges + edges.flipped()
    rising = np.argsort(both.weights, kind="stable")
    strongest[both.sources[rising]] = both.targets[rising]
    left = np.flatnonzero(on_left)
    columns = [left[np.argsort(strongest[left], kind="stable")], np.flatnonzero(~on_left)]
    tallest = max((sizes[column, 1] + 8).sum() for column in columns)
    points = np.zeros_like(sizes)
    for side, column in zip((-1, 1), columns, strict=True):
        steps = sizes[column, 1] + (tallest - sizes[column, 1].sum()) / max(1, len(column))
        points[column, 0] = side * (_COLUMN_GAP + sizes[column, 0]) / 2
        points[column, 1] = steps.cumsum() - steps / 2
    return points
