"""Label propagation: in each round, unlabelled nodes take a label from their neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from graphnlp_core.graph import Indices

UNREACHED = -1


class Spread(NamedTuple):
    """Each node's label, the round that gave it, and that label's share of the node's vote."""

    labels: Indices
    rounds: Indices
    shares: NDArray[np.float64]


def spread_labels(weights: sparse.csr_array, given: Indices, seed: int = 0) -> Spread:
    """Spreads `given`, a label number or `UNREACHED` for each node, from sources to targets.

    A node takes the label with the most weight among its labelled neighbours, and keeps it.
    The seed breaks ties.
    """
    labels, shares = given.copy(), (given != UNREACHED).astype(np.float64)
    # A node's round is its distance from the given nodes, so one pass in that order does them all.
    hops = dijkstra(weights, indices=np.flatnonzero(shares), unweighted=True, min_only=True)
    rounds = np.where(np.isfinite(hops), hops, UNREACHED).astype(np.int64)
    incoming, random = weights.T.tocsr(), np.random.default_rng(seed)
    order = np.argsort(rounds, kind="stable")
    for node in order[rounds[order] > 0].tolist():
        row = slice(*incoming.indptr[node : node + 2])
        neighbours = incoming.indices[row]
        voting = rounds[neighbours] == rounds[node] - 1
        votes = np.bincount(labels[neighbours[voting]], incoming.data[row][voting])
        tied = np.flatnonzero(votes >= votes.max() * (1 - 1e-9))
        labels[node] = tied[0] if len(tied) == 1 else random.choice(tied)
        shares[node] = votes[labels[node]] / votes.sum()
    return Spread(labels, rounds, shares)
