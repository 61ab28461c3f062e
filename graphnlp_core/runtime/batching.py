"""Groups sequences so that padding them wastes little."""

import math
from collections.abc import Iterator, Sequence


def length_batches(
    lengths: Sequence[int], budget: int, padding: float = math.inf
) -> Iterator[list[int]]:
    """Groups indices of like length, with at most `budget` cells and `padding` empty ones."""
    batch: list[int] = []
    used = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        cells = (len(batch) + 1) * lengths[index]
        if batch and (cells > budget or cells - used - lengths[index] > padding):
            yield batch
            batch, used = [], 0
        batch.append(index)
        used += lengths[index]
    if batch:
        yield batch
