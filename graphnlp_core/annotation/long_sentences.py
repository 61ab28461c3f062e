"""Splits sentences that are too long to parse, between tokenising and tagging."""

from collections.abc import Iterator
from typing import Any

import stanza
from stanza.models.common.doc import Token

from graphnlp_core import limits


def split_long_sentences(tokenised: stanza.Document) -> tuple[stanza.Document, set[int]]:
    """Returns the document, and the positions of the sentences that a split made."""
    if all(len(sentence.words) <= limits.SENTENCE_WORDS for sentence in tokenised.sentences):
        return tokenised, set()
    sentences: list[list[dict[str, Any]]] = []
    split: set[int] = set()
    for sentence in tokenised.sentences:
        parts = [_renumbered(part) for part in _parts(sentence.tokens)]
        if len(parts) > 1:
            split.update(range(len(sentences), len(sentences) + len(parts)))
        sentences += parts
    return stanza.Document(sentences, tokenised.text), split


def _parts(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cuts after the last punctuation mark that fits, or else at the limit."""
    start, after_mark = 0, 0
    for position, token in enumerate(tokens):
        while start < position and token.id[-1] - tokens[start].id[0] >= limits.SENTENCE_WORDS:
            cut = after_mark if after_mark > start else position
            yield tokens[start:cut]
            start = cut
        if token.text[-1] in ",;:.!?—–，；：。、":
            after_mark = position + 1
    yield tokens[start:]


def _renumbered(tokens: list[Token]) -> list[dict[str, Any]]:
    shift = tokens[0].id[0] - 1
    rows = [row for token in tokens for row in token.to_dict()]
    for row in rows:
        numbers = row["id"] if isinstance(row["id"], tuple) else (row["id"],)
        row["id"] = tuple(number - shift for number in numbers)
    return rows
