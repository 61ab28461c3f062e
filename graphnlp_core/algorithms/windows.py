"""Co-occurrence counts over sliding windows, and pointwise mutual information."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True, eq=False)
class WindowCounts:
    """How many windows there are, hold each item, and hold each pair (first < second)."""

    windows: int
    holding: NDArray[np.int64]
    first: NDArray[np.int64]
    second: NDArray[np.int64]
    together: NDArray[np.int64]

    def pmi(self) -> NDArray[np.float64]:
        # One division of exact integers, so that an independent pair scores exactly 0.
        expected = self.holding[self.first] * self.holding[self.second]
        return np.log(self.together * self.windows / expected)


def count_windows(sequences: Iterable[Sequence[int]], size: int, items: int) -> WindowCounts:
    """Slides a window one step at a time. A shorter sequence is one window.

    An item repeated within a window counts once.
    """
    blocks = [sliding_window_view(np.array(s), min(size, len(s))) for s in sequences if len(s)]
    widths = np.repeat([b.shape[1] for b in blocks], [len(b) for b in blocks]).astype(np.int64)
    members = np.concatenate([np.zeros(0, dtype=np.int64), *(block.ravel() for block in blocks)])
    cells = np.repeat(np.arange(len(widths)), widths), members
    holds = sparse.csr_array((np.ones_like(members), cells), shape=(len(widths), items)).sign()
    pairs = sparse.triu(holds.T @ holds, k=1, format="csr").sorted_indices().tocoo()
    return WindowCounts(len(widths), holds.sum(axis=0), pairs.row, pairs.col, pairs.data)
