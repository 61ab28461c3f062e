"""The one step between a graph and a layer.

It owns reverse edges, self-loops, parallel edges, negative weights and relation ids.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphnlp_core.graph import Edges, TextGraph

UNKNOWN, SELF = "<unknown>", "<self>"
_REVERSED = "<reverse> "


class Messages(NamedTuple):
    """Who sends to whom, as rows of sources and targets, and with what weight."""

    ends: Tensor
    weights: Tensor


@dataclass(frozen=True, eq=False)
class Prepared:
    """Edges with positive weights, parallel ones apart. Layers take the view that they need.

    Attributes:
        relations: Each edge's position in `vocabulary`.
        vocabulary: Relation names, starting with `UNKNOWN` and `SELF`. Save it with a model.
    """

    node_count: int
    edges: Messages
    relations: Tensor
    vocabulary: tuple[str, ...]

    @cached_property
    def merged(self) -> Messages:
        """Parallel edges summed into one."""
        (sources, targets), size = self.edges.ends, self.node_count
        cells, cell_of_edge = (sources * size + targets).unique(return_inverse=True)
        weights = self.edges.weights.new_zeros(len(cells))
        summed = weights.index_add(0, cell_of_edge, self.edges.weights)
        return Messages(torch.stack([cells // size, cells % size]), summed)

    @cached_property
    def neighbours(self) -> Messages:
        """`merged` without self-loops, for layers that treat a node's own state apart."""
        index, weights = self.merged
        return Messages(index[:, index[0] != index[1]], weights[index[0] != index[1]])

    @cached_property
    def with_loops(self) -> Messages:
        """`merged`, with a self-loop of weight 1 for each node that has none."""
        index, weights = self.merged
        lacking = torch.ones(self.node_count, dtype=torch.bool, device=index.device)
        lacking[index[0, index[0] == index[1]]] = False
        loops = lacking.nonzero().T.expand(2, -1)
        ones = weights.new_ones(loops.shape[1])
        return Messages(torch.cat([index, loops], dim=1), torch.cat([weights, ones]))

    @cached_property
    def normalised(self) -> Messages:
        """D^-1/2 (A + I) D^-1/2, where D sums the weights that each node receives."""
        index, weights = self.with_loops
        scale = weights.new_zeros(self.node_count).index_add(0, index[1], weights).rsqrt()
        return Messages(index, scale[index[0]] * weights * scale[index[1]])

    def keeping(self, chosen: Tensor) -> "Prepared":
        """Returns the graph with only the chosen rows of `edges`."""
        edges = Messages(self.edges.ends[:, chosen], self.edges.weights[chosen])
        return Prepared(self.node_count, edges, self.relations[chosen], self.vocabulary)

    def dense(self, messages: Messages) -> Tensor:
        """Returns a matrix whose row i holds what node i receives, so that `A @ X` is a step."""
        sources, targets = messages.ends
        matrix = messages.weights.new_zeros(self.node_count, self.node_count)
        return matrix.index_put((targets, sources), messages.weights, accumulate=True)


def prepare(
    graph: TextGraph,
    *,
    reverse: bool = True,
    vocabulary: tuple[str, ...] | None = None,
    device: torch.device | None = None,
) -> Prepared:
    """Turns a graph into tensors. An edge whose weight is not positive sends nothing.

    Args:
        reverse: Whether each directed edge also sends backwards, under a relation of its own.
        vocabulary: A trained model's relations. Any other becomes `UNKNOWN`.
    """
    edges = graph.edges[graph.edges.weights > 0].both_ways()
    if reverse:
        back = edges[edges.directed & (edges.sources != edges.targets)].flipped()
        relations = _REVERSED + back.relations
        edges += Edges.of(back.sources, back.targets, relations, back.weights, directed=True)
    vocabulary = vocabulary or (UNKNOWN, SELF, *sorted(set(edges.relations)))
    position = {relation: number for number, relation in enumerate(vocabulary)}
    index = torch.tensor(np.stack([edges.sources, edges.targets]), device=device)
    return Prepared(
        len(graph.nodes),
        Messages(index, torch.tensor(edges.weights, dtype=torch.float32, device=device)),
        torch.tensor(
            [position.get(r, 0) for r in edges.relations], dtype=torch.long, device=device
        ),
        vocabulary,
    )


def prepare_adjacency(adjacency: Tensor) -> Prepared:
    """Prepares a learned matrix, whose row i is what node i receives. Gradients pass through."""
    targets, sources = (adjacency > 0).nonzero().T
    edges = Messages(torch.stack([sources, targets]), adjacency[targets, sources])
    return Prepared(len(adjacency), edges, torch.zeros_like(sources), (UNKNOWN, SELF))
