"""Fits labels into boxes, and estimates their size in pixels."""

import textwrap
import unicodedata

import numpy as np
from numpy.typing import NDArray

NODE_FONT, EDGE_FONT = 18, 16
BOX_MARGIN = 5
_LINE_CHARACTERS = 24


def fitted(label: str) -> str:
    """Wraps a label to at most three lines, ending in an ellipsis if it is cut."""
    if len(label) <= _LINE_CHARACTERS:
        return label
    lines = textwrap.wrap(label[: 4 * _LINE_CHARACTERS], _LINE_CHARACTERS)
    return "\n".join(lines[:3]) + ("…" if len(lines) > 3 else "")


def shortened(label: str, characters: int) -> str:
    """Keeps a label to one line of at most this many characters, ending in an ellipsis if cut."""
    return label if len(label) <= characters else f"{label[: characters - 1]}…"


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.1
    if character in "fijlrt.,:;'!() ":
        return 0.32
    return 0.8 if character.isupper() or character in "mw" else 0.56


def text_width(text: str, font: int) -> float:
    return font * max(sum(map(_ems, line)) for line in text.split("\n"))


def box_sizes(labels: list[str]) -> NDArray[np.float64]:
    """Returns a row of (width, height) for each label."""
    sizes = [(text_width(text, NODE_FONT), NODE_FONT * (text.count("\n") + 1)) for text in labels]
    return np.array(sizes).reshape(-1, 2) + 2 * BOX_MARGIN + 2
