"""IDGL's text form: a graph for each sentence, learned for the sake of classifying it."""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from graphnlp_core import limits
from graphnlp_core.algorithms.neighbours import nearest_neighbours
from graphnlp_core.algorithms.vectors import context_free_vectors, word_vectors
from graphnlp_core.constructions import parts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Nodes
from graphnlp_core.learning.frames import Checkpoint, Run, Setup
from graphnlp_core.learning.idgl import IDGL, Outcome, Sizes
from graphnlp_core.learning.recording import Recorder
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.learning.start import Start
from graphnlp_core.learning.task import View
from graphnlp_core.runtime.device import choose_device, describe_device
from graphnlp_core.runtime.folders import ASSETS
from graphnlp_core.runtime.weights import load_weights

WEIGHTS = ASSETS / "sentiment" / "weights.safetensors"
CLASSES = ("negative", "positive")
SETTINGS = LearningSettings(degree=3, hidden=64, start_share=0.3, tolerance=0.04)
_WIDTH, _STATE_WIDTH = 384, 48
_NEIGHBOURS = 2


class Words(NamedTuple):
    """Some words' vectors alone and in context, and the nearest neighbours by the former."""

    spellings: Tensor
    states: Tensor
    start: Start

    @staticmethod
    def of(spellings: np.ndarray, states: np.ndarray, device: torch.device) -> "Words":
        nearest = nearest_neighbours(spellings, _NEIGHBOURS).tocsr()
        vectors = (torch.tensor(rows, device=device) for rows in (spellings, states))
        return Words(
            nn.functional.normalize(next(vectors)), next(vectors), Start.of(nearest + nearest.T)
        )


class SentenceClassifier(nn.Module):
    """The first graph compares context-free vectors, and the GCN passes on a BiLSTM's states."""

    epochs: Tensor  # that it was trained for

    def __init__(self) -> None:
        super().__init__()
        self.reading = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Dropout(0.4))
        self.lstm = nn.LSTM(_WIDTH, _STATE_WIDTH, bidirectional=True)
        self.graph = IDGL(Sizes(_WIDTH, 2 * _STATE_WIDTH, SETTINGS.hidden), SETTINGS)
        self.head = nn.Linear(SETTINGS.hidden, len(CLASSES))
        self.register_buffer("epochs", torch.tensor(0))

    def forward(self, words: Words) -> tuple[Tensor, Outcome]:
        """Returns each pass's logits, and the passes."""
        device = words.states.device
        view = View(
            keys=words.spellings,
            features=self.lstm(self.reading(words.states))[0],
            smoothed=words.spellings,
            start=words.start.tensor(device),
            scored=torch.arange(len(words.states), device=device),
        )
        outcome = self.graph(view)
        return self.head(outcome.outputs.amax(dim=0)), outcome


@cache
def load_classifier(device: torch.device) -> SentenceClassifier:
    with torch.random.fork_rng(devices=[]):  # making it must not move a caller's random state
        classifier = SentenceClassifier()
    classifier.load_state_dict(load_weights(WEIGHTS))
    return classifier.requires_grad_(False).eval().to(device)


class Verdict(NamedTuple):
    """The likelier class and its probability, and a run of one checkpoint that shows the graph."""

    label: str
    probability: float
    run: Run


@torch.no_grad()
def classify(source: Document | Corpus, words: range | None = None) -> Verdict:
    """Reads the given word numbers, by default all, as one sentence."""
    corpus, device = Corpus.of(source), choose_device()
    words = words or range(len(corpus.words))
    if corpus.language != "en":
        raise InputError("The sentiment model reads English only.")
    if len(words) < 2:
        raise InputError("The sentiment model needs at least two words to link.")
    advice = "The sentiment model reads a sentence or two at a time."
    limits.check_size(len(words), limits.SENTENCE_WORDS, "This has {} words and marks", advice)
    # Only the sentences that hold these words are encoded.
    first, last = corpus.sentence_of_word[[words[0], words[-1]]].tolist()
    placed = corpus.sentences[first : last + 1]
    part = Corpus.of(Document("", "en", tuple(own.sentence for own in placed), {}))
    rows = slice(words.start - placed[0].words.start, words.stop - placed[0].words.start)
    read = Words.of(context_free_vectors(part)[rows], word_vectors(part)[rows], device)

    classifier, nodes = load_classifier(device), np.arange(len(words))
    logits, outcome = classifier(read)
    probability, best = logits[-1].softmax(dim=0).max(dim=0)
    graph = read.start.as_graph(
        corpus,
        Nodes.of(corpus, parts.word_nodes(corpus)[words.start : words.stop]),
        f"Each word's {_NEIGHBOURS} nearest by their context-free vectors.",
    )
    setup = Setup(
        graph=graph,
        names=graph.nodes.labels,
        classes=None,
        start=read.start.normalised(),
        added=np.zeros((2, 0), dtype=np.int64),
        recorded=nodes,
        anchors=0,
        settings=SETTINGS,
        statement="This model was trained beforehand to tell positive film reviews from negative"
        " ones, and learned its graph for that task alone. It has no neutral class, so it gives"
        " any sentence one of the two.",
        origin=graph.origin,
        device=describe_device(),
    )
    checkpoint = Checkpoint(
        int(classifier.epochs), Recorder(classifier.graph, nodes).frames(outcome)
    )
    return Verdict(CLASSES[int(best)], float(probability), Run(setup, [checkpoint], [], None, None))
