"""Iterative deep graph learning (Chen, Wu and Zaki, NeurIPS 2020).

    A_1 = learner_1(keys)     A_t = learner_2(Z of pass t - 1)
    mixed_t = lam L0 + (1 - lam) (eta rownorm(A_t) + (1 - eta) rownorm(A_1))
    Z = ReLU(mixed_t X W1)    output = mixed_t dropout(Z) W2

Row i of every matrix holds what node i receives.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from graphnlp_core.learning import regularisers
from graphnlp_core.learning.frames import mix
from graphnlp_core.learning.metrics import WeightedCosine
from graphnlp_core.learning.settings import LearningSettings, usable_degree
from graphnlp_core.learning.sparsifiers import above_epsilon, epsilon_for_degree
from graphnlp_core.learning.task import Task, View


class Pass(NamedTuple):
    """One refinement.

    Attributes:
        blend: The learned part of `mixed`, before it is mixed with the starting graph.
        change: |A_t - A_(t-1)|^2 / |A_1|^2, and `None` on the first pass.
    """

    learned: Tensor
    blend: Tensor
    mixed: Tensor
    output: Tensor
    epsilon: float
    change: float | None


def _row_normalised(matrix: Tensor) -> Tensor:
    return matrix / matrix.sum(dim=1, keepdim=True).clamp_min(1e-12)


class IDGL(nn.Module):
    """Two graph learners and a two-layer GCN without biases, shared by all passes."""

    def __init__(self, task: Task, settings: LearningSettings) -> None:
        super().__init__()
        self.settings = settings
        keys, inputs = task.shown.keys.shape[1], task.shown.features.shape[1]
        self.learners = nn.ModuleList(
            WeightedCosine(width, settings.heads) for width in (keys, settings.hidden)
        )
        self.first = nn.Linear(inputs, settings.hidden, bias=False)
        self.second = nn.Linear(settings.hidden, task.outputs, bias=False)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, view: View) -> list[Pass]:
        """Refines the graph until it settles."""
        settings = self.settings
        degree = usable_degree(settings.degree, len(view.features))
        projected = self.first(view.features)
        passes: list[Pass] = []
        vectors = view.keys
        for number in range(settings.iterations):
            scores = self.learners[min(number, 1)](vectors)
            epsilon = epsilon_for_degree(scores, degree)
            learned = above_epsilon(scores, epsilon)
            blend, change = _row_normalised(learned), None
            if number == 0:
                first_blend = blend
            else:
                blend = settings.refined_share * blend + (1 - settings.refined_share) * first_blend
                with torch.no_grad():
                    moved = (learned - passes[-1].learned).square().sum()
                    change = float(moved / passes[0].learned.square().sum().clamp_min(1e-12))
            mixed = mix(view.start, blend, settings.start_share)
            vectors = (mixed @ projected).relu()
            output = mixed @ self.second(self.dropout(vectors))
            passes.append(Pass(learned, blend, mixed, output, float(epsilon), change))
            if change is not None and change <= settings.tolerance:
                break
        return passes

    def loss(self, task: Task, view: View) -> Tensor:
        """The first pass's loss plus the mean of the later ones', each with its penalties."""
        settings = self.settings
        first, *later = (
            task.loss(view, step.output)
            + settings.smoothness * regularisers.smoothness(step.learned, view.features)
            + settings.connectivity * regularisers.connectivity(step.learned)
            + settings.sparsity * regularisers.sparsity(step.learned)
            for step in self(view)
        )
        return first + torch.stack(later).mean() if later else first
