"""The fast model against a direct transcription of its equations, and its training."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn.functional import cross_entropy

from graphnlp_core.learning.fitting import Training, loss, new_model, validation_score
from graphnlp_core.learning.node_labels import LabelSplit, node_labels_task
from graphnlp_core.learning.recording import Recorder
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.learning.start import Start

SIZE = 90
CLASSES = torch.arange(SIZE) % 3


def planted_task():
    """Three communities, in 3 of 23 dimensions; the other 20 are louder noise."""
    torch.manual_seed(1)
    signal = torch.eye(3)[CLASSES] + 0.25 * torch.randn(SIZE, 3)
    features = torch.cat([signal, 0.7 * torch.randn(SIZE, 20)], dim=1)
    links = sparse.random_array((SIZE, SIZE), density=0.01, rng=0, format="csr")
    split = LabelSplit(list("abc"), CLASSES, *torch.arange(SIZE).split([60, 15, 15]))
    return node_labels_task(features, Start.of(links + links.T), split)


def model_for(task, **settings):
    return new_model(task, LearningSettings(**settings)).eval()


def rownorm(matrix):
    return matrix / matrix.sum(dim=1, keepdim=True).clamp_min(1e-12)


def transcribed(model, task, anchors):
    """Returns each pass's matrix and the loss, with n-by-n matrices and plain autograd."""
    s, x, start = model.settings, task.shown.features, task.shown.start
    w1, w2, scored = model.gnn.first.weight.T, model.gnn.second.weight.T, task.shown.scored
    columns = torch.arange(SIZE) if anchors is None else anchors
    lam = s.start_share if s.start_use == "linear" else 0

    def learn(learner, v):
        heads = model.learners[learner].weights
        cosines = (torch.cosine_similarity((v * w)[:, None], v[columns] * w, dim=2) for w in heads)
        scores = sum(cosines) / len(heads)
        least = s.epsilon
        if s.sparsifier == "knn":
            least = scores.topk(s.degree + (anchors is None) + 1).values[:, -1:].relu()
        kept = torch.where(scores > least, scores, 0)
        a = kept if anchors is None else kept.T @ rownorm(kept) * len(anchors) / SIZE
        laplacian, n = a.sum(dim=1).diag() - a, len(a)
        penalty = (
            s.smoothness * (x[columns].T @ laplacian @ x[columns]).trace() / n**2
            - s.connectivity * (a.sum(dim=1) + 1e-12).log().mean()
            + s.sparsity * (a**2).sum() / n**2
        )
        return rownorm(kept) if anchors is None else rownorm(kept) @ rownorm(kept.T), penalty

    def fit(output):
        return cross_entropy(output[scored], CLASSES[scored])

    first, penalty = learn(0, x)
    matrices = [lam * start + (1 - lam) * first]
    z = (matrices[0] @ x @ w1).relu()
    if s.paradigm == "layerwise":
        second, other = learn(1, z)
        matrices.append(lam * start + (1 - lam) * second)
        return matrices, fit(matrices[1] @ z @ w2) + penalty + other
    total, later = fit(matrices[0] @ z @ w2) + penalty, s.iterations - 1
    for _ in range(later if s.paradigm == "iterative" else 0):
        refined, penalty = learn(1, z)
        blend = s.refined_share * refined + (1 - s.refined_share) * first
        matrices.append(lam * start + (1 - lam) * blend)
        z = (matrices[-1] @ x @ w1).relu()
        total = total + (fit(matrices[-1] @ z @ w2) + penalty) / later
    return matrices, total


