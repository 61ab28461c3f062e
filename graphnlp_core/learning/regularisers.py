"""Penalties on a learned adjacency (Chen, Wu and Zaki, 2020)."""

from torch import Tensor


def smoothness(adjacency: Tensor, features: Tensor) -> Tensor:
    """tr(X'(D - A)X) / n^2: low when linked nodes have like features."""
    own = adjacency.sum(dim=1) @ features.square().sum(dim=1)
    return (own - (features * (adjacency @ features)).sum()) / adjacency.numel()


def connectivity(adjacency: Tensor) -> Tensor:
    """The mean of -ln(degree): high when a node is left alone."""
    return -(adjacency.sum(dim=1) + 1e-12).log().mean()


def sparsity(adjacency: Tensor) -> Tensor:
    """|A|^2 / n^2."""
    return adjacency.square().mean()
