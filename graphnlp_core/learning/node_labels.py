"""The supervised objective for a labelled corpus: classify documents from a few labels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from graphnlp_core.corpus import Corpus
from graphnlp_core.errors import InputError
from graphnlp_core.features import node_features
from graphnlp_core.graph import TextGraph
from graphnlp_core.layers.prepare import prepare
from graphnlp_core.learning.task import Task, View, reduced

_SHOWN_SHARE = 0.25


class LabelSplit(NamedTuple):
    """Each document's class number (-1 if it has no label), and who is trained and tested on."""

    classes: list[str]
    targets: Tensor
    training: Tensor
    held_out: Tensor

    @property
    def statement(self) -> str:
        held_out = len(self.held_out)
        return (
            f"The task is to classify the documents into {len(self.classes)} classes. The model is"
            f" shown {len(self.training)} labels, and {held_out or 'no'} others are held out."
        )


def has_document_labels(graph: TextGraph) -> bool:
    return graph.corpus.labels is not None and set(graph.nodes.kinds) == {"document"}


def with_splits(corpus: Corpus, seed: int) -> Corpus:
    """Keeps the corpus's splits, or else puts a quarter of each class in train."""
    if corpus.splits or corpus.labels is None:
        return corpus
    random, labels = np.random.default_rng(seed), np.array(corpus.labels, dtype=object)
    training = np.zeros(len(labels), dtype=bool)
    for label in sorted({label for label in corpus.labels if label is not None}):
        members = random.permutation(np.flatnonzero(labels == label))
        training[members[: max(1, round(_SHOWN_SHARE * len(members)))]] = True
    return replace(corpus, splits=tuple("train" if shown else "test" for shown in training))


def split_labels(corpus: Corpus, seed: int, device: torch.device) -> LabelSplit:
    labels = corpus.labels or ()
    classes = sorted({label for label in labels if label is not None})
    if len(classes) < 2:
        raise InputError("Learning from labels needs at least two different labels.")
    targets = np.array([-1 if label is None else classes.index(label) for label in labels])
    splits = np.array(with_splits(corpus, seed).splits)
    training = splits == "train"
    held_out = splits == ("test" if "test" in splits else "dev")
    shown, hidden = (np.flatnonzero(mask & (targets >= 0)) for mask in (training, held_out))
    if not len(shown):
        raise InputError("No row has both a label and the split train.")
    return LabelSplit(classes, *(torch.tensor(a, device=device) for a in (targets, shown, hidden)))


def node_labels_task(graph: TextGraph, seed: int, device: torch.device) -> Task:
    """`graph` has a node for each document of a labelled corpus."""
    split = split_labels(graph.corpus, seed, device)
    vectors = torch.tensor(node_features(graph.corpus, graph.nodes, "encoder"), device=device)
    # A few labels can fit only a few directions; with more, the learner memorises them.
    features = 2 * reduced(vectors, max(10, 3 * len(split.classes)))
    prepared = prepare(graph, device=device)
    view = View(features, features, prepared.dense(prepared.normalised), split.training)
    return Task(
        shown=view,
        training=[view],
        held_out=view._replace(scored=split.held_out) if len(split.held_out) else None,
        targets=split.targets,
        outputs=len(split.classes),
        criterion=cross_entropy,
        statement=f"{split.statement} The loss is cross-entropy.",
    )