@pytest.mark.parametrize(
    ("paradigm", "sparsifier", "start_use", "anchors"),
    list(
        product(
            ["iterative", "layerwise", "joint"], ["epsilon", "knn"], ["linear", "none"], [0, 20]
        )
    ),
)
def test_matrices_loss_and_gradients_follow_the_equations(paradigm, sparsifier, start_use, anchors):
    task, chosen = planted_task(), {"epsilon": 0.3, "connectivity": 0.2, "refined_share": 0.6}
    model = model_for(
        task,
        paradigm=paradigm,
        sparsifier=sparsifier,
        start_use=start_use,
        anchors=anchors,
        tolerance=0,
        **chosen,
    )
    outcome = model(task.shown)
    matrices, expected = transcribed(model, task, outcome.anchors)
    found, weights = loss(model, task, task.shown), list(model.parameters())
    torch.testing.assert_close(found, expected)
    gradients = (
        torch.autograd.grad(own, weights, materialize_grads=True) for own in (found, expected)
    )
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-3)
    with torch.no_grad():
        frames = Recorder(model, np.arange(SIZE)).frames(model(task.shown))
    start = sparse.csr_array(task.shown.start.numpy())
    drawn = [torch.tensor(frame.mixed(start).toarray()) for frame in frames]
    torch.testing.assert_close(drawn, matrices)


def test_hybrid_passing_gates_the_two_graphs_into_a_gru():
    task = planted_task()
    model = model_for(task, start_use="hybrid", paradigm="joint")
    gnn, outcome = model.gnn, model(task.shown)
    h, learned = gnn.first(task.shown.features), rownorm(outcome.passes[0].graph.kept)
    for _ in range(2):
        a, b = task.shown.start @ h, learned @ gnn.value(h)
        z = gnn.gate(torch.cat([a, b, a * b, a - b], dim=1)).sigmoid()
        h = gnn.cell(z * a + (1 - z) * b, h)
    torch.testing.assert_close(outcome.outputs[:, -1], gnn.second(h))


def test_the_control_is_a_gcn_on_the_starting_graph():
    task = planted_task()
    model, start = model_for(task), task.shown.start
    model.fixed = True
    expected = start @ model.gnn.second((start @ model.gnn.first(task.shown.features)).relu())
    torch.testing.assert_close(model(task.shown).outputs[:, -1], expected)


def test_refinement_stops_at_the_threshold():
    task = planted_task()
    full = model_for(task, iterations=11, tolerance=0)(task.shown).passes
    first, second, third = (step.graph.kept for step in full[:3])
    moved = (third - second).square().sum() / first.square().sum()
    assert full[2].change == pytest.approx(moved.item(), abs=1e-5)
    assert full[1].change > full[2].change
    assert len(model_for(task, iterations=11, tolerance=full[2].change)(task.shown).passes) == 3


@pytest.mark.parametrize("metric", LearningSettings.fields()["metric"]["enum"])
def test_every_metric_recovers_some_of_a_planted_structure(metric):
    def share_inside_communities():
        rows, columns = model(task.shown).passes[0].graph.kept.nonzero().T
        return (CLASSES[rows] == CLASSES[columns])[rows != columns].float().mean()

    task = planted_task()
    model = model_for(task, epochs=60, metric=metric)
    before = share_inside_communities()
    list(Training(model, task))
    assert share_inside_communities() > (0.85 if metric == "cosine" else before + 0.03)


def test_warm_up_has_one_pass_and_patience_keeps_the_best_weights():
    task = planted_task()
    model = model_for(task, epochs=500, warm_up=3, patience=4, tolerance=0)
    training, passes, losses = Training(model, task), [], []
    for _ in training:
        passes.append(len(model(task.shown).passes))
        losses.append(validation_score(model, task, task.validation()))
    assert passes[:6] == [1, 1, 1, 1, 3, 3]
    assert training.best_epoch == losses.index(min(losses[4:])) == len(losses) - 1 - 4
    assert validation_score(model, task, task.validation()) == min(losses[4:])


def test_held_out_labels_have_no_say_in_training():
    task = planted_task()
    shuffled = CLASSES.clone()
    shuffled[task.held_out().scored] = 0
    weights = []
    for own in (task, replace(task, targets=shuffled)):
        model = model_for(own, epochs=8, patience=2)
        list(Training(model, own))
        weights.append(model.state_dict())
    torch.testing.assert_close(*weights)
