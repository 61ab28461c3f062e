"""The pairing of two graphs' nodes that needs the fewest edits, when every edit costs 1.

The search maximises the saving over deleting one graph and inserting the other: pairing two nodes
or two edges saves 1, and 1 more if they are alike.
"""

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp

from graphnlp_core.graph import Indices

Dense = NDArray[np.float32]
Links = dict[tuple[int, int], Sequence[Hashable]]

_RESTARTS = 40
_STEPS = 30
_PROOF_VARIABLES = 12_000  # on larger programmes the solver overruns its time limit
_PROOF_SHARE, _PROOF_MARGIN = 0.9, 0.15  # the solver is slow to notice its limit


class Shape(NamedTuple):
    """Node labels, and the labels of the edges between two nodes as the first of them sees them.

    `links` has an entry for both orders of a linked pair, and one for a node with loops.
    """

    labels: Sequence[Hashable]
    links: Links


class Pairing(NamedTuple):
    """Rows of (node of the first, node of the second); their saving; the most that any can save."""

    pairs: Indices
    saving: int
    ceiling: int


class _Problem:
    """The savings of pairing any two nodes, and any two arcs (linked pairs, in one order)."""

    def __init__(self, *shapes: Shape) -> None:
        arcs = [[ends for ends in shape.links if ends[0] != ends[1]] for shape in shapes]
        own, along, around = [], [], []
        for (labels, links), listed in zip(shapes, arcs, strict=True):
            loops = [_items(links.get((node, node), ())) for node in range(len(labels))]
            own.append([["node", (label,), *loops[node]] for node, label in enumerate(labels)])
            along.append([_items(links[ends]) for ends in listed])
            stars: list[list[Hashable]] = [[] for _ in labels]
            for (node, _), items in zip(listed, along[-1], strict=True):
                stars[node] += items
            around.append(stars)
        self.nodes, self.arcs = _in_common(*own), _in_common(*along)
        # Each edge is met from both its ends. No pairing can do better than all its stars do.
        self.hopes: Dense = (self.nodes + _in_common(*around) / 2).astype(np.float32)
        self.ends = [np.array(listed, dtype=np.int64).reshape(-1, 2).T for listed in arcs]
        self._leaving = [
            sparse.eye_array(size, format="csc", dtype=np.float32)[:, starts].tocsr()
            for size, (starts, _) in zip(self.nodes.shape, self.ends, strict=True)
        ]

    def pull(self, paired: Dense) -> Dense:
        """Returns what each pair of nodes would save in edges, given how the rest are paired."""
        (_, first), (_, second) = self.ends
        met = self.arcs * paired[:, second][first]
        return self._leaving[0] @ met @ self._leaving[1].T

    def saving(self, paired: Dense, pull: Dense) -> int:
        return round(float((paired * (self.nodes + pull / 2)).sum()))


def best_pairing(first: Shape, second: Shape, deadline: float, seed: int = 0) -> Pairing:
    """Searches until the best pairing is proven, or `time.monotonic()` nears the deadline.

    An assignment of nodes by their own edges gives a first pairing and a ceiling (Riesen and
    Bunke). Frank-Wolfe steps improve it, and an integer programme closes the gap if it is small.
    """
    problem, random = _Problem(first, second), np.random.default_rng(seed)
    best = _assigned(problem.hopes)
    ceiling = int((best * problem.hopes).sum())
    saving = problem.saving(best, problem.pull(best))
    for attempt in range(_RESTARTS):
        if saving == ceiling or time.monotonic() > deadline:
            break
        start = best
        if attempt:
            # A blur of the best so far, a random pairing and all pairings escapes a local optimum.
            shuffled = _assigned(random.random(best.shape, dtype=np.float32))
            kept, stirred, flat = random.dirichlet([1, 1, 1]).tolist()
            start = kept * best + stirred * shuffled + flat / max(best.shape)
        saving, best = _climb(problem, start, (saving, best), deadline)
    if saving < ceiling and problem.arcs.size // 2 + best.size <= _PROOF_VARIABLES:
        solved, bound = _solve(problem, deadline)
        if solved is not None and (found := problem.saving(solved, problem.pull(solved))) > saving:
            saving, best = found, solved
        ceiling = int(min(ceiling, bound + 1e-4))
    return Pairing(np.argwhere(best), saving, ceiling)


