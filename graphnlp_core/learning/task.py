"""What a graph is learned for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn


class View(NamedTuple):
    """One input to the model, and the nodes on which its output is scored.

    Attributes:
        keys: What the first graph learner compares.
        features: What the GCN passes along the edges.
        start: The normalised starting graph; row i holds what node i receives.
    """

    keys: Tensor
    features: Tensor
    start: Tensor
    scored: Tensor


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    """An objective. `shown` is the whole input, whose learned graph the user sees.

    Attributes:
        targets: A row for each node: a class number, or a vector to point towards.
        statement: The objective in words, for the page.
    """

    shown: View
    training: list[View]
    held_out: View | None
    targets: Tensor
    outputs: int
    criterion: Callable[[Tensor, Tensor], Tensor]
    statement: str

    def loss(self, view: View, output: Tensor) -> Tensor:
        return self.criterion(output[view.scored], self.targets[view.scored])

    def accuracy(self, view: View, output: Tensor) -> float | None:
        """Returns `None` where the targets are not classes."""
        if self.targets.is_floating_point():
            return None
        right = output[view.scored].argmax(dim=1) == self.targets[view.scored]
        return int(right.sum()) / len(right)


def principal_axes(rows: Tensor, count: int) -> Tensor:
    """Returns up to `count` directions of most variance as columns, for rows already centred."""
    # On the CPU, so that every device gets the same signs.
    axes = torch.linalg.svd(rows.cpu(), full_matrices=False).Vh[:count]
    return axes.T.to(rows.device)


def reduced(rows: Tensor, count: int) -> Tensor:
    """Centres the rows, keeps their main directions, and scales them to unit length."""
    centred = rows - rows.mean(dim=0)
    # Rows equal to the mean stay zero, instead of having their rounding error scaled up.
    return nn.functional.normalize(centred @ principal_axes(centred, count), eps=1e-4)
