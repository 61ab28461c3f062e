"""Learned similarities between nodes (Wu et al., 2021, equations 19 to 24).

Each scores every row against every column. The columns are the same nodes, or some anchors.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

_ATTENTION_WIDTH = 8  # an additive attention holds this many numbers for every pair


class Links(NamedTuple):
    """The starting graph's edges among the scored pairs, and the number of each one's type."""

    rows: Tensor
    columns: Tensor
    types: Tensor


class Metric(nn.Module):
    """`forward` returns a new matrix, which its caller may overwrite.

    Attributes:
        ceiling: The highest threshold that still keeps the pairs of equal vectors.
        reads_input: Whether, after the first pass, it reads the input beside the hidden layer.
    """

    ceiling = float("inf")
    reads_input = False

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        raise NotImplementedError


class _UnitHeads(torch.autograd.Function):
    """Sets w_p * v side by side for all heads p, scaled so that a product is their mean cosine.

    On a small graph, autograd's dozen steps for this would take longer than the product.
    """

    @staticmethod
    def forward(context: Any, vectors: Tensor, weights: Tensor) -> Tensor:
        vectors = vectors.unsqueeze(1)
        views = vectors * weights
        lengths = torch.linalg.vector_norm(views, dim=2, keepdim=True).clamp_min_(1e-12)
        views /= lengths.mul_(len(weights) ** 0.5)
        context.save_for_backward(vectors, weights, views, lengths)
        return views.flatten(1)

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, Tensor]:
        vectors, weights, views, lengths = context.saved_tensors
        upstream = upstream.reshape(views.shape)
        along = (upstream * views).sum(dim=2, keepdim=True)
        across = upstream.addcmul(along, views, value=-len(weights)).div_(lengths)
        return (across * weights).sum(dim=1), (across * vectors).sum(dim=0)


class WeightedCosine(Metric):
    """S_ij = mean over heads p of cos(w_p * v_i, w_p * v_j), with learned vectors w_p."""

    ceiling = 1 - 1e-4

    def __init__(self, width: int, heads: int, at_random: bool = False) -> None:
        super().__init__()
        # Near 1, an untrained metric is near the plain cosine, and the heads can still part.
        self.weights = nn.Parameter(1 + 0.1 * torch.randn(heads, width))
        if at_random:
            nn.init.xavier_uniform_(self.weights)

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        views = _UnitHeads.apply(vectors, self.weights)
        return nn.functional.linear(views, views[columns])


class WeightedDot(Metric):
    """S_ij = (v_i * u) . v_j, with u learned as its logarithm so that it stays positive."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.logarithms = nn.Parameter(torch.zeros(width))

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        return (vectors * self.logarithms.exp()) @ vectors[columns].T


class _Square(nn.Module):
    """W = I + change / d. Adam moves every entry alike, so a plain W would swing too far."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Parameter(torch.zeros(width, width))

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors + vectors @ self.change.T / len(self.change)


class ReluAttention(Metric):
    """S_ij = ReLU(W v_i) . ReLU(W v_j), with a square W that starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.matrix = _Square(width)

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        projected = self.matrix(vectors).relu()
        return projected @ projected[columns].T


class StructureAttention(Metric):
    """S_ij = softmax over j of u . tanh(W [v_i; v_j; e_ij]). An unlinked pair has e = 0."""

    reads_input = True

    def __init__(self, width: int, edge_types: int) -> None:
        super().__init__()
        self.ends = nn.Linear(width, 2 * _ATTENTION_WIDTH, bias=False)
        self.edges = nn.Embedding(edge_types, _ATTENTION_WIDTH)  # W e, for each type
        self.vector = nn.Parameter(torch.randn(_ATTENTION_WIDTH) / _ATTENTION_WIDTH**0.5)

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        assert links is not None
        receiving, sending = self.ends(vectors).chunk(2, dim=1)
        pairs = receiving.unsqueeze(1) + sending[columns]
        pairs.index_put_(links[:2], self.edges(links.types), accumulate=True)
        # A softmax needs its own result for its gradient.
        return (pairs.tanh_() @ self.vector).softmax(dim=1).clone()


class GlobalAttention(Metric):
    """S_ij = ReLU(Wq v_i) . (ReLU(Wk v_j) + ReLU(Wr e_ij)) / sqrt(d). Unlinked, e = 0."""

    def __init__(self, width: int, edge_types: int) -> None:
        super().__init__()
        self.query, self.key = _Square(width), _Square(width)
        self.edges = nn.Embedding(
            edge_types, width
        )  # d Wr e, for each type: scaled as `_Square` is
        nn.init.uniform_(self.edges.weight)

    def forward(self, vectors: Tensor, columns: Tensor | slice, links: Links | None) -> Tensor:
        assert links is not None
        queries = self.query(vectors).relu() / vectors.shape[1] ** 0.5
        scores = queries @ self.key(vectors[columns]).relu().T
        bonus = (queries[links.rows] * self.edges(links.types).relu()).mean(dim=1)
        return scores.index_put_(links[:2], bonus, accumulate=True)
