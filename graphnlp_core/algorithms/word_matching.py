"""Finds every word of a list in a run of characters, overlaps included."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

CHARACTER = regex.compile(r"(?![\s\p{Cc}\p{Cf}])\X")
"""What a reader takes for one character, such as a letter with its accents or a joined emoji."""

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_UNSPACED = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Line_Break=SA}"
_SPACED_LETTER = regex.compile(rf"[\p{{L}}--[{_UNSPACED}]]", regex.V1)
_PLAIN_CHINESE = regex.compile(r"[\u4e00-\u9fff]+")

Characters = Sequence[str | None]
"""A sentence's characters, each after any white space typed before it. `None` matches nothing."""


@lru_cache(maxsize=2**14)
def _fold(character: str) -> str:
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", character.lstrip()))
    return plain.casefold().replace("\u2019", "'")


@lru_cache(maxsize=2**14)
def _run(folded: str) -> str:
    """Names the kind of run, such as a Latin word or a number, that no match may cut."""
    return "letters" if _SPACED_LETTER.match(folded) else "digits" if folded.isdecimal() else ""


def has_space_before(previous: str, character: str) -> bool:
    """A line break is a space between Latin words or numbers. In Chinese it is only a wrap."""
    if not character[0].isspace():
        return False
    wrapped = len(f".{character}.".splitlines()) > 1
    return not wrapped or (_is_spaced(previous) and _is_spaced(character))


def _is_spaced(character: str) -> bool:
    return _fold(character).isascii() or bool(_run(_fold(character)))


def split_characters(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Yields each character after the white space before it, and its offsets without that."""
    for found in CHARACTER.finditer(text, start, end):
        gap = text[start : found.start()]
        start = found.end()
        yield "".join(filter(str.isspace, gap)) + found[0], *found.span()


def match_key(word: str) -> str:
    """The form in which a word is listed: letter case, width and invisible marks are ignored."""
    if _PLAIN_CHINESE.fullmatch(word):
        return word
    characters = [typed for typed, _, _ in split_characters(word, 0, len(word))]
    return "".join(" " * typed[0].isspace() + _fold(typed) for typed in characters).lstrip()


def find_words(keys: Sequence[str], characters: Characters) -> Iterator[tuple[int, int, int]]:
    """Yields (first character, end, position in `keys`). `keys` are `match_key`s, sorted."""
    if not keys:
        return
    folded = [_fold(character or "") for character in characters]
    spaced = [False] + [
        bool(previous and character and has_space_before(previous, character))
        for previous, character in pairwise(characters)
    ]
    joined = [
        not space and _run(previous) == _run(character) != ""
        for space, (previous, character) in zip(spaced[1:], pairwise(folded), strict=True)
    ]
    inside_run = [False, *joined, False]
    for first in range(len(folded)):
        if inside_run[first]:
            continue
        prefix, position = "", 0
        for last in range(first, len(folded)):
            prefix += " " * (spaced[last] and last > first) + folded[last]
            position = bisect_left(keys, prefix, position)
            if not folded[last] or position == len(keys) or not keys[position].startswith(prefix):
                break
            if keys[position] == prefix and not inside_run[last + 1]:
                yield first, last + 1, position
