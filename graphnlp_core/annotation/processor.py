"""The Stanza processor that fills in every layer the bundled English network predicts."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import stanza
import torch
from stanza.models.common.doc import Sentence
from stanza.models.constituency.parse_tree import Tree
from stanza.pipeline.processor import Processor, register_processor
from torch import Tensor

from graphnlp_core.annotation.decoding import best_heads, best_spans
from graphnlp_core.annotation.network import TAG_COLUMNS, EnglishNetwork, all_spans
from graphnlp_core.document import Layer
from graphnlp_core.encoder import length_batches

NAME = "graphnlp"
_WORDS_PER_BATCH = 1500
_PHRASE_THRESHOLD = 0.4  # a phrase likelier than this is worth having in the tree


@register_processor(NAME)
class EnglishProcessor(Processor):
    """Predicts `layers`, which the caller sets before each call."""

    REQUIRES_DEFAULT: ClassVar = {"tokenize"}
    PROVIDES_DEFAULT: ClassVar = {NAME}

    def __init__(self, config: dict[str, Any], pipeline: stanza.Pipeline, device: str) -> None:
        super().__init__(config, pipeline, device)
        self._network = EnglishNetwork.load(Path(config["folder"]), torch.device(device))
        self.layers: Collection[Layer] = set(Layer)

    def process(self, document: stanza.Document) -> stanza.Document:
        return self.bulk_process([document])[0]

    @torch.inference_mode()
    def bulk_process(self, documents: list[stanza.Document]) -> list[stanza.Document]:
        sentences = [sentence for document in documents for sentence in document.sentences]
        for rows in length_batches([len(s.words) for s in sentences], _WORDS_PER_BATCH):
            batch = [sentences[row] for row in rows]
            states = self._network([[word.text for word in s.words] for s in batch])
            self._tag(batch, states)
            if Layer.DEPENDENCIES in self.layers:
                self._attach(batch, states)
            if Layer.CONSTITUENTS in self.layers:
                self._bracket(batch, states)
        return documents

    def _tag(self, batch: list[Sentence], states: Tensor) -> None:
        for column in TAG_COLUMNS:
            labels = getattr(self._network.labels, column)
            choices = self._network.tags[column](states[:, 1:]).argmax(dim=-1).tolist()
            for sentence, row in zip(batch, choices, strict=True):
                for word, choice in zip(sentence.words, row, strict=False):
                    setattr(word, column, labels[choice])

    def _attach(self, batch: list[Sentence], states: Tensor) -> None:
        parser, labels = self._network.dependencies, self._network.labels.relations
        lengths = [len(sentence.words) for sentence in batch]
        scores = parser.arcs(states, torch.tensor(lengths, device=states.device))
        log_chances = scores.log_softmax(dim=-1).cpu().numpy()
        arcs = []
        for row, length in enumerate(lengths):
            tree = best_heads(log_chances[row, : length + 1, : length + 1])
            arcs += [(row, word, int(tree[word])) for word in range(1, length + 1)]

        rows, dependents, heads = torch.tensor(arcs, device=states.device).T
        relations = parser.relations(states[rows, dependents], states[rows, heads]).softmax(dim=-1)
        # "root" labels the arc from position 0, and no other.
        is_root = torch.arange(len(labels), device=states.device) == labels.index("root")
        chances, choices = relations.where(is_root == (heads == 0).unsqueeze(1), -1).max(dim=-1)
        for arc, choice, chance in zip(arcs, choices.tolist(), chances.tolist(), strict=True):
            row, position, head = arc
            word = batch[row].words[position - 1]
            word.head, word.deprel = head, labels[choice]
            word.confidence = chance * float(np.exp(log_chances[arc]))

    def _bracket(self, batch: list[Sentence], states: Tensor) -> None:
        labels = self._network.labels.phrases
        lengths = [len(sentence.words) for sentence in batch]
        chances = self._network.constituents(states, lengths).softmax(dim=-1).cpu().numpy()
        ends = np.cumsum([length * (length + 1) // 2 for length in lengths])
        for sentence, length, rows in zip(
            batch, lengths, np.split(chances, ends[:-1]), strict=True
        ):
            cells = tuple(all_spans(length).numpy())
            gains = np.zeros((length + 1, length + 1), dtype=np.float32)
            choices = np.zeros(gains.shape, dtype=np.int64)
            gains[cells] = rows[:, 1:].max(axis=1) - _PHRASE_THRESHOLD
            choices[cells] = rows[:, 1:].argmax(axis=1) + 1
            spans = [(*span, labels[choices[span]]) for span in best_spans(gains)]
            sentence.constituency = _tree(sentence, spans)


def _tree(sentence: Sentence, spans: list[tuple[int, int, str]]) -> Tree:
    """Builds the tree bottom up. A label such as "S+VP" is a chain of phrases."""
    subtrees = {i: Tree(word.xpos, [Tree(word.text)]) for i, word in enumerate(sentence.words)}
    for start, end, chain in reversed(spans):
        children = [subtrees.pop(i) for i in range(start, end) if i in subtrees]
        for label in reversed(chain.split("+")):
            children = [Tree(label, children)]
        subtrees[start] = children[0]
    return Tree("ROOT", [subtrees[0]])
