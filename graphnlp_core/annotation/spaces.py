"""Reads text that is already tokenised: words between white space, and a sentence a line."""

import re
from collections.abc import Sequence
from itertools import accumulate, repeat

from graphnlp_core.corpus import SPLIT_AT_SPACES
from graphnlp_core.document import Document, Layer, Sentence, Word
from graphnlp_core.runtime.garbage import collection_paused

_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
# A byte-order mark parts words too, so that one at the start does not make a new word type.
_WORD = re.compile(r"([^\s\ufeff]+)")
_UNANNOTATED = [repeat(default) for default in Word._field_defaults.values()]


@collection_paused()
def split_at_spaces(texts: Sequence[str], language: str) -> tuple[Document, ...]:
    """Keeps every token as it is, and every line whole, however long."""
    return tuple(_document(text, language) for text in texts)


def _document(text: str, language: str) -> Document:
    sentences = []
    for line in _LINE.finditer(text):
        pieces = _WORD.split(line[0])  # gap, word, gap, ..., word, gap
        bounds = list(accumulate(map(len, pieces), initial=line.start()))
        rows = zip(pieces[1::2], bounds[1::2], bounds[2::2], *_UNANNOTATED, strict=False)
        # Calling Word would run Python code for each of a corpus's million tokens.
        if words := tuple(map(tuple.__new__, repeat(Word), rows)):
            sentences.append(Sentence(words))
    return Document(text, language, tuple(sentences), {Layer.WORDS: SPLIT_AT_SPACES})
