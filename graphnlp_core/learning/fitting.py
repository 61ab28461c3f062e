"""Trains a graph learner on a task, and then the same GNN on the fixed graph."""

import time
from collections.abc import Iterator

import torch
from torch import Tensor

from graphnlp_core.errors import InputError
from graphnlp_core.learning import recording
from graphnlp_core.learning.frames import Checkpoint, Control, Progress, Result, Scores, Setup
from graphnlp_core.learning.idgl import IDGL, Sizes, first_plus_mean
from graphnlp_core.learning.loop import spread, train
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.learning.start import Noise
from graphnlp_core.learning.task import Task, View

Record = Setup | Checkpoint | Scores | Progress | Result | Control
_CHECKPOINTS = 15
_GROWTH = 1.4
_WORST = float("inf"), float("inf")


def new_model(task: Task, settings: LearningSettings) -> IDGL:
    torch.manual_seed(settings.seed)
    view = task.shown
    sizes = Sizes(view.keys.shape[1], view.features.shape[1], task.outputs, task.edge_types)
    return IDGL(sizes, settings).to(view.keys.device)


def loss(model: IDGL, task: Task, view: View) -> Tensor:
    """The first pass's loss plus the mean of the later ones', each with its penalties."""
    outcome = model(view)
    losses = task.losses(view, outcome.outputs)
    return losses @ losses.new_tensor(first_plus_mean(len(losses))) + model.penalties(outcome).sum()


@torch.inference_mode()
def validation_score(model: IDGL, task: Task, view: View) -> tuple[float, float]:
    """The last prediction's error rate, then its loss. Penalties say nothing of either."""
    outputs = model(view).outputs
    return 1 - (task.accuracy(view, outputs) or 0), float(task.losses(view, outputs)[-1])


class Training:
    """Iterating yields the epochs done, from 0. At the end the model holds the best weights.

    Attributes:
        best_epoch: That of the best `validation_score` since warm-up, or else the last.
    """

    def __init__(self, model: IDGL, task: Task) -> None:
        self._model, self._task, self.best_epoch = model, task, 0

    def __iter__(self) -> Iterator[int]:
        model, task, settings = self._model, self._task, self._model.settings
        groups = [
            (model.learners, settings.learner_rate, settings.learner_decay),
            (model.gnn, settings.learning_rate, settings.weight_decay),
        ]
        optimiser = torch.optim.Adam(
            [{"params": own.parameters(), "lr": lr, "weight_decay": d} for own, lr, d in groups],
            fused=True,
        )

        def losses() -> Iterator[Tensor]:
            return (loss(model, task, view()) / len(task.training) for view in task.training)

        lowest, best = _WORST, None
        model.refining = settings.warm_up == 0
        for epoch in train(model, losses, optimiser, settings.epochs):
            if epoch == settings.warm_up + 1:  # the model to keep is one that refines
                lowest = _WORST
            if settings.patience and task.validation and epoch:
                if (found := validation_score(model, task, task.validation())) < lowest:
                    lowest, self.best_epoch = found, epoch
                    best = [weights.detach().clone() for weights in model.parameters()]
            else:
                self.best_epoch = epoch
            yield epoch
            if epoch > settings.warm_up and epoch - self.best_epoch >= settings.patience > 0:
                break
            model.refining = epoch >= settings.warm_up
        model.refining = not 0 < settings.warm_up >= self.best_epoch
        for weights, saved in zip(model.parameters(), best or (), strict=False):
            weights.data.copy_(saved)


def _recorded_epochs(settings: LearningSettings) -> set[int]:
    """When the end is not known beforehand, they lie farther and farther apart."""
    if not settings.patience:
        return spread(settings.epochs, _CHECKPOINTS)
    return {0, *(round(5 * _GROWTH**step) for step in range(24))}


def fit(setup: Setup, task: Task, noise: Noise) -> Iterator[Record]:
    settings = setup.settings
    if settings.patience and not task.validation:
        raise InputError("Patience needs validation labels: a corpus with dev and test splits.")
    yield setup
    started, model = time.perf_counter(), new_model(task, settings)
    training, recorder = Training(model, task), recording.Recorder(model, setup.recorded)
    recorded, inspect = _recorded_epochs(settings), torch.no_grad()
    epochs = None if settings.patience else settings.epochs
    for epoch in training:
        if epoch in recorded:
            outcome = inspect(model)(task.shown)
            yield Checkpoint(epoch, inspect(recorder.frames)(outcome))
            for view in task.training if epoch == 0 else ():
                view()
                yield Progress(0, epochs)
            yield inspect(recording.scores)(model, task, noise, outcome, epoch)
            del outcome  # its matrices would be held through the next training step
        yield Progress(epoch, epochs)
    with torch.no_grad():
        outcome = model(task.shown)
        result = Result(
            Checkpoint(training.best_epoch, recorder.frames(outcome)),
            recording.scores(model, task, noise, outcome, training.best_epoch),
            epoch,
            time.perf_counter() - started,
            *recorder.whole(outcome, setup.start),
        )
    yield result
    yield from _control(task, noise, settings, Progress(epoch, epochs))


def _control(
    task: Task, noise: Noise, settings: LearningSettings, progress: Progress
) -> Iterator[Control | Progress]:
    model = new_model(task, settings.model_copy(update={"warm_up": 0}))
    model.fixed = True

    @torch.no_grad()
    def scores(epoch: int) -> Scores:
        return recording.scores(model, task, noise, model(task.shown), epoch)

    training, recorded, found = Training(model, task), _recorded_epochs(settings), []
    for epoch in training:
        if epoch in recorded:
            found.append(scores(epoch))
            yield progress
    yield Control(found, scores(training.best_epoch))
