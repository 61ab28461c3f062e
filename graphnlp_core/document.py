"""A text with its sentences, words and annotation layers."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple


class Layer(StrEnum):
    WORDS = "words"
    TAGS = "tags"
    LEMMAS = "lemmas"
    DEPENDENCIES = "dependencies"
    CONSTITUENTS = "constituents"


class Source(NamedTuple):
    """Where a layer came from."""

    kind: Literal["model", "rules", "imported"]
    name: str

    def __str__(self) -> str:
        verb = {"model": "predicted by", "rules": "approximated by", "imported": "imported from"}
        return f"{verb[self.kind]} {self.name}"


class Word(NamedTuple):
    """A syntactic word. `start` and `end` are half-open code-point offsets in the text.

    `head` follows CoNLL-U: a position in the sentence counted from 1, or 0 for the root.
    `confidence` is the parser's probability for that head and relation together.
    A `hidden` word is one that a model is asked to recover; nothing may read its text.
    """

    text: str
    start: int
    end: int
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None
    head: int | None = None
    relation: str | None = None
    confidence: float | None = None
    hidden: bool = False

    @property
    def form(self) -> str:
        """The spelling shared by all occurrences of one word type."""
        return unicodedata.normalize("NFC", self.text).lower().replace("\u2019", "'")

    @property
    def is_punctuation(self) -> bool:
        return not self.hidden and all(unicodedata.category(c)[0] in "PZC" for c in self.text)


class Phrase(NamedTuple):
    """A constituent over words `first` to `end` (half-open, from 0) of its sentence.

    `parent` is a position in the sentence's phrases, which list parents first; the top has none.
    """

    label: str
    first: int
    end: int
    parent: int | None


@dataclass(frozen=True)
class Sentence:
    """Words and their tree.

    Attributes:
        multiword_tokens: Half-open ranges of words written as one token, such as "don't".
        split: Whether this is one part of a sentence that was too long to parse whole.
    """

    words: tuple[Word, ...]
    phrases: tuple[Phrase, ...] = ()
    multiword_tokens: tuple[tuple[int, int], ...] = ()
    split: bool = False

    def head_of(self, first: int, end: int) -> int:
        """Returns the word that heads a range: its highest in the parse, else its first."""

        def rank(position: int) -> tuple[bool, int]:
            depth, head = 0, self.words[position].head
            while head:
                depth, head = depth + 1, self.words[head - 1].head
            return self.words[position].is_punctuation, depth

        return min(range(first, end), key=rank)

    def parents_of_words(self) -> list[int]:
        """Returns the position of the smallest phrase over each word."""
        parents = [0] * len(self.words)
        for position, phrase in enumerate(self.phrases):
            parents[phrase.first : phrase.end] = [position] * (phrase.end - phrase.first)
        return parents


@dataclass(frozen=True)
class Document:
    """An annotated text. `sources` has an entry for each layer that it has."""

    text: str
    language: str
    sentences: tuple[Sentence, ...]
    sources: dict[Layer, Source]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
