"""Keeps the cost of very many objects down: the collector's visits, and memory held after."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Otherwise each few thousand new objects set off another visit to every word of a corpus."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def release_memory() -> None:
    """glibc keeps what tensors of many sizes have freed: hundreds of megabytes after a corpus."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
