"""The Stanza processor that fills in every layer the bundled English networks predict."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import stanza
import torch
from stanza.models.common.doc import Sentence
from stanza.models.constituency.parse_tree import Tree
from stanza.pipeline.processor import Processor, register_processor

from graphnlp_core.annotation.document_layers import discourse_tree, named_entities
from graphnlp_core.annotation.document_network import DocumentNetwork
from graphnlp_core.annotation.network import EnglishNetwork
from graphnlp_core.annotation.parsing import Parse, parse_sentences
from graphnlp_core.annotation.reading import Reading
from graphnlp_core.document import DOCUMENT_LAYERS, Entity, Layer, Mention, Unit, has_blank_line

NAME = "graphnlp"
_WORDS_PER_GROUP = 30_000  # their states are all held at once


@register_processor(NAME)
class EnglishProcessor(Processor):
    """Predicts `layers`, which the caller sets before each call.

    Stanza has no place for nested entities or discourse, so a document's `found` attribute gets
    the entities, chains and units, as `Document` holds them.
    """

    REQUIRES_DEFAULT: ClassVar = {"tokenize"}
    PROVIDES_DEFAULT: ClassVar = {NAME}

    def __init__(self, config: dict[str, Any], pipeline: stanza.Pipeline, device: str) -> None:
        super().__init__(config, pipeline, device)
        folder, place = Path(config["folder"]), torch.device(device)
        self._network = EnglishNetwork.load(folder, place)
        self._above = DocumentNetwork.load(folder, self._network, place)
        self.layers: Collection[Layer] = set(Layer)

    def process(self, document: stanza.Document) -> stanza.Document:
        return self.bulk_process([document])[0]

    @torch.inference_mode()
    def bulk_process(self, documents: list[stanza.Document]) -> list[stanza.Document]:
        for group in _groups(documents):
            sentences = [sentence for document in group for sentence in document.sentences]
            words = [[word.text for word in sentence.words] for sentence in sentences]
            parses = parse_sentences(self._network, words, self.layers)
            for sentence, parse in zip(sentences, parses, strict=True):
                self._write_sentence(sentence, parse)
            if not DOCUMENT_LAYERS.isdisjoint(self.layers):
                self._write_documents(group, parses)
        return documents

    def _write_sentence(self, sentence: Sentence, parse: Parse) -> None:
        labels = self._network.labels
        for column, choices in parse.tags.items():
            for word, choice in zip(sentence.words, choices, strict=True):
                setattr(word, column, getattr(labels, column)[choice])
        if parse.heads:
            arcs = zip(sentence.words, parse.heads, parse.relations, parse.confidences, strict=True)
            for word, head, relation, confidence in arcs:
                word.head, word.deprel = head, labels.relations[relation]
                word.confidence = confidence
        if parse.phrases:
            sentence.constituency = _tree(sentence, parse.phrases)

    def _write_documents(self, group: list[stanza.Document], parses: list[Parse]) -> None:
        owners = [number for number, document in enumerate(group) for _ in document.sentences]
        paragraphs = np.cumsum([opens for document in group for opens in _opens(document)])
        reading = Reading.of(self._network, parses, owners, paragraphs.tolist())
        first_word = np.searchsorted(reading.sentence, np.arange(len(parses))).tolist()
        first_sentence = np.searchsorted(owners, np.arange(len(group))).tolist()
        for document in group:
            document.found = {"entities": [], "chains": [], "units": []}

        def place(first: int, end: int) -> Mention:
            sentence = int(reading.sentence[first])
            at = first_word[sentence]
            return Mention(sentence - first_sentence[owners[sentence]], first - at, end - at)

        def found(word: int, name: str) -> list[Any]:
            return group[reading.document[word]].found[name]

        if Layer.ENTITIES in self.layers:
            for first, end, label in named_entities(self._network, reading):
                found(first, "entities").append(Entity(*place(first, end), label))
        if Layer.COREFERENCE in self.layers:
            for chain in self._above.coreference.chains(reading):
                spans = reading.mentions[chain].tolist()
                found(spans[0][0], "chains").append(tuple(place(*span) for span in spans))
        if Layer.DISCOURSE in self.layers:
            tree = discourse_tree(self._above.discourse, reading)
            for number, (first, end) in enumerate(reading.units.tolist()):
                units, (head, relation) = found(first, "units"), tree[number]
                own_head = None if head is None else head - number + len(units)
                units.append(Unit(*place(first, end), own_head, relation))


def _groups(documents: list[stanza.Document]) -> Iterator[list[stanza.Document]]:
    start, words = 0, 0
    for end, document in enumerate(documents, start=1):
        words += sum(len(sentence.words) for sentence in document.sentences)
        if words >= _WORDS_PER_GROUP or end == len(documents):
            yield documents[start:end]
            start, words = end, 0


def _opens(document: stanza.Document) -> Iterator[bool]:
    """Says of each sentence whether it starts a paragraph."""
    done = 0
    for sentence in document.sentences:
        yield not done or has_blank_line(document.text[done : sentence.tokens[0].start_char])
        done = sentence.tokens[-1].end_char


def _tree(sentence: Sentence, spans: list[tuple[int, int, str]]) -> Tree:
    """Builds the tree bottom up. A label such as "S+VP" is a chain of phrases."""
    subtrees = {i: Tree(word.xpos, [Tree(word.text)]) for i, word in enumerate(sentence.words)}
    for start, end, chain in reversed(spans):
        children = [subtrees.pop(i) for i in range(start, end) if i in subtrees]
        for label in reversed(chain.split("+")):
            children = [Tree(label, children)]
        subtrees[start] = children[0]
    return Tree("ROOT", [subtrees[0]])
