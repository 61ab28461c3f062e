"""Documents taken together, with one numbering of their words."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphnlp_core.document import Document, Entity, Layer, Mention, Sentence, Source, Unit, Word
from graphnlp_core.errors import MissingLayerError

SPLIT_AT_SPACES = Source("rules", "splitting at white space")


class PlacedSentence(NamedTuple):
    """A sentence, its document, its position there, and its words' numbers in the corpus."""

    sentence: Sentence
    document: int
    position: int
    words: range


class Vocabulary(NamedTuple):
    """A corpus's word types, in order of first occurrence, and the type of each word."""

    forms: tuple[str, ...]
    is_punctuation: NDArray[np.bool_]
    type_of_word: NDArray[np.int64]


@dataclass(frozen=True)
class Corpus:
    """One or more documents. A label or split is `None` where the user gave none."""

    documents: tuple[Document, ...]
    labels: tuple[str | None, ...] | None = None
    splits: tuple[str | None, ...] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Leaves out the cached properties, so that equal corpora give equal cache keys.
        return Corpus, (self.documents, self.labels, self.splits)

    @staticmethod
    def of(source: "Document | Corpus") -> "Corpus":
        return source if isinstance(source, Corpus) else Corpus((source,))

    @property
    def language(self) -> str:
        """The documents' language, or "mul" if they differ."""
        first, *others = {document.language for document in self.documents}
        return "mul" if others else first

    @cached_property
    def words(self) -> list[Word]:
        return list(chain.from_iterable(s.words for d in self.documents for s in d.sentences))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        texts = list(map(attrgetter("text"), self.words))
        # Each spelling is normalised once, however often it occurs.
        numbers: dict[str, int] = {}
        type_of_text, is_punctuation = {}, {}
        for text, word in dict(zip(texts, self.words, strict=True)).items():
            type_of_text[text] = number = numbers.setdefault(word.form, len(numbers))
            is_punctuation[number] = word.is_punctuation
        return Vocabulary(
            tuple(numbers),
            np.fromiter(is_punctuation.values(), bool),
            np.fromiter(map(type_of_text.__getitem__, texts), np.int64, len(texts)),
        )

    @cached_property
    def sentences(self) -> list[PlacedSentence]:
        placed, first = [], 0
        for number, document in enumerate(self.documents):
            for position, sentence in enumerate(document.sentences):
                end = first + len(sentence.words)
                placed.append(PlacedSentence(sentence, number, position, range(first, end)))
                first = end
        return placed

    @cached_property
    def sentence_of_word(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.sentences)), [len(s.words) for s in self.sentences])

    @cached_property
    def word_spans(self) -> NDArray[np.int64]:
        """A row of (document, start, end) for each word."""
        lengths = [sum(len(s.words) for s in document.sentences) for document in self.documents]
        starts, ends = (
            np.fromiter(map(attrgetter(side), self.words), np.int64, len(self.words))
            for side in ("start", "end")
        )
        return np.column_stack([np.repeat(np.arange(len(lengths)), lengths), starts, ends])

    @cached_property
    def _first_sentences(self) -> list[int]:
        return [0, *accumulate(len(document.sentences) for document in self.documents)]

    def words_of(self, sentences: range) -> range:
        first, last = self.sentences[sentences[0]], self.sentences[sentences[-1]]
        return range(first.words.start, last.words.stop)

    def span_of(self, document: int, part: Mention | Entity | Unit) -> tuple[range, int]:
        """Returns the numbers of the words in a part of a sentence, and of their head."""
        sentence, _, _, words = self.sentences[self._first_sentences[document] + part.sentence]
        return words[part.first : part.end], words[sentence.head_of(part.first, part.end)]

    def words_at(self, offsets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Maps rows of (document, start, end) to the (first, end) of the words that they touch.

        Characters between words count as touching the next word of their document, or its last.
        """
        document, starts, ends = self.word_spans.T
        stride = 1 + max(len(each.text) for each in self.documents)
        wanted = offsets[:, 0] * stride
        first = (document * stride + ends).searchsorted(wanted + offsets[:, 1], side="right")
        first = np.minimum(first, document.searchsorted(offsets[:, 0], side="right") - 1)
        end = (document * stride + starts).searchsorted(wanted + offsets[:, 2])
        return np.column_stack([first, np.maximum(end, first + 1)])

    def line_of(self, words: range) -> str:
        """Returns a run of one document's words as typed, on one line. Hidden words stay hidden."""
        own = self.words[words.start : words.stop]
        if any(map(attrgetter("hidden"), own)):
            return " ".join(word.text for word in own)
        text = self.documents[self.word_spans[words.start, 0]].text
        return " ".join(text[own[0].start : own[-1].end].split())

    def sources(self, layers: Iterable[Layer]) -> dict[Layer, Source]:
        """Says where each layer came from, or raises `MissingLayerError`."""
        layers = list(layers)
        for document in self.documents:
            for layer in layers:
                if layer not in document.sources:
                    raise MissingLayerError(
                        f"This needs {layer}, and the text has none. {_advice(document, layer)}"
                    )
        return {layer: self.documents[0].sources[layer] for layer in layers}

    def hiding(self, hidden: Collection[int]) -> "Corpus":
        """Returns a copy in which these words have lost their text and annotation."""
        chosen = set(hidden)

        def hide(number: int) -> Word:
            word = self.words[number]
            if number not in chosen:
                return word
            # Each gets a spelling of its own, so that hidden words are not one word type.
            return Word(f"[hidden {number}]", word.start, word.end, hidden=True)

        sentences = (replace(s.sentence, words=tuple(map(hide, s.words))) for s in self.sentences)
        documents = tuple(
            replace(document, sentences=tuple(next(sentences) for _ in document.sentences))
            for document in self.documents
        )
        return replace(self, documents=documents)


def _advice(document: Document, layer: Layer) -> str:
    words = document.sources.get(Layer.WORDS)
    if Layer.AMR in document.sources or (words and words.kind == "imported"):
        return "Import a file that has this layer, or give the plain text to be annotated."
    if words == SPLIT_AT_SPACES:
        return "The spaces annotator gives words only. Choose another."
    if document.language == "en":
        return "The bundled annotator predicts it, unless `layers` leaves it out."
    name = f"stanza-{document.language}{'-coreference' * (layer is Layer.COREFERENCE)}"
    if layer is Layer.DISCOURSE:
        return "Only the bundled English model predicts it. Import CoNLL-U that has it."
    return f"`graphnlp fetch {name}` adds it if Stanza has such a model. Or import it as CoNLL-U."
