"""Learns a graph with IDGL, from a text or a labelled corpus, and yields its frames."""

from collections.abc import Iterator, Mapping
from functools import partial

import torch
from scipy import sparse
from torch import Tensor

from graphnlp_core import limits
from graphnlp_core.constructions import build, parts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Edges, Nodes, TextGraph
from graphnlp_core.learning.frames import Checkpoint, Frame, Progress, Setup
from graphnlp_core.learning.idgl import IDGL
from graphnlp_core.learning.loop import spread, train
from graphnlp_core.learning.masked_words import masked_words_task
from graphnlp_core.learning.node_labels import has_document_labels, node_labels_task, with_splits
from graphnlp_core.learning.settings import LearningSettings, default_start, usable_degree
from graphnlp_core.learning.task import Task
from graphnlp_core.runtime.device import choose_device, describe_device

_CHECKPOINTS = 15


def learn(
    source: Document | Corpus,
    construction: str | None = None,
    options: Mapping[str, object] | None = None,
    settings: LearningSettings | None = None,
) -> Iterator[Setup | Checkpoint | Progress]:
    """Yields a `Setup`, then a `Checkpoint` before training and at up to 15 epochs after.

    `Progress` records come in between; `Run.of` sorts them out.

    A corpus with labels gets a graph over its documents, and any other text one over its words.
    `construction` and `options` give the starting graph.
    """
    corpus, settings, device = Corpus.of(source), settings or LearningSettings(), choose_device()
    if construction is None:
        construction, defaults = default_start(
            corpus.labels is not None, len(corpus.documents), settings.degree
        )
        options = {**defaults, **(options or {})}
    start = partial(build, construction, **(options or {}))
    if corpus.labels is None:
        task = masked_words_task(corpus, start, settings.seed, device)
        graph = _on_words(start(corpus))
    else:
        limits.check_size(
            len(corpus.documents),
            limits.LEARNING_NODES,
            "The corpus has {} documents",
            "Graph learning compares every pair of them; use a part of the corpus.",
        )
        # The graph keeps the split, so that a GNN trained on it holds out the same labels.
        graph = start(with_splits(corpus, settings.seed))
        if not has_document_labels(graph):
            raise InputError(
                "A labelled corpus needs a starting graph whose nodes are its documents,"
                " such as similarity with nodes=documents."
            )
        task = node_labels_task(graph, settings.seed, device)
    yield Setup(
        graph=graph,
        start=_sparse(task.shown.start),
        start_share=settings.start_share,
        degree=usable_degree(settings.degree, len(graph.nodes)),
        epochs=settings.epochs,
        statement=task.statement,
        device=describe_device(),
    )
    torch.manual_seed(settings.seed)
    yield from fit(IDGL(task, settings).to(device), task)


def fit(model: IDGL, task: Task) -> Iterator[Checkpoint | Progress]:
    settings = model.settings
    optimiser = torch.optim.Adam(
        [
            {"params": model.learners.parameters(), "lr": settings.learner_rate},
            {"params": [model.first.weight, model.second.weight], "weight_decay": 5e-3},
        ],
        lr=settings.learning_rate,
    )

    def losses() -> Iterator[Tensor]:
        return (model.loss(task, view) / len(task.training) for view in task.training)

    recorded = spread(settings.epochs, _CHECKPOINTS)
    for epoch in train(model, losses, optimiser, settings.epochs):
        if epoch in recorded:
            yield _inspect(model, task, epoch)
        yield Progress(epoch, settings.epochs)


@torch.no_grad()
def _inspect(model: IDGL, task: Task, epoch: int) -> Checkpoint:
    frames = [
        Frame(_sparse(step.learned), _sparse(step.blend), step.epsilon, step.change)
        for step in model(task.shown)
    ]
    losses = [float(task.loss(view, model(view)[-1].output)) for view in task.training]
    held_out_loss = accuracy = None
    if view := task.held_out:
        output = model(view)[-1].output
        held_out_loss, accuracy = float(task.loss(view, output)), task.accuracy(view, output)
    return Checkpoint(epoch, frames, sum(losses) / len(losses), held_out_loss, accuracy)


def _sparse(matrix: Tensor) -> sparse.csr_array:
    return sparse.csr_array(matrix.cpu().numpy())


def _on_words(graph: TextGraph) -> TextGraph:
    links = graph.on_words()
    pairs = sparse.triu(links.maximum(links.T), k=1).tocoo()
    return TextGraph(
        corpus=graph.corpus,
        nodes=Nodes.of(graph.corpus, parts.word_nodes(graph.corpus)),
        edges=Edges.of(pairs.row, pairs.col, "starting", pairs.data, directed=False),
        origin=graph.origin,
    )
