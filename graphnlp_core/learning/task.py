"""What a graph is learned for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn

from graphnlp_core.learning.metrics import Links
from graphnlp_core.learning.regularisers import link_costs


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    """One input to the model, and the nodes on which its output is scored.

    Attributes:
        keys: What the first graph learner compares.
        features: What the GNN passes along the edges.
        smoothed: What the smoothness penalty wants linked nodes to share.
        start: The normalised starting graph; row i holds what node i receives.
        links: Its edges' types, for the metrics that read them.
    """

    keys: Tensor
    features: Tensor
    smoothed: Tensor
    start: Tensor
    links: Links | None = None
    scored: Tensor

    @cached_property
    def costs(self) -> Tensor:
        return link_costs(self.smoothed)


LazyView = Callable[[], View]


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    """An objective. `shown` is the whole input, whose learned graph the user sees.

    The other views are made on first use, so that the first frame need not wait for them.

    Attributes:
        validation: Chooses the epoch to stop at. `held_out` chooses nothing.
        targets: A row for each node: a class number (-1 for none), or a vector to point towards.
        criterion: The loss of each row of outputs against its target.
        statement: The objective in words, for the page.
    """

    shown: View
    training: Sequence[LazyView]
    validation: LazyView | None = None
    held_out: LazyView | None
    targets: Tensor
    outputs: int
    edge_types: int = 1
    criterion: Callable[[Tensor, Tensor], Tensor]
    statement: str

    @property
    def has_classes(self) -> bool:
        return not self.targets.is_floating_point()

    def losses(self, view: View, outputs: Tensor) -> Tensor:
        """Returns the loss of each prediction in `outputs`, shaped (node, prediction, output)."""
        scored, count = outputs[view.scored], outputs.shape[1]
        targets = self.targets[view.scored].repeat_interleave(count, dim=0)
        return self.criterion(scored.flatten(0, 1), targets).view(-1, count).mean(dim=0)

    def accuracy(self, view: View, outputs: Tensor) -> float | None:
        """Of the last prediction, or `None` where the targets are not classes."""
        if not self.has_classes:
            return None
        right = outputs[view.scored, -1].argmax(dim=1) == self.targets[view.scored]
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