def _climb(
    problem: _Problem, point: Dense, best: tuple[int, Dense], deadline: float
) -> tuple[int, Dense]:
    """Moves a fractional pairing uphill, and returns the best whole one met, with its saving."""
    pull = problem.pull(point)
    for _ in range(_STEPS):
        if time.monotonic() > deadline:
            break
        slopes = problem.nodes + pull
        corner = _assigned(slopes)
        corner_pull = problem.pull(corner)
        if (saving := problem.saving(corner, corner_pull)) > best[0]:
            best = saving, corner
        move, change = corner - point, corner_pull - pull
        slope, curve = float((slopes * move).sum()), float((change * move).sum())
        if slope < 1e-3:
            break
        length = 1.0 if curve >= -slope else -slope / curve
        point, pull = point + length * move, pull + length * change
    return best


def _solve(problem: _Problem, deadline: float) -> tuple[Dense | None, float]:
    """Returns the integer programme's best pairing in the time, if any, and its proven ceiling.

    There is a variable for each pair of nodes, and for each way to lay one link on another.
    """
    (height, width), (first, second) = problem.nodes.shape, problem.ends
    cells = np.arange(height * width)
    rising = np.flatnonzero(first[0] < first[1])
    arc, other = (
        np.repeat(rising, second.shape[1]),
        np.tile(np.arange(second.shape[1]), len(rising)),
    )
    overlays, total = len(cells) + np.arange(len(arc)), len(cells) + len(arc)

    def rows(numbers: Indices, variables: Indices) -> sparse.csr_array:
        shape = numbers.max() + 1, total
        return sparse.csr_array((np.ones(len(numbers)), (numbers, variables)), shape=shape)

    once = sparse.vstack([rows(cells // width, cells), rows(cells % width, cells)])
    constraints = [LinearConstraint(once, ub=1)]
    # An overlay needs its ends paired, and excludes others with the same link and pair of ends.
    needed = (first[:, arc] * width + second[:, other]).ravel()
    other_link = second.min(axis=0) * width + second.max(axis=0)
    for link in (arc, other_link[other]):
        keys, numbers = np.unique(np.tile(link, 2) * len(cells) + needed, return_inverse=True)
        tied = rows(numbers, np.tile(overlays, 2)) - rows(np.arange(len(keys)), keys % len(cells))
        constraints.append(LinearConstraint(tied, ub=0))
    savings = np.concatenate([problem.nodes.ravel(), problem.arcs[arc, other]])
    if (seconds := _PROOF_SHARE * (deadline - time.monotonic()) - _PROOF_MARGIN) <= 0:
        return None, np.inf
    options = {"time_limit": seconds, "mip_rel_gap": 0, "presolve": False}
    result = milp(
        -savings, integrality=1, bounds=Bounds(0, 1), constraints=constraints, options=options
    )
    if result.x is None:
        return None, np.inf
    paired = result.x[cells].round().reshape(height, width).astype(np.float32)
    return paired, -result.mip_dual_bound


def _assigned(scores: Dense) -> Dense:
    paired = np.zeros(scores.shape, dtype=np.float32)
    paired[linear_sum_assignment(scores, maximize=True)] = 1
    return paired


def _items(labels: Sequence[Hashable]) -> list[Hashable]:
    """What edges can have in common with others: being an edge, and their label."""
    return [item for label in labels for item in ("edge", ("edge", label))]


def _in_common(first: Sequence[Sequence[Hashable]], second: Sequence[Sequence[Hashable]]) -> Dense:
    """Returns the size of the intersection of each multiset of `first` with each of `second`."""
    columns: dict[tuple[Hashable, int], int] = {}
    cells = [
        (row, columns.setdefault((item, copy), len(columns)))
        for row, items in enumerate([*first, *second])
        for item, count in Counter(items).items()
        for copy in range(count)
    ]
    held = sparse.csr_array(
        (np.ones(len(cells), dtype=np.float32), np.array(cells, dtype=np.int64).reshape(-1, 2).T),
        shape=(len(first) + len(second), len(columns)),
    )
    return (held[: len(first)] @ held[len(first) :].T).toarray()
