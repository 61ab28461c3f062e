"""Finds the best constituency tree from span scores (CKY)."""

import numpy as np
from numpy.typing import NDArray


def best_spans(gains: NDArray[np.float32]) -> list[tuple[int, int]]:
    """Returns the non-crossing spans of the highest total gain, parents first.

    Args:
        gains: `gains[start, end]` is what that half-open span is worth. Spans worth nothing
            are left out, except the whole sentence.
    """
    length = len(gains) - 1
    best = np.maximum(gains, 0)
    split = np.zeros(gains.shape, dtype=np.int64)
    for width in range(2, length + 1):
        starts = np.arange(length - width + 1)
        ends = starts + width
        middles = starts[:, None] + np.arange(1, width)
        halves = best[starts[:, None], middles] + best[middles, ends[:, None]]
        split[starts, ends] = starts + 1 + halves.argmax(axis=1)
        best[starts, ends] += halves.max(axis=1)

    spans, pending = [], [(0, length)]
    while pending:
        start, end = pending.pop()
        if gains[start, end] > 0 or end - start == length:
            spans.append((start, end))
        if end - start > 1:
            middle = int(split[start, end])
            pending += [(middle, end), (start, middle)]
    return spans
