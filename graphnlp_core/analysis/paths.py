"""Distances in a graph. They ignore direction and weight, as a GNN's messages do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from graphnlp_core.analysis.links import link_weights
from graphnlp_core.graph import TextGraph

_STEPS = 10_000_000  # of searching, before path lengths are estimated from a sample of nodes
_FEWEST_SOURCES = 16


class Path(NamedTuple):
    nodes: list[int]
    edges: list[int]


class Summary(NamedTuple):
    """
    Attributes:
        density: The share of pairs of nodes that an edge joins.
        mean_path: Over the pairs that any path joins; `None` if there are none.
        sampled: Whether paths were followed from only some nodes, so that `mean_path` is an
            estimate and `longest_path` a lower bound.
    """

    nodes: int
    edges: int
    density: float
    components: int
    mean_path: float | None
    longest_path: int
    sampled: bool


def _links(graph: TextGraph) -> sparse.csr_array:
    return link_weights(graph)[0].sign()


def shortest_path(graph: TextGraph, starts: Sequence[int], ends: Sequence[int]) -> Path | None:
    """Returns a path of the fewest edges from any of `starts` to any of `ends`, if there is one."""
    if not (len(starts) and len(ends)):
        return None
    hops, before, _ = csgraph.dijkstra(
        _links(graph), indices=starts, min_only=True, return_predecessors=True
    )
    nodes = [int(ends[hops[ends].argmin()])]
    if np.isinf(hops[nodes[0]]):
        return None
    while before[nodes[-1]] >= 0:
        nodes.append(int(before[nodes[-1]]))
    nodes.reverse()
    numbers, among = graph.edges.among(np.array(nodes))
    # On a shortest path, only neighbours can share an edge.
    step = np.where(among.sources != among.targets, np.minimum(among.sources, among.targets), -1)
    best = [np.where(step == n, among.weights, -np.inf).argmax() for n in range(len(nodes) - 1)]
    return Path(nodes, numbers[best].tolist())


def summary(graph: TextGraph) -> Summary:
    links, size = _links(graph), len(graph.nodes)
    count = min(size, max(_FEWEST_SOURCES, _STEPS // max(1, size + links.nnz)))
    sources = np.random.default_rng(0).permutation(size)[:count]
    hops = csgraph.dijkstra(links, indices=sources) if size else np.zeros(0)
    hops = hops[np.isfinite(hops) & (hops > 0)]
    return Summary(
        nodes=size,
        edges=len(graph.edges),
        density=links.nnz / max(1, size * (size - 1)),
        components=csgraph.connected_components(links, directed=False, return_labels=False),
        mean_path=float(hops.mean()) if len(hops) else None,
        longest_path=int(hops.max(initial=0)),
        sampled=count < size,
    )
