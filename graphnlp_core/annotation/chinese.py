"""Chinese sentences and words with no download: end marks, and the jieba segmenter."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import rjieba
import stanza

_CLOSERS = "”’」』）》】\"')"
_SENTENCE_END = re.compile(rf"(?:[。！？!?]|\.(?=\s))[。！？!?]*[{_CLOSERS}]*|\n\s*\n")


def _tokens(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for word in rjieba.cut(text[start:end]):
        if word.strip():
            yield start, start + len(word)
        start += len(word)


def segment(text: str) -> stanza.Document:
    cuts = [0, *(mark.end() for mark in _SENTENCE_END.finditer(text)), len(text)]
    sentences: list[list[dict[str, Any]]] = [
        [
            {"id": number, "text": text[start:end], "start_char": start, "end_char": end}
            for number, (start, end) in enumerate(_tokens(text, *sentence), start=1)
        ]
        for sentence in pairwise(cuts)
    ]
    return stanza.Document([words for words in sentences if words], text)
