"""Co-occurrence counts over sliding windows, and pointwise mutual information."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from graphnlp_core.graph import Indices


@dataclass(frozen=True, eq=False)
class WindowCounts:
    """How many windows there are, hold each item, and hold each pair (first < second)."""

    windows: int
    holding: Indices
    first: Indices
    second: Indices
    together: Indices

    def __getitem__(self, pairs: Indices) -> "WindowCounts":
        return replace(
            self, first=self.first[pairs], second=self.second[pairs], together=self.together[pairs]
        )

    def pmi(self) -> NDArray[np.float64]:
        # One division of exact integers, so that an independent pair scores exactly 0.
        expected = self.holding[self.first] * self.holding[self.second]
        return np.log(self.together * self.windows / expected)

    def explain(self, pair: int, names: Sequence[str], *, with_pmi: bool) -> str:
        """Returns the counts behind a pair in words, given each item's name."""
        first, second, together = self.first[pair], self.second[pair], self.together[pair]
        a, b = self.holding[first], self.holding[second]
        text = (
            f"Together in {together} of {self.windows} windows;"
            f" {names[first]} is in {a}, {names[second]} in {b}."
        )
        pmi = self[np.array([pair])].pmi()[0]
        working = f"ln({together} · {self.windows} / ({a} · {b})) = {pmi:.3f}"
        return f"{text}\n{working}" if with_pmi else text


def count_windows(items: Indices, sequences: Indices, size: int) -> WindowCounts:
    """Slides a window one step at a time. A shorter sequence is one window.

    An item repeated within a window counts once, at its first place there. The windows in which a
    place counts are consecutive, so two places share the overlap of two ranges, and no window
    has to be listed.

    Args:
        items: The item at each place, numbered from 0.
        sequences: The sequence that each place is in, in ascending order.
        size: The places in a window.
    """
    start, stop = _windows_counting(items, sequences, size)
    lengths = np.bincount(sequences)
    windows = int((lengths[lengths > 0] - size + 1).clip(min=1).sum())
    holding = np.bincount(items, stop - start).astype(np.int64)

    # A pair and its overlap go in one integer, since a plain sort is by far the quickest.
    item_bits, overlap_bits = len(holding).bit_length(), size.bit_length()
    packed = []
    for gap in range(1, size):
        overlap = stop[:-gap] - np.maximum(start[:-gap], start[gap:])
        earlier = np.flatnonzero(overlap > 0)
        a, b = items[earlier], items[earlier + gap]
        pair = np.minimum(a, b) << item_bits | np.maximum(a, b)
        packed.append(pair << overlap_bits | overlap[earlier])
    keys = np.concatenate(packed)
    packed.clear()
    keys.sort()
    pairs = keys >> overlap_bits
    opening = np.ones(len(pairs), dtype=bool)
    opening[1:] = pairs[1:] != pairs[:-1]
    keys &= (1 << overlap_bits) - 1
    runs = np.flatnonzero(opening)
    pairs, together = pairs[runs], np.add.reduceat(keys, runs)
    first, second = pairs >> item_bits, pairs & (1 << item_bits) - 1
    return WindowCounts(windows, holding, first, second, together)


def _windows_counting(items: Indices, sequences: Indices, size: int) -> tuple[Indices, Indices]:
    """For each place, the half-open range of starts of the windows in which it counts."""
    places, lengths = np.arange(len(items)), np.bincount(sequences)
    first = (lengths.cumsum() - lengths)[sequences]
    stop = np.minimum(places, first + (lengths - size).clip(min=0)[sequences]) + 1
    start = np.maximum(places - size + 1, first)
    by_item = np.argsort(items * len(items) + places)
    repeats = items[by_item[1:]] == items[by_item[:-1]]
    earlier, later = by_item[:-1][repeats], by_item[1:][repeats]
    start[later] = np.maximum(start[later], earlier + 1)
    return np.minimum(start, stop), stop
