"""Ways of turning a dense similarity matrix into a sparse adjacency."""

import torch
from torch import Tensor


def above_epsilon(scores: Tensor, epsilon: Tensor | float) -> Tensor:
    """Keeps scores strictly above epsilon. Gradients reach the kept ones."""
    return scores * (scores > epsilon)


def epsilon_for_degree(scores: Tensor, degree: float) -> Tensor:
    """Returns the threshold (at least 0) that leaves a node `degree` other neighbours on average.

    It lies halfway between the last pair kept and the first dropped, so that rounding cannot
    keep one direction of a pair without the other. Ties at the threshold are dropped.
    """
    size = len(scores)
    pairs = scores.detach().triu(diagonal=1).flatten()
    kept = min(max(1, round(degree * size / 2)), len(pairs) - 1)
    best = torch.topk(pairs, kept + 1).values
    return (best[-2:].mean() + 1e-6).clamp(0, 1 - 1e-4)
