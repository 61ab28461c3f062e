"""Penalties on a learned adjacency A of n nodes (Chen, Wu and Zaki, 2020), and their gradient.

smoothness   = tr(X'(D - A)X) / n^2      low when linked nodes have like features
connectivity = mean of -ln(degree)       high when a node is left alone
sparsity     = |A|^2 / n^2
"""

import torch
from torch import Tensor

NAMES = ("smoothness", "connectivity", "sparsity")
TINY = 1e-12


def link_costs(features: Tensor) -> Tensor:
    """Returns C such that smoothness is the sum of A * C. It serves every pass and epoch."""
    products = features @ features.T
    return (products.diagonal().unsqueeze(1) - products) / products.numel()


def inner(first: Tensor, second: Tensor) -> Tensor:
    """The sum of first * second, with no matrix in between."""
    return first.view(-1).dot(second.view(-1))


def penalties(adjacency: Tensor, degrees: Tensor, size: Tensor, costs: Tensor) -> Tensor:
    """Returns the three penalties, given the row sums (at least `TINY`) and |A|^2."""
    terms = inner(adjacency, costs), -degrees.log().mean(), size / adjacency.numel()
    return torch.stack(terms)


def gradient(
    adjacency: Tensor, degrees: Tensor, costs: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """The gradient of the weighted penalties: a matrix, and a column to add across its rows."""
    smoothness, connectivity, sparsity = weights.tolist()
    matrix = (smoothness * costs).add_(adjacency, alpha=2 * sparsity / adjacency.numel())
    return matrix, (-connectivity / len(degrees)) / degrees
