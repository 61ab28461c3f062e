"""A graph as the walks, clusterings and label propagation read it."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices, TextGraph


def link_weights(graph: TextGraph, directed: bool = False) -> tuple[sparse.csr_array, str]:
    """Returns a source-by-target matrix, and a sentence on any edges that it leaves out.

    Parallel edges add up. Every edge runs both ways, unless `directed` is set and it has an arrow.
    """
    edges, size = graph.edges, len(graph.nodes)
    usable = (edges.weights > 0) & (edges.sources != edges.targets)

    def matrix(chosen: np.ndarray) -> sparse.csr_array:
        ends = edges.sources[chosen].astype(np.int32), edges.targets[chosen].astype(np.int32)
        return sparse.csr_array((edges.weights[chosen], ends), shape=(size, size))

    forward = matrix(usable)
    backward = matrix(usable & ~edges.directed) if directed else forward
    ignored = len(edges) - int(usable.sum())
    note = f"Loops and edges of weight 0 or less are ignored: {ignored:,} here." if ignored else ""
    return (forward + backward.T).tocsr(), note


def checked_numbers(numbers: Iterable[int], size: int, noun: str) -> Indices:
    """Returns the distinct numbers of some nodes or words, of which there are `size`."""
    chosen = np.unique(np.fromiter(numbers, dtype=np.int64))
    if len(wrong := chosen[(chosen < 0) | (chosen >= size)]):
        raise InputError(f"There is no {noun} {wrong[0]}: there are {size:,}, numbered from 0.")
    return chosen
