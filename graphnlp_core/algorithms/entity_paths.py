"""The arcs of a dependency tree that A-GCN keeps for a pair of entities (Tian et al., 2021).

`heads` gives the position of each word's head, from 0, or `None` for a root. An entity is a set of
positions. Each word has one arc from its head, so an arc is named by its dependent.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

Heads = Sequence[int | None]
Scope = Literal["joint", "local", "global"]


def local_arcs(heads: Heads, first: Collection[int], second: Collection[int]) -> set[int]:
    """The arcs that touch a word of either entity."""
    words = {*first, *second}
    return {own for own, head in enumerate(heads) if head is not None and {own, head} & words}


def global_arcs(heads: Heads, first: Collection[int], second: Collection[int]) -> set[int]:
    """The arcs on the path from any word of one entity to any word of the other."""
    in_first, in_second = _counts_below(heads, first), _counts_below(heads, second)
    arcs = set()
    for word in {*first, *second}:
        *path, root = _way_up(heads, word)
        # An arc is on a path when it has a word of one entity below it, and one of the other not.
        arcs |= {
            own
            for own in path
            if (in_first[own] and in_second[own] < in_second[root])
            or (in_second[own] and in_first[own] < in_first[root])
        }
    return arcs


def entity_arcs(
    heads: Heads, first: Collection[int], second: Collection[int], scope: Scope = "joint"
) -> list[int]:
    """The local arcs, the global ones, or both, in the order of their dependents."""
    near = local_arcs(heads, first, second) if scope != "global" else set()
    between = global_arcs(heads, first, second) if scope != "local" else set()
    return sorted(near | between)


def _way_up(heads: Heads, word: int) -> list[int]:
    path = [word]
    while (head := heads[path[-1]]) is not None:
        path.append(head)
    return path


def _counts_below(heads: Heads, entity: Collection[int]) -> Counter[int]:
    return Counter(above for word in entity for above in _way_up(heads, word))
