"""The shapes of edges. Each is a row of four numbers: the offsets of a cubic curve's two control
points from the edge's source and from its target. A row of zeros is a straight line.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from graphnlp_core.drawing.labels import EDGE_FONT
from graphnlp_core.graph import Edges

Points = NDArray[np.float64]
Curves = NDArray[np.float64]

_ARC_BASE, _ARC_STEP = 14, 24
_BOW = 34
_STEPS = np.array([0, 0.6, -0.6, 1, -1, 1.5, -1.5, 2, -2, 3, -3, 4, -4])
LOOP = -25, -45, 25, -45


def arc_heights(edges: Edges, labelled: NDArray[np.bool_]) -> Points:
    """For arcs on one side of a line. A labelled arc clears every labelled arc nested in it."""
    low, high = np.sort([edges.sources, edges.targets], axis=0)
    levels = np.zeros(len(edges))
    for edge in np.argsort(high - low, kind="stable"):
        if labelled[edge]:
            levels[edge] = 1 + levels[(low >= low[edge]) & (high <= high[edge])].max()
    nested = _ARC_BASE + _ARC_STEP * levels + 2 * np.minimum(high - low, 20)
    return np.where(labelled, nested, 30 * (high - low).clip(min=1) ** 0.6 + 9 * _repeats(edges))


def arcs(edges: Edges, points: Points, heights: Points) -> Curves:
    """A negative height hangs under the line."""
    lean = np.maximum(-12, 26 - np.abs(heights) / 4) * edges.directed  # outer arcs leave steeper
    way = np.sign(points[edges.targets, 0] - points[edges.sources, 0])
    rise = -heights / 0.75
    return np.column_stack([way * lean, rise, np.zeros(len(edges)), rise])


def drops(edges: Edges, points: Points) -> Curves:
    """Out to the child's column and then down, so that an edge passes behind no other phrase."""
    across, down = (points[edges.targets] - points[edges.sources]).T
    return np.column_stack([across, np.full(len(edges), 15), np.zeros(len(edges)), 15 - down])


def bows(
    edges: Edges, points: Points, sizes: Points | None = None, label_widths: Points | float = 0
) -> Curves:
    """Parts parallel edges. Given the nodes' `sizes`, it also keeps clear of nodes and labels."""
    along = points[edges.targets] - points[edges.sources]
    # Measured from the lower-numbered end, so that an edge and its reverse take different sides.
    across = along[:, ::-1] * [1, -1] * np.sign(edges.targets - edges.sources)[:, None]
    across /= np.linalg.norm(across, axis=1, keepdims=True).clip(min=1e-9)
    repeats = _repeats(edges)
    turn = (repeats + 1) // 2 * (-1.0) ** repeats

    def shaped(steps: Points) -> Curves:
        push = across * (steps * _BOW)[:, None]
        return np.hstack([push + along / 3, push - along / 3]) * (steps != 0)[:, None]

    if sizes is not None and len(edges) * len(points) < 20_000:
        # A parallel edge keeps its side, and may only bow farther.
        farther = 2 * turn + np.sign(turn) * abs(_STEPS[:, None])
        tried = np.where(repeats == 0, _STEPS[:, None], farther)
        shapes = [shaped(steps) for steps in tried]
        costs = np.array([_collisions(edges, points, sizes, own) for own in shapes]) + 0.4 * abs(
            tried
        )
        middles = [along_curves(edges, points, own, np.array([0.5]))[:, 0] for own in shapes]
        widths = np.broadcast_to(label_widths, len(edges))
        choice = _clearest(costs, np.array(middles), widths, points, sizes)
        turn = tried[choice, np.arange(len(edges))]
    return shaped(turn)


def _clearest(
    costs: Points, middles: Points, widths: Points, points: Points, sizes: Points
) -> NDArray[np.int64]:
    """Picks each edge's cheapest shape, counting the nodes and labels that its label would touch.

    `costs` and `middles` are by shape, then by edge. Labels that bend least keep their place.
    """
    choice = costs.argmin(axis=0)
    for edge in np.argsort(costs.min(axis=0), kind="stable"):
        if widths[edge]:
            size = np.array([widths[edge], EDGE_FONT])
            touching = (abs(middles[:, edge, None] - points) < (sizes + size) / 2).all(axis=-1)
            choice[edge] = (costs[:, edge] + 3 * touching.sum(axis=1)).argmin()
            points = np.vstack([points, middles[choice[edge], edge]])
            sizes = np.vstack([sizes, size])
    return choice


def along_curves(edges: Edges, points: Points, curves: Curves, shares: Points) -> Points:
    """Returns points shaped (edge, share, 2), at these shares of the way along each curve."""
    start, end, t = points[edges.sources], points[edges.targets], shares[:, None]
    controls = np.stack([start, start + curves[:, :2], end + curves[:, 2:], end], axis=1)
    return np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls


def _collisions(edges: Edges, points: Points, sizes: Points, curves: Curves) -> NDArray[np.int64]:
    path = along_curves(edges, points, curves, np.linspace(0.1, 0.9, 17))
    gaps = np.abs(path[:, :, None] - points) - sizes / 2
    inside = (gaps.max(axis=-1) < 3).sum(axis=1) > 0
    for ends in (edges.sources, edges.targets):
        inside[np.arange(len(edges)), ends] = False
    return inside.sum(axis=1)


def _repeats(edges: Edges) -> NDArray[np.int64]:
    """How many earlier edges join the same two nodes."""
    seen: Counter[tuple[int, ...]] = Counter()
    repeats = np.zeros(len(edges), dtype=np.int64)
    for edge, pair in enumerate(map(tuple, np.sort([edges.sources, edges.targets], 0).T.tolist())):
        repeats[edge] = seen[pair]
        seen[pair] += 1
    return repeats
