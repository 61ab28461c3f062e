"""Runs the English network's sentence heads, and decodes what they score."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from graphnlp_core.annotation.decoding import best_heads, best_spans, nested_spans
from graphnlp_core.annotation.network import (
    MENTION,
    NO_MENTION,
    TAG_COLUMNS,
    EnglishNetwork,
    SpanHead,
    all_spans,
)
from graphnlp_core.document import DOCUMENT_LAYERS, Layer
from graphnlp_core.runtime.batching import length_batches

_WORDS_PER_BATCH = 1500
_HEAD_PADDING = 80  # words; about what one more batch costs
_PHRASE_THRESHOLD = 0.4  # a phrase likelier than this is worth having in the tree
_CANDIDATE_THRESHOLD = 0.15  # generous, since coreference can still leave a span alone


class Candidate(NamedTuple):
    """A span, with its probability of being any kind of mention, and of being an entity's."""

    first: int
    end: int
    chance: float
    entity_chance: float


@dataclass
class Parse:
    """What the network says of one sentence. Tags and relations are positions in its labels."""

    words: Sequence[str]
    tags: dict[str, list[int]] = field(default_factory=dict)
    heads: list[int] = field(default_factory=list)
    relations: list[int] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)
    phrases: list[tuple[int, int, str]] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    unit_starts: list[int] = field(default_factory=list)
    states: Tensor = field(default_factory=Tensor)


def parse_sentences(
    network: EnglishNetwork, sentences: Sequence[Sequence[str]], layers: Collection[Layer]
) -> list[Parse]:
    """Computes tags, and what `layers` need. Every layer of a whole document needs the arcs."""
    parses = [Parse(words) for words in sentences]
    for batch, states in _encoded(network, parses):
        _tag(network, batch, states)
        if not DOCUMENT_LAYERS.isdisjoint(layers) or Layer.DEPENDENCIES in layers:
            _attach(network, batch, states)
        if Layer.CONSTITUENTS in layers:
            _bracket(network, batch, states)
        if Layer.ENTITIES in layers or Layer.COREFERENCE in layers:
            _find_mentions(network, batch, states)
        if Layer.DISCOURSE in layers:
            _find_units(network, batch, states)
        for parse, row in zip(batch, states, strict=True):
            parse.states = row[1 : len(parse.words) + 1]
    return parses


def _encoded(network: EnglishNetwork, parses: list[Parse]) -> Iterator[tuple[list[Parse], Tensor]]:
    """Encodes in large batches, and hands the heads parts with little padding."""
    lengths = [len(parse.words) for parse in parses]
    for rows in length_batches(lengths, _WORDS_PER_BATCH):
        states = network([parses[row].words for row in rows])
        padding = _HEAD_PADDING if states.is_cpu else _WORDS_PER_BATCH
        for part in length_batches([lengths[row] for row in rows], _WORDS_PER_BATCH, padding):
            width = lengths[rows[part[-1]]] + 2
            yield [parses[rows[i]] for i in part], states[part[0] : part[-1] + 1, :width]


def _tag(network: EnglishNetwork, batch: list[Parse], states: Tensor) -> None:
    for column in TAG_COLUMNS:
        choices = network.tags[column](states).argmax(dim=-1).tolist()
        for parse, row in zip(batch, choices, strict=True):
            parse.tags[column] = row[1 : len(parse.words) + 1]


def _attach(network: EnglishNetwork, batch: list[Parse], states: Tensor) -> None:
    parser, labels = network.dependencies, network.labels.relations
    lengths = [len(parse.words) for parse in batch]
    scores = parser.arcs(states, torch.tensor(lengths, device=states.device))
    log_chances = scores.log_softmax(dim=-1).cpu().numpy()
    arcs = []
    for row, (parse, length) in enumerate(zip(batch, lengths, strict=True)):
        parse.heads = best_heads(log_chances[row, : length + 1, : length + 1])[1:].tolist()
        arcs += [(row, word, head) for word, head in enumerate(parse.heads, start=1)]

    cells = np.array(arcs).T
    rows, dependents, heads = torch.from_numpy(cells).to(states.device)
    relations = parser.relations(states[rows, dependents], states[rows, heads]).softmax(dim=-1)
    # "root" labels the arc from position 0, and no other.
    is_root = torch.arange(len(labels), device=states.device) == labels.index("root")
    chances, choices = relations.where(is_root == (heads == 0).unsqueeze(1), -1).max(dim=-1)
    confidences = (chances.cpu().numpy() * np.exp(log_chances[tuple(cells)])).tolist()
    for (row, _, _), choice, confidence in zip(arcs, choices.tolist(), confidences, strict=True):
        batch[row].relations.append(choice)
        batch[row].confidences.append(confidence)


def _span_chances(
    head: SpanHead, batch: list[Parse], states: Tensor
) -> Iterator[tuple[Parse, NDArray[np.int64], NDArray[np.float32]]]:
    """Yields each sentence with its spans, and a row of label probabilities for each span."""
    lengths = [len(parse.words) for parse in batch]
    chances = head(states, lengths).softmax(dim=-1).cpu().numpy()
    ends = np.cumsum([length * (length + 1) // 2 for length in lengths])
    for parse, rows in zip(batch, np.split(chances, ends[:-1]), strict=True):
        yield parse, all_spans(len(parse.words)).numpy(), rows


def _bracket(network: EnglishNetwork, batch: list[Parse], states: Tensor) -> None:
    for parse, spans, rows in _span_chances(network.constituents, batch, states):
        gains = np.zeros((len(parse.words) + 1,) * 2, dtype=np.float32)
        choices = np.zeros(gains.shape, dtype=np.int64)
        gains[tuple(spans)] = rows[:, 1:].max(axis=1) - _PHRASE_THRESHOLD
        choices[tuple(spans)] = rows[:, 1:].argmax(axis=1) + 1
        labels = network.labels.phrases
        parse.phrases = [(*span, labels[choices[span]]) for span in best_spans(gains)]


def _find_mentions(network: EnglishNetwork, batch: list[Parse], states: Tensor) -> None:
    for parse, spans, rows in _span_chances(network.mentions, batch, states):
        chances = 1 - rows[:, NO_MENTION]
        likely = np.flatnonzero(chances > _CANDIDATE_THRESHOLD)
        likely = likely[np.argsort(-chances[likely], kind="stable")]
        row_of = dict(zip(map(tuple, spans.T[likely].tolist()), likely, strict=True))
        parse.candidates = [
            Candidate(*span, float(chances[row_of[span]]), float(rows[row_of[span], MENTION]))
            for span in nested_spans(list(row_of))
        ]


def _find_units(network: EnglishNetwork, batch: list[Parse], states: Tensor) -> None:
    starts = (network.unit_start_scores(states) > 0).cpu().numpy()
    starts[:, 0] = True
    for parse, row in zip(batch, starts, strict=True):
        parse.unit_starts = np.flatnonzero(row[: len(parse.words)]).tolist()
