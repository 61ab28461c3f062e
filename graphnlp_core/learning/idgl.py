"""A two-layer GNN that learns its graph. By default it is IDGL (Chen, Wu and Zaki, 2020):

    A_1 = learner_1(keys)     A_t = learner_2(Z of pass t - 1)
    mixed_t = lam L0 + (1 - lam) (eta rownorm(A_t) + (1 - eta) rownorm(A_1))
    Z = dropout(ReLU(mixed_t X W1))    output = mixed_t Z W2

No mixed matrix is formed. Messages along L0 and A_1 are worked out once for all passes.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from graphnlp_core.learning import metrics, regularisers, sparsifiers
from graphnlp_core.learning.adjacency import AnchorGraph, DenseGraph, LearnedGraph, product
from graphnlp_core.learning.passing import HybridGru, LinearMix
from graphnlp_core.learning.settings import LearningSettings, anchor_count, usable_degree
from graphnlp_core.learning.task import View


class Sizes(NamedTuple):
    keys: int
    features: int
    outputs: int
    edge_types: int = 1


class Pass(NamedTuple):
    """One learned graph, and what the first layer made of it.

    Attributes:
        own_share: This graph's share in the learned messages. The rest is the first pass's.
        epsilon: The threshold, or `None` for kNN.
        change: |A_t - A_(t-1)|^2 / |A_1|^2, and `None` on the first pass.
        messages: What the starting graph and the learned ones brought each node.
    """

    graph: LearnedGraph
    own_share: float
    epsilon: float | None
    change: float | None
    hidden: Tensor
    messages: tuple[Tensor, Tensor]


class Outcome(NamedTuple):
    """`outputs` is shaped (node, prediction, output), with the final prediction last."""

    passes: list[Pass]
    outputs: Tensor
    anchors: Tensor | None


def first_plus_mean(count: int) -> list[float]:
    """The weight of each pass in the loss: 1 for the first, and 1 for the later ones together."""
    return [1.0] + [1 / max(1, count - 1)] * (count - 1)


def _metric(settings: LearningSettings, width: int, edge_types: int) -> metrics.Metric:
    match settings.metric:
        case "cosine":
            return metrics.WeightedCosine(width, settings.heads, settings.random_start)
        case "dot":
            return metrics.WeightedDot(width)
        case "relu-attention":
            return metrics.ReluAttention(width)
        case "structure-attention":
            return metrics.StructureAttention(width, edge_types)
        case "global-attention":
            return metrics.GlobalAttention(width, edge_types)


class IDGL(nn.Module):
    """
    Attributes:
        refining: False during warm-up, when only the first pass runs.
        fixed: True for a control, which has the starting graph in place of any learned one.
    """

    def __init__(self, sizes: Sizes, settings: LearningSettings) -> None:
        super().__init__()
        self.settings, self.refining, self.fixed = settings, True, False
        first = _metric(settings, sizes.keys, sizes.edge_types)
        later_width = settings.hidden + sizes.keys * first.reads_input
        self.learners = nn.ModuleList([first, _metric(settings, later_width, sizes.edge_types)])
        widths = sizes.features, settings.hidden, sizes.outputs
        self.gnn = (
            HybridGru(*widths)
            if settings.start_use == "hybrid"
            else LinearMix(*widths, settings.start_share * (settings.start_use == "linear"))
        )
        if settings.random_start:
            for layer in (self.gnn.first, self.gnn.second):
                nn.init.xavier_uniform_(layer.weight)

    def forward(self, view: View) -> Outcome:
        settings, gnn = self.settings, self.gnn
        own = gnn.first(view.features)
        started = view.start @ own
        if self.fixed:
            sent = gnn.sent_on(self._dropped(gnn.hidden(own, started, started), settings.dropout))[
                :, None
            ]
            arrived = _along(partial(product, view.start), sent)
            return Outcome([], gnn.output(sent, arrived, arrived), None)

        learn = _Learner(self, view)
        first, epsilon = learn(0, view.keys)
        by_first = first.receive(own)
        hidden = self._dropped(gnn.hidden(own, started, by_first), settings.dropout)
        passes = [Pass(first, 1, epsilon, None, hidden, (started, by_first))]
        layerwise = settings.paradigm == "layerwise"
        most = {"joint": 1, "layerwise": 2, "iterative": settings.iterations}[settings.paradigm]
        while len(passes) < (most if self.refining else 1):
            graph, epsilon = learn(1, hidden)
            change = _change(graph, passes[-1].graph, first)
            if layerwise:  # this graph serves the second layer only
                passes.append(passes[0]._replace(graph=graph, epsilon=epsilon, change=change))
                break
            learned = by_first.lerp(graph.receive(own), settings.refined_share)
            hidden = self._dropped(gnn.hidden(own, started, learned), settings.later_dropout)
            share = settings.refined_share
            passes.append(Pass(graph, share, epsilon, change, hidden, (started, learned)))
            if change <= settings.tolerance:
                break
        return Outcome(
            passes, self._outputs(view, passes[-1:] if layerwise else passes), learn.anchors
        )

    def _dropped(self, hidden: Tensor, rate: float) -> Tensor:
        if not self.training:
            return hidden
        # On a CPU this is several times quicker than `dropout`.
        return hidden * torch.rand_like(hidden).ge_(rate).div_(1 - rate)

    def _outputs(self, view: View, passes: list[Pass]) -> Tensor:
        first, *later = passes
        sent = self.gnn.sent_on(torch.stack([step.hidden for step in passes], dim=1))
        learned = _along(first.graph.receive, sent)
        if later:
            pairs = zip(later, sent[:, 1:].unbind(dim=1), strict=True)
            refined = [learned[:, 0], *(step.graph.receive(values) for step, values in pairs)]
            learned = learned.lerp(torch.stack(refined, dim=1), self.settings.refined_share)
        return self.gnn.output(sent, _along(partial(product, view.start), sent), learned)

    def penalties(self, outcome: Outcome) -> Tensor:
        """Returns the three penalties as they count in the loss."""
        settings, outputs = self.settings, outcome.outputs
        weights = outputs.new_tensor([getattr(settings, name) for name in regularisers.NAMES])
        if not outcome.passes:
            return 0 * weights
        each = torch.stack([step.graph.penalties for step in outcome.passes])
        return weights * (outputs.new_tensor(first_plus_mean(len(each))) @ each)


class _Learner:
    """Learns the graphs of one forward pass, which share their anchors."""

    def __init__(self, model: IDGL, view: View) -> None:
        self._model, self._view, self._settings = model, view, model.settings
        size = len(view.keys)
        self._degree = usable_degree(self._settings.degree, size)
        self.anchors, self._links = None, view.links
        if not (count := anchor_count(self._settings, size)):
            self._costs = view.costs
            return
        # Outside training they are always the same, so that frames and scores can be compared.
        seeded = None if model.training else torch.Generator().manual_seed(self._settings.seed)
        self.anchors = torch.randperm(size, generator=seeded)[:count].to(view.keys.device)
        self._costs = regularisers.link_costs(view.smoothed[self.anchors])
        if view.links:
            place = torch.full((size,), -1, device=view.keys.device)
            place[self.anchors] = torch.arange(count, device=place.device)
            links = view.links._replace(columns=place[view.links.columns])
            self._links = metrics.Links(*(column[links.columns >= 0] for column in links))

    def __call__(self, learner: int, vectors: Tensor) -> tuple[LearnedGraph, float | None]:
        metric, settings, dense = (
            self._model.learners[learner],
            self._settings,
            self.anchors is None,
        )
        if learner and metric.reads_input:
            vectors = torch.cat([vectors, self._view.keys], dim=1)
        scores = metric(vectors, slice(None) if dense else self.anchors, self._links)
        epsilon = None
        if settings.keeping == "knn":
            sparsifiers.keep_nearest(scores.detach(), round(self._degree) + dense)
        else:
            epsilon = settings.epsilon
            if settings.keeping == "degree":
                found = sparsifiers.epsilon_for_degree(scores.detach(), self._degree, dense)
                epsilon = min(found, cast(float, metric.ceiling))
            sparsifiers.keep_above(scores.detach(), epsilon)
        return (DenseGraph if dense else AnchorGraph)(scores, self._costs), epsilon


def _along(receive: Callable[[Tensor], Tensor], sent: Tensor) -> Tensor:
    """Sends all passes' values along one graph in one product."""
    return receive(sent.flatten(1)).view_as(sent)


def _change(graph: LearnedGraph, previous: LearnedGraph, first: LearnedGraph) -> float:
    """With anchors, IDGL measures the change against the newest graph and not the first."""
    size, overlap = float(graph.size), float(regularisers.inner(graph.kept, previous.kept))
    scale = size if isinstance(graph, AnchorGraph) else float(first.size)
    return max(0.0, size + float(previous.size) - 2 * overlap) / max(scale, regularisers.TINY)
