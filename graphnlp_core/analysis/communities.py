"""Clusters of any graph's nodes, found from its edges alone."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from graphnlp_core.algorithms import clustering
from graphnlp_core.analysis.links import link_weights
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices, TextGraph

Method = Literal["spectral", "random-walk", "minimum-cut"]

NO_CLUSTER = -1
MOST_CLUSTERS = 30
MOST_STEPS = 20
_SMALLEST_PIECE = 0.05  # of the largest; a stray pair of words would otherwise use up a cluster


class Clustering(NamedTuple):
    """Each node's cluster, numbered from 0 by falling size, or `NO_CLUSTER`.

    Attributes:
        found: How many clusters there are, which is fewer than asked if there are too few nodes.
        cut_weight: The total weight of the edges between clusters.
        modularity: The share of weight inside clusters, less the share that chance would give.
    """

    clusters: Indices
    found: int
    cut_weight: float
    modularity: float
    note: str


def cluster_nodes(
    graph: TextGraph, count: int, method: Method = "spectral", *, steps: int = 4, seed: int = 0
) -> Clustering:
    """Parts the nodes into `count` clusters, ignoring direction. `steps` is the t of P^t."""
    if method not in get_args(Method):
        raise InputError(f"There is no method {method!r}. Use {', '.join(get_args(Method))}.")
    for name, value, most in (("clusters", count, MOST_CLUSTERS), ("steps", steps, MOST_STEPS)):
        if not 1 <= value <= most:
            raise InputError(f"The number of {name} is {value}. Use 1 to {most}.")
    weights, ignored = link_weights(graph)
    pieces = clustering.pieces_of(weights)
    pieces = [piece for piece in pieces if len(piece) >= _SMALLEST_PIECE * len(pieces[0])]
    size, notes = sum(map(len, pieces)), [ignored]
    if size <= count:
        groups = [np.array([node]) for piece in pieces for node in piece]
    elif len(pieces) >= count:
        groups = clustering.whole_pieces(pieces, count)
        if len(pieces) > 1:
            notes.append(f"The graph is already in {len(pieces):,} pieces, so no edge is cut.")
    elif method == "spectral":
        groups = clustering.spectral_clusters(weights, pieces, count, seed)
    elif method == "random-walk":
        groups = clustering.walk_clusters(weights, pieces, count, seed, steps)
    else:
        groups = clustering.cut_clusters(weights, pieces, count)

    clusters = np.full(len(graph.nodes), NO_CLUSTER)
    for number, group in enumerate(sorted(groups, key=lambda group: (-len(group), group.min()))):
        clusters[group] = number
    if left_out := len(clusters) - size:
        notes.append(f"Nodes alone or in a tiny piece are in no cluster: {left_out:,} here.")
    if len(groups) < count:
        notes.append(f"The edges give {len(groups)} clusters, not {count}.")
    quality = clustering.cut_and_modularity(weights, clusters)
    return Clustering(clusters, len(groups), *quality, " ".join(filter(None, notes)))
