"""Of two triples that differ only in one overlapping argument, keeps the longer."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from graphnlp_core.algorithms.triples.parse import NEGATIVES

Statement = tuple[str, str, str]
"""A subject's id, a relation, and an object's id."""


class Wording(NamedTuple):
    """The form of an argument's head, and those of all its words."""

    head: str
    forms: frozenset[str]

    def extends(self, other: "Wording") -> bool:
        return other.forms < self.forms and NEGATIVES.isdisjoint(self.forms - other.forms)


def overlapped(
    statements: Collection[Statement], wordings: Mapping[str, Wording]
) -> set[Statement]:
    """Returns the statements that a longer one makes needless. Overlapping phrases share a head."""
    needless: set[Statement] = set()
    for side in (0, 2):
        rivals: dict[tuple[str, str, str], list[Statement]] = defaultdict(list)
        for each in statements:
            rivals[each[2 - side], each[1], wordings[each[side]].head].append(each)
        for group in rivals.values():
            # A longer phrase has every word of the shorter, so only those with its rarest can be.
            having: dict[str, list[Wording]] = defaultdict(list)
            for each in group:
                for form in wordings[each[side]].forms:
                    having[form].append(wordings[each[side]])
            for each in group:
                own = wordings[each[side]]
                if any(
                    rival.extends(own) for rival in min((having[f] for f in own.forms), key=len)
                ):
                    needless.add(each)
    return needless
