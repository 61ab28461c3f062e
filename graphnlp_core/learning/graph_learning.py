"""Learns a graph from a text, a labelled corpus or a table, and yields its frames."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from graphnlp_core import limits
from graphnlp_core.constructions import build, parts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices, Nodes, TextGraph
from graphnlp_core.learning import node_labels, tables
from graphnlp_core.learning.fitting import Record, fit
from graphnlp_core.learning.frames import Setup
from graphnlp_core.learning.masked_words import masked_words_task
from graphnlp_core.learning.settings import LearningSettings, anchor_count, default_start
from graphnlp_core.learning.start import Noise, Start, edge_types, start_on_words
from graphnlp_core.learning.task import Task
from graphnlp_core.runtime.device import choose_device, describe_device
from graphnlp_core.runtime.garbage import release_memory

RECORDED_NODES = 100
_NO_LABEL = "no label"


def learn(
    source: Document | Corpus,
    construction: str | None = None,
    options: Mapping[str, object] | None = None,
    settings: LearningSettings | None = None,
) -> Iterator[Record]:
    """Yields a `Setup`, `Checkpoint`s and `Scores` as it trains, a `Result`, and a `Control`.

    `Progress` records come in between; `Run.of` sorts them all out.

    A corpus with labels gets a graph over its documents, and any other text one over its words.
    `construction` and `options` give the starting graph.
    """
    corpus, settings = Corpus.of(source), settings or LearningSettings()
    labelled, advice = corpus.labels is not None, "Use a part of it."
    size = len(corpus.documents if labelled else corpus.words)
    what = "The corpus has {} documents" if labelled else "The text has {} words and marks"
    limits.check_size(size, limits.LEARNING_NODES, what, advice)
    if construction is None:
        construction, defaults = default_start(labelled, len(corpus.documents), settings.degree)
        options = {**defaults, **(options or {})}
    graph_of = partial(build, construction, **(options or {}))
    release = release_memory if size > limits.DENSE_NODES else lambda: None
    release()
    problem = (_documents if labelled else _words)(corpus, graph_of, settings)
    release()
    yield from fit(*problem)


def learn_table(name: str, settings: LearningSettings | None = None) -> Iterator[Record]:
    """As `learn`, on one of `TABLES`, by default with the paper's settings."""
    yield from fit(*table_problem(name, settings or tables.table_settings(name)))


def table_problem(name: str, settings: LearningSettings) -> tuple[Setup, Task, Noise]:
    table, device = tables.TABLES[name], choose_device()
    rows = tables.load_rows(table)
    start, noise = _noisy(Start.of(rows.nearest), settings)
    split = node_labels.LabelSplit.of(rows.classes, (rows.targets, *rows.splits), device)
    split = split._replace(things=table.things)
    task = node_labels.node_labels_task(torch.tensor(rows.features, device=device), start, split)
    origin = (
        f"Each row sends to its {table.neighbours} nearest by cosine. The data are {table.credit},"
        " from the UCI repository through scikit-learn."
    )
    names = tuple(f"row {number}" for number in range(1, len(rows.targets) + 1))
    classes = tuple(rows.classes[target] for target in rows.targets)
    return _setup(None, names, classes, start, noise, task, settings, origin), task, noise


def _noisy(start: Start, settings: LearningSettings) -> tuple[Start, Noise]:
    noise = start.noise(settings.delete_edges, settings.add_edges, settings.seed)
    return start.with_noise(noise), noise


def _documents(
    corpus: Corpus, graph_of: "partial[TextGraph]", settings: LearningSettings
) -> tuple[Setup, Task, Noise]:
    # The graph keeps the split, so that a GNN trained on it holds out the same labels.
    corpus, device = (
        node_labels.with_splits(corpus, settings.seed, settings.labels),
        choose_device(),
    )
    split, graph = node_labels.split_labels(corpus, settings.seed, device), graph_of(corpus)
    if not node_labels.has_document_labels(graph):
        raise InputError(
            "A labelled corpus needs a starting graph whose nodes are its documents,"
            " such as similarity with nodes=documents."
        )
    links = graph.adjacency()
    start, noise = _noisy(Start.of(links.maximum(links.T)), settings)
    features = node_labels.document_features(graph, len(split.classes), device)
    task = node_labels.node_labels_task(features, start, split)
    classes = tuple(label or _NO_LABEL for label in corpus.labels or ())
    setup = _setup(graph, graph.nodes.labels, classes, start, noise, task, settings, graph.origin)
    return setup, task, noise


def _words(
    corpus: Corpus, graph_of: "partial[TextGraph]", settings: LearningSettings
) -> tuple[Setup, Task, Noise]:
    given = graph_of(corpus)
    types = (
        edge_types(given) if settings.metric in ("structure-attention", "global-attention") else []
    )
    clean = start_on_words(given, types)
    start, noise = _noisy(clean, settings)

    def start_of(masked: Corpus) -> Start:
        return start_on_words(graph_of(masked), types).with_noise(noise)

    task = masked_words_task(corpus, start_of, settings.seed, choose_device())
    task = replace(task, edge_types=2 * len(types) + 1)
    empty = " None of its edges joins two words, so it is empty here." * (not clean.weights.nnz)
    graph = start.as_graph(corpus, Nodes.of(corpus, parts.word_nodes(corpus)), given.origin + empty)
    setup = _setup(graph, graph.nodes.labels, None, start, noise, task, settings, graph.origin)
    return setup, task, noise


def _recorded(size: int, classes: tuple[str, ...] | None, sparse_graph: bool) -> Indices:
    """An even spread by class. Of words all, or the first few if their graph may be dense."""
    if classes is None:
        return np.arange(size if sparse_graph else min(size, RECORDED_NODES))
    places = np.linspace(0, size - 1, min(size, RECORDED_NODES)).round().astype(int)
    return np.sort(np.argsort(classes, kind="stable")[places])


def _setup(
    graph: TextGraph | None,
    names: tuple[str, ...],
    classes: tuple[str, ...] | None,
    start: Start,
    noise: Noise,
    task: Task,
    settings: LearningSettings,
    origin: str,
) -> Setup:
    anchors = anchor_count(settings, len(names))
    return Setup(
        graph=graph,
        names=names,
        classes=classes,
        start=start.normalised(),
        added=noise.added,
        recorded=_recorded(len(names), classes, settings.sparsifier != "epsilon" and not anchors),
        anchors=anchors,
        settings=settings,
        statement=task.statement,
        origin=origin,
        device=describe_device(),
    )
