import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core.learning import regularisers
from graphnlp_core.learning.frames import Checkpoint, Setup
from graphnlp_core.learning.graph_learning import fit
from graphnlp_core.learning.idgl import IDGL
from graphnlp_core.learning.metrics import WeightedCosine
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.learning.sparsifiers import above_epsilon, epsilon_for_degree
from graphnlp_core.learning.task import Task, View

CLASSES = torch.arange(90) % 3


def planted_task():
    """Three communities, in 3 of 23 dimensions; the other 20 are louder noise."""
    torch.manual_seed(1)
    signal = torch.eye(3)[CLASSES] + 0.25 * torch.randn(90, 3)
    features = torch.cat([signal, 0.7 * torch.randn(90, 20)], dim=1)
    view = View(features, features, torch.eye(90), torch.arange(60))
    return Task(
        shown=view,
        training=[view],
        held_out=view._replace(scored=torch.arange(60, 90)),
        targets=CLASSES,
        outputs=3,
        criterion=torch.nn.functional.cross_entropy,
        statement="",
    )


def model_for(task, **settings):
    torch.manual_seed(0)
    return IDGL(task, LearningSettings(**settings))


def checkpoints(model, task):
    return (record for record in fit(model, task) if isinstance(record, Checkpoint))


def test_weighted_cosine():
    metric = WeightedCosine(2, heads=2)
    metric.weights.data = torch.tensor([[1.0, 1.0], [1.0, 0.0]])
    scores = metric(torch.tensor([[3.0, 4.0], [1.0, 0.0]]))
    torch.testing.assert_close(scores, torch.tensor([[1, 0.8], [0.8, 1]]))  # (0.6 + 1) / 2


def test_regularisers():
    adjacency, features = torch.tensor([[1.0, 2.0], [2.0, 0.0]]), torch.tensor([[0.0], [3.0]])
    assert regularisers.smoothness(adjacency, features) == pytest.approx(2 * 9 / 4)
    assert regularisers.connectivity(adjacency) == pytest.approx(-np.log(6) / 2)
    assert regularisers.sparsity(adjacency) == pytest.approx(9 / 4)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_epsilon_gives_the_mean_degree(seed, degree):
    torch.manual_seed(seed)
    scores = WeightedCosine(6, 1)(torch.randn(20, 6))
    kept = above_epsilon(scores, epsilon_for_degree(scores, degree)) > 0
    assert (kept.sum() - 20) / 20 == degree
    assert torch.equal(kept, kept.T)


def test_passes_follow_the_papers_equations():
    task = planted_task()
    model = model_for(task, start_share=0.3, refined_share=0.6, tolerance=0).eval()
    x, start = task.shown.features, task.shown.start
    w1, w2, read = model.first.weight.T, model.second.weight.T, x
    passes = model(task.shown)
    assert len(passes) == 3
    for number, step in enumerate(passes):
        weights = model.learners[min(number, 1)].weights
        scores = (
            sum(torch.cosine_similarity((read * w)[:, None], read * w, dim=2) for w in weights) / 2
        )
        learned = torch.where(scores > step.epsilon, scores, 0)
        normalised = learned / learned.sum(dim=1, keepdim=True)
        if number == 0:
            first = normalised
        mixed = 0.3 * start + 0.7 * (0.6 * normalised + 0.4 * first)
        read = (mixed @ x @ w1).relu()
        torch.testing.assert_close(step.mixed, mixed)
        torch.testing.assert_close(step.output, mixed @ read @ w2)


def test_the_loss_is_the_first_pass_plus_the_mean_of_the_rest():
    task = planted_task()
    model = model_for(task, smoothness=0, sparsity=1, tolerance=0).eval()
    first, second, third = (
        task.loss(task.shown, step.output) + (step.learned**2).sum() / 90**2
        for step in model(task.shown)
    )
    torch.testing.assert_close(model.loss(task, task.shown), first + (second + third) / 2)


def test_refinement_stops_at_the_threshold():
    task = planted_task()
    full = model_for(task, iterations=11, tolerance=0).eval()(task.shown)
    moved = (full[2].learned - full[1].learned).square().sum() / full[0].learned.square().sum()
    assert full[2].change == pytest.approx(moved.item())
    assert full[1].change > full[2].change
    assert len(model_for(task, iterations=11, tolerance=full[2].change).eval()(task.shown)) == 3


def test_a_planted_structure_is_recovered():
    def share_inside_communities(checkpoint):
        rows, columns = checkpoint.frames[0].learned.nonzero()
        return (CLASSES[rows] == CLASSES[columns])[rows != columns].float().mean()

    task = planted_task()
    first, *_, last = checkpoints(model_for(task, epochs=60), task)
    assert share_inside_communities(first) < 0.65
    assert share_inside_communities(last) > 0.85


def test_frames_are_the_matrices_that_the_gnn_used():
    task = planted_task()
    model = model_for(task, epochs=5)
    setup = Setup(None, task.shown.start.numpy(), 0.2, 4, 5, "", "")
    for checkpoint in checkpoints(model, task):
        matrix = torch.tensor(setup.mixed(checkpoint.frames[-1]))
        output = matrix @ model.second((matrix @ model.first(task.shown.features)).relu())
        loss = task.loss(task.held_out, output).item()
        assert loss == pytest.approx(checkpoint.held_out_loss, abs=1e-5)
