"""Turns the model's passes into frames and scores."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from torch import Tensor

from graphnlp_core.graph import Indices
from graphnlp_core.learning import regularisers
from graphnlp_core.learning.adjacency import LearnedGraph
from graphnlp_core.learning.frames import Frame, Scores
from graphnlp_core.learning.idgl import IDGL, Outcome, Pass
from graphnlp_core.learning.start import Noise
from graphnlp_core.learning.task import Task, principal_axes

_AXES = 3  # one more than is drawn, so that two components can change places with no jump


def _sparse(matrix: Tensor) -> sparse.csr_array:
    return sparse.csr_array(matrix.cpu().numpy())


def steady_points(hidden: Tensor, before: NDArray[np.float32] | None) -> NDArray[np.float32]:
    """The flat view, within the main components, that is most like `before`. Its radius is 1."""
    centred = hidden - hidden.mean(dim=0)
    components = (centred @ principal_axes(centred, _AXES)).cpu().numpy()
    components = np.pad(components, [(0, 0), (0, _AXES - components.shape[1])])
    if before is not None and before.any():
        target = np.pad(before, [(0, 0), (0, _AXES - 2)])
        components = components @ orthogonal_procrustes(components, target)[0]
    points = components[:, :2]
    return points / max(float(np.linalg.norm(points, axis=1).max()), 1e-6)


class Recorder:
    """Makes the frames of one run, each turned to match the one before."""

    def __init__(self, model: IDGL, nodes: Indices) -> None:
        self._model, self._nodes = model, torch.tensor(nodes, device=model.gnn.first.weight.device)
        self._points: NDArray[np.float32] | None = None

    def frames(self, outcome: Outcome) -> list[Frame]:
        nodes, frames = self._nodes, list[Frame]()
        for step in outcome.passes:
            learned = step.graph.block(nodes)
            blend = _sparse(learned / step.graph.degrees[nodes])
            if frames:
                blend = step.own_share * blend + (1 - step.own_share) * frames[0].blend
                blend.eliminate_zeros()
            self._points = steady_points(step.hidden[nodes], self._points)
            shares = self._shares(step)[nodes.cpu()]
            frames.append(Frame(_sparse(learned), blend, shares, self._points, *step[2:4]))
        return frames

    def _shares(self, step: Pass) -> NDArray[np.float32]:
        return self._model.gnn.share(*step.messages).cpu().numpy()

    def whole(
        self, outcome: Outcome, start: sparse.csr_array
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Returns the last pass's kept scores and mixed matrix, on all nodes."""

        def spread(kept: Tensor) -> sparse.csr_array:
            cells = _sparse(kept).tocoo()
            columns = (
                cells.col if outcome.anchors is None else outcome.anchors.cpu().numpy()[cells.col]
            )
            return sparse.csr_array((cells.data, (cells.row, columns)), shape=start.shape)

        first, last = outcome.passes[0], outcome.passes[-1]
        normalised = [step.graph.kept / step.graph.degrees for step in (first, last)]
        blend = spread(normalised[0].lerp(normalised[1], last.own_share))
        frame = Frame(spread(last.graph.kept), blend, self._shares(last), np.zeros(0, np.float32))
        return frame.learned, frame.mixed(start)


def scores(model: IDGL, task: Task, noise: Noise, shown: Outcome, epoch: int) -> Scores:
    """`shown` is the model's outcome on the task's shown view."""
    views = [view() for view in task.training]
    outcomes = [shown if view is task.shown else model(view) for view in views]
    losses = [task.losses(v, o.outputs)[-1] for v, o in zip(views, outcomes, strict=True)]
    penalties = torch.stack([model.penalties(outcome) for outcome in outcomes]).mean(dim=0)
    held_out_loss = accuracy = None
    if task.held_out:
        view = task.held_out()
        outputs = (shown if view.features is task.shown.features else model(view)).outputs
        held_out_loss, accuracy = (
            float(task.losses(view, outputs)[-1]),
            task.accuracy(view, outputs),
        )
    graph = shown.passes[-1].graph if shown.passes else None
    return Scores(
        epoch,
        float(torch.stack(losses).mean()),
        dict(zip(regularisers.NAMES, penalties.tolist(), strict=True)),
        held_out_loss,
        accuracy,
        _same_class(task, graph) if task.has_classes else None,
        _share_linked(graph, noise.deleted),
        _share_linked(graph, noise.added),
    )


def _same_class(task: Task, graph: LearnedGraph | None) -> float | None:
    """Of the starting graph if there is no learned one. Nodes with no label do not count."""
    classes = torch.nn.functional.one_hot(task.targets + 1)[:, 1:].float()
    nodes = torch.arange(len(classes), device=classes.device)
    if graph is None:
        start = task.shown.start.to_sparse().coalesce()
        rows, columns = start.indices()
        received, loops = start @ classes, start.values()[rows == columns]
    else:
        received, loops = graph.receive(classes), graph.cells(nodes, nodes) / graph.degrees[:, 0]
    received = (received - loops.unsqueeze(1) * classes).clamp_min(0)
    total = float(received.sum(dim=1) @ classes.sum(dim=1))
    return min(1.0, float((received * classes).sum()) / total) if total > 1e-3 else None


def _share_linked(graph: LearnedGraph | None, pairs: Indices) -> float | None:
    if graph is None or not pairs.size:
        return None
    a, b = torch.tensor(pairs, device=graph.kept.device)
    return float(((graph.cells(a, b) + graph.cells(b, a)) > 0).float().mean())
