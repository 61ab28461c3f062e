"""Layouts for graphs with no reading order, which keep labels from overlapping."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from graphnlp_core.drawing.curves import Points
from graphnlp_core.drawing.labels import EDGE_FONT
from graphnlp_core.graph import Edges, Indices

_ASPECT = 1.3
_ROOM_PER_BOX = 2.7
_GAP = 18
_MOST_LABELS = 120


def force_layout(edges: Edges, sizes: Points, label_widths: Points | None = None) -> Points:
    """Places nodes so that distances in the plane follow path lengths in the graph.

    This is stress majorisation (Gansner, Koren and North, 2004). It needs no seed, and at 300
    nodes it is several times faster than NetworkX's spring layout.
    """
    count = len(sizes)
    if count < 2:
        return np.zeros((count, 2))
    cells = edges.sources, edges.targets
    links = sparse.csr_array((np.ones(len(edges)), cells), shape=(count, count))
    hops = shortest_path(links, directed=False, unweighted=True).astype(np.float32)
    apart = np.isinf(hops)
    hops[apart] = 1 + hops[~apart].mean()
    points = _majorise(hops).astype(np.float64)

    spread = points.std(axis=0)
    labelled = np.flatnonzero([] if label_widths is None else label_widths)
    label_sizes = np.zeros((len(labelled), 2))
    if label_widths is not None:
        label_sizes += np.column_stack([label_widths[labelled], np.full(len(labelled), EDGE_FONT)])
    boxes = np.vstack([sizes, label_sizes])
    side = np.sqrt(_ROOM_PER_BOX * (boxes + _GAP).prod(axis=1).sum() / _ASPECT)
    # A thin graph is not stretched to fill the page.
    points *= side * np.array([_ASPECT, 1]) / (3.6 * np.maximum(spread, 0.4 * spread.max()))
    return _separated(_with_room_for_labels(points, boxes, edges[labelled]), sizes)


def _majorise(hops: NDArray[np.float32]) -> NDArray[np.float32]:
    random = np.random.default_rng(0)
    squares = hops**2
    centred = squares.mean(axis=0) + squares.mean(axis=1, keepdims=True) - squares - squares.mean()
    points = random.normal(size=(len(hops), 2)).astype(np.float32)
    for _ in range(12):  # classical scaling by subspace iteration gives an untangled start
        points = np.linalg.qr(centred @ points)[0]
    points = points * np.sqrt(squares.mean() * len(hops) / 4)
    points += 0.05 * random.normal(size=points.shape).astype(np.float32)

    np.fill_diagonal(squares, np.inf)
    weights = 1 / squares
    totals, pulls = weights.sum(axis=1, keepdims=True), weights * hops
    for _ in range(60):
        norms = (points**2).sum(axis=1)
        distances = np.sqrt(np.maximum(norms + norms[:, None] - 2 * points @ points.T, 1e-4))
        pushes = pulls / distances
        moved = ((weights - pushes) @ points + pushes.sum(axis=1, keepdims=True) * points) / totals
        points += 0.9 * (moved - points)  # a full step can oscillate
    points -= points.mean(axis=0)
    return points @ np.linalg.svd(points, full_matrices=False)[2].T


def _with_room_for_labels(points: Points, boxes: Points, labelled: Edges) -> Points:
    """A label is a box at its edge's middle, so pushing it moves both ends."""
    count, ends = len(points), np.column_stack([labelled.sources, labelled.targets])
    if not 0 < len(ends) <= _MOST_LABELS:
        return points
    ends = np.vstack([np.arange(count).repeat(2).reshape(-1, 2), ends])
    first, second = np.triu_indices(len(ends), 1)
    movable = (np.sort(ends[first]) != np.sort(ends[second])).any(axis=1)  # parallel edges bow
    first, second = first[movable], second[movable]
    needed = (boxes[first] + boxes[second]) / 2 + _GAP
    for step in range(120):
        centres = points[ends].mean(axis=1)
        hit, axis, push = _pushes(centres[first] - centres[second], needed)
        if not len(hit):
            break
        np.add.at(points, (ends[first[hit]].T, axis), push / 2)
        np.add.at(points, (ends[second[hit]].T, axis), -push / 2)
        points *= 1.02 if step % 10 == 9 else 1
    return points


def _pushes(offsets: Points, needed: Points) -> tuple[Indices, Indices, Points]:
    """Returns the pairs that overlap, the axis that frees each soonest, and half the way."""
    overlap = needed - np.abs(offsets)
    hit = np.flatnonzero((overlap > _GAP / 4).all(axis=1))
    axis = overlap[hit].argmin(axis=1)
    return hit, axis, np.copysign(overlap[hit, axis], offsets[hit, axis]) / 2


def _separated(points: Points, sizes: Points) -> Points:
    """Pushes overlapping boxes apart."""
    for step in range(400):
        if step % 10 == 0:  # only near pairs can collide in the next few steps
            pairs = KDTree(points / (sizes.max(axis=0) + 3 * _GAP)).query_pairs(
                1, p=np.inf, output_type="ndarray"
            )
            first, second = pairs.T
            needed = (sizes[first] + sizes[second]) / 2 + _GAP
        hit, axis, push = _pushes(points[first] - points[second], needed)
        if not len(hit) and step % 10 == 0:
            break
        np.add.at(points, (first[hit], axis), push)
        np.add.at(points, (second[hit], axis), -push)
        if step % 10 == 9 and len(hit):
            points *= 1.02
    return points


def ring_layout(sizes: Points) -> Points:
    """Places nodes clockwise round an ellipse, so that no chord passes through a third node."""
    count = len(sizes)
    angles = 2 * np.pi * np.arange(count) / count - 0.75 * np.pi
    radius = max(175.0, 0.17 * (sizes[:, 0] + _GAP).sum())
    ring = radius * np.column_stack([1.15 * np.cos(angles), np.sin(angles)])
    return _separated(ring, sizes)


def group_layout(groups: list[str], sizes: Points) -> Points:
    """Gives each group a ring of its own, so that edges between groups stand out."""
    names, group_of_node, counts = np.unique(groups, return_inverse=True, return_counts=True)
    radii = np.maximum(counts * (sizes.max() + 8) / (2 * np.pi), sizes.max())
    columns = np.ceil(np.sqrt(len(names)))
    points = np.zeros_like(sizes)
    for group, (count, radius) in enumerate(zip(counts, radii, strict=True)):
        angles = 2 * np.pi * np.arange(count) / count
        centre = (2 * radii.max() + 2 * sizes.max()) * np.array([group % columns, group // columns])
        ring = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        points[group_of_node == group] = (centre + ring) * [1.15, 1]
    return points
