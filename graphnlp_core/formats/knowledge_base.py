"""Concepts, the terms that name them, and the facts that relate them."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from graphnlp_core.document import spelling
from graphnlp_core.graph import Edges

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_JOINERS = r"\s_\-\u2010-\u2013"
_LONGEST_LINKED = 200  # characters. The openings of a longer term take quadratic memory.
_UNIT = regex.compile(rf"(?V1){UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+|[^{_JOINERS}]")
_ADDED_SPACE = regex.compile(f"(?<={UNSPACED}) (?={UNSPACED})")


def term_key(text: str) -> str:
    """Spells a term so that case, hyphens, underscores and tokenisation make no difference.

    The key of several words is their keys joined by spaces. Each Chinese character stands alone.
    """
    if text.isascii() and text.isalnum():
        return text.lower()
    return " ".join(_UNIT.findall(spelling(unicodedata.normalize("NFKC", text))))


def term_id(key: str) -> str:
    return f"term:{_ADDED_SPACE.sub('', key)}"


class Concept(NamedTuple):
    id: str
    label: str
    note: str = ""


@dataclass(frozen=True, eq=False)
class KnowledgeBase:
    """Facts are edges between concept numbers.

    Attributes:
        terms: For each word class, the concept that each `term_key` names. A base that knows no
            word classes has them all under "".
        concept: Describes a concept, given its number.
    """

    terms: Mapping[str, Mapping[str, int]]
    concept: Callable[[int], Concept]
    facts: Edges

    @cached_property
    def openings(self) -> set[str]:
        """The keys that a longer term starts with."""
        found = set()
        for keys in self.terms.values():
            for term in keys:
                key = term[:_LONGEST_LINKED]
                while (key := key.rpartition(" ")[0]) and key not in found:
                    found.add(key)
        return found
