"""Ways of turning scores into a sparse adjacency. Each overwrites the scores that it drops."""

import torch
from torch import Tensor


def keep_above(scores: Tensor, epsilon: float) -> None:
    """Keeps the scores strictly above epsilon, which is at least 0."""
    torch.threshold_(scores, epsilon, 0)


def keep_nearest(scores: Tensor, count: int) -> None:
    """Keeps each row's largest scores, if positive. A node itself competes for a place."""
    best, columns = scores.topk(min(count, scores.shape[1]), dim=1, sorted=False)
    scores.zero_().scatter_(1, columns, best.relu())


def epsilon_for_degree(scores: Tensor, degree: float, with_loops: bool = True) -> float:
    """Returns the threshold (at least 0) that leaves a row `degree` cells on average.

    It lies halfway between the last pair kept and the first dropped, so that rounding cannot
    keep one direction of a pair without the other. Ties at the threshold are dropped.

    Args:
        with_loops: Whether the diagonal holds each node against itself, and so does not count.
    """
    kept = min(2 * max(1, round(degree * len(scores) / 2)), scores.numel() - 1)
    if with_loops:
        loops = scores.diagonal().clone()
        scores.fill_diagonal_(0)
    # Each row's best few give a floor, which spares sorting every cell.
    few = scores.topk(min(kept // len(scores) + 1, scores.shape[1]), dim=1, sorted=False).values
    floor = few.flatten().topk(kept + 1).values[-1]
    best = scores[scores >= floor].topk(kept + 1).values
    if with_loops:
        scores.diagonal().copy_(loops)
    return max(0.0, float(best[-2:].mean()) * (1 + 2e-6))
