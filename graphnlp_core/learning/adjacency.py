"""The graphs that messages pass along: fixed, learned in full, or learned through anchors.

Row i of every matrix holds what node i receives.
"""

from typing import Any, Protocol

import torch
from torch import Tensor

from graphnlp_core.learning import regularisers
from graphnlp_core.learning.regularisers import TINY, inner

_FEW_COLUMNS = 8


class LearnedGraph(Protocol):
    """
    Attributes:
        kept: The scores that survived sparsifying, against every node or every anchor.
        size: The sum of their squares.
    """

    kept: Tensor
    size: Tensor
    degrees: Tensor

    @property
    def penalties(self) -> Tensor:
        """One for each of `regularisers.NAMES`."""

    def receive(self, values: Tensor) -> Tensor:
        """Returns rownorm(A) @ values."""

    def block(self, nodes: Tensor) -> Tensor:
        """Returns A among some nodes."""

    def cells(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Returns A at some pairs."""


def product(matrix: Tensor, values: Tensor) -> Tensor:
    """matrix @ values. With very few columns, a CPU is several times quicker at its transpose."""
    if values.shape[1] >= _FEW_COLUMNS or matrix.is_sparse:
        return matrix @ values
    return (values.T @ matrix.T).T


class _Tape:
    """What the products with one adjacency leave for its gradient, as pairs of thin factors.

    Autograd would make an n-by-n gradient for each product and penalty, and add them up.
    """

    def __init__(self, kept: Tensor, costs: Tensor) -> None:
        self.kept, self.costs = kept, costs
        self.degrees = kept.sum(dim=1, keepdim=True).clamp_min_(TINY)
        self.factors: list[tuple[Tensor, Tensor, Tensor]] = []
        self.size = inner(kept, kept)

    def receive(self, values: Tensor) -> Tensor:
        return product(self.kept, values).div_(self.degrees)

    def penalties(self) -> Tensor:
        return regularisers.penalties(self.kept, self.degrees, self.size, self.costs)


class _Penalties(torch.autograd.Function):
    """Every `_Receive` takes its result, so its backward step comes after all of theirs."""

    @staticmethod
    def forward(context: Any, scores: Tensor, tape: _Tape) -> Tensor:
        context.tape = tape
        return tape.penalties()

    @staticmethod
    def backward(context: Any, weights: Tensor) -> tuple[Tensor, None]:
        tape = context.tape
        gradient, by_row = regularisers.gradient(tape.kept, tape.degrees, tape.costs, weights)
        lefts, rights = [by_row], [torch.ones_like(by_row)]
        while tape.factors:
            scaled, values, received = tape.factors.pop()
            by_row -= torch.linalg.vecdot(scaled, received).unsqueeze(1)  # through the row sums
            lefts, rights = [*lefts, scaled], [*rights, values]
        gradient.addmm_(torch.cat(lefts, dim=1), torch.cat(rights, dim=1).T)
        return torch.ops.aten.threshold_backward(gradient, tape.kept, 0, grad_input=gradient), None


class _Receive(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, penalties: Tensor, tape: _Tape) -> Tensor:
        received = tape.receive(values)
        context.tape = tape
        context.save_for_backward(values, received)
        return received

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None, None]:
        tape = context.tape
        scaled = upstream / tape.degrees
        tape.factors.append((scaled, *context.saved_tensors))
        return product(tape.kept.T, scaled), None, None


class DenseGraph:
    """`scores` has been sparsified behind autograd's back. Gradients reach the kept ones."""

    def __init__(self, scores: Tensor, costs: Tensor) -> None:
        self._tape = tape = _Tape(scores.detach(), costs)
        self.kept, self.degrees, self.size = tape.kept, tape.degrees, tape.size
        self._tracked = _Penalties.apply(scores, tape) if torch.is_grad_enabled() else None

    @property
    def penalties(self) -> Tensor:
        """Validation never asks for them."""
        return self._tape.penalties() if self._tracked is None else self._tracked

    def receive(self, values: Tensor) -> Tensor:
        if self._tracked is None:
            return self._tape.receive(values)
        return _Receive.apply(values, self._tracked, self._tape)

    def block(self, nodes: Tensor) -> Tensor:
        return self.kept[nodes][:, nodes]

    def cells(self, rows: Tensor, columns: Tensor) -> Tensor:
        return self.kept[rows, columns]


class AnchorGraph:
    """A = R Q^-1 R', never formed, where R links nodes to anchors and Q has its column sums.

    The penalties are on the anchors' own graph, R' P^-1 R, where P has R's row sums. It is scaled
    by anchors / nodes, or they would grow with the corpus until they drowned the task.
    """

    def __init__(self, scores: Tensor, costs: Tensor) -> None:
        self._links = links = scores.relu_()  # no gradient for the scores that were set to 0
        self.kept = links.detach()
        self.size = inner(self.kept, self.kept)
        self.degrees = links.sum(dim=1, keepdim=True).clamp_min(TINY)
        share = links.shape[1] / len(links)
        self._loads = links.sum(dim=0).clamp_min(TINY)
        self.penalties = DenseGraph(links.T @ (links * (share / self.degrees)), costs).penalties

    def receive(self, values: Tensor) -> Tensor:
        return self._links @ (self._links.T @ values / self._loads.unsqueeze(1)) / self.degrees

    def block(self, nodes: Tensor) -> Tensor:
        return (self.kept[nodes] / self._loads) @ self.kept[nodes].T

    def cells(self, rows: Tensor, columns: Tensor) -> Tensor:
        pairs = zip(rows.split(4096), columns.split(4096), strict=True)
        return torch.cat([(self.kept[a] * self.kept[b]) @ (1 / self._loads) for a, b in pairs])
