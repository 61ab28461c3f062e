"""Random walks on a sparse matrix of positive weights, with a row for each source."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core.errors import InputError

Scores = NDArray[np.float64]

DAMPING = 0.85
_HIGHEST_DAMPING = 0.99  # the steps needed grow as 1 / (1 - damping)
_TOLERANCE = 1e-11


def transitions(weights: sparse.csr_array) -> sparse.csr_array:
    """Divides each row by its sum. A dead end keeps a row of zeros."""
    steps = weights.astype(np.float64)
    steps.data /= np.repeat(steps.sum(axis=1), np.diff(steps.indptr))
    return steps


def pagerank(
    weights: sparse.csr_array, restart: Scores | None = None, damping: float = DAMPING
) -> Scores:
    """Returns the share of its time that a walk spends at each node.

    The walk follows an edge with probability `damping`. Otherwise, and at a dead end, it jumps to
    a node drawn in proportion to `restart`, or to any node. Nodes that it cannot reach score 0.
    """
    if not 0 <= damping <= _HIGHEST_DAMPING:
        raise InputError(f"The damping is {damping}. Use a value from 0 to {_HIGHEST_DAMPING}.")
    jumps = np.ones(weights.shape[0]) if restart is None else restart
    jumps = jumps / jumps.sum()
    arrivals = transitions(weights).T.tocsr()
    scores, change = jumps, 1.0
    while change > _TOLERANCE:
        walked = damping * (arrivals @ scores)
        walked += (1 - walked.sum()) * jumps
        scores, change = walked, np.abs(walked - scores).sum()
    return scores


def best_first(scores: Scores) -> NDArray[np.int64]:
    """Orders positions by falling score. Of scores equal but for rounding, the earlier wins."""
    return np.argsort(-scores.round(12), kind="stable")
