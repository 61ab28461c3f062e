"""Colours from Okabe and Ito's colour-blind-safe set, for light and dark backgrounds."""

from collections.abc import Iterable, Sequence

BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, VERMILION, YELLOW, GREY = "#56B4E9", "#D55E00", "#F0E442", "#8A8F98"
BRIGHT_BLUE = "#1E88E5"  # for lines; it shows on a dark ground too
INK = "#16181D"
SERIES = (SKY, ORANGE, GREEN, PINK, BLUE, VERMILION, YELLOW, GREY)

_CLASSES = {
    "noun": (SKY, "NOUN PROPN"),
    "verb": (ORANGE, "VERB AUX"),
    "adjective or adverb": (GREEN, "ADJ ADV"),
    "pronoun": (PINK, "PRON"),
    "other word": (GREY, "ADP CCONJ DET INTJ NUM PART PUNCT SCONJ SYM X"),
    "phrase": (BLUE, "phrase"),
}
_CLASS_OF_TAG = {tag: name for name, (_, tags) in _CLASSES.items() for tag in tags.split()}


def word_class(tag: str) -> str:
    """Folds the 17 parts of speech into as many classes as colours can tell apart."""
    return _CLASS_OF_TAG.get(tag, tag)


def colours(groups: Iterable[str]) -> dict[str, str]:
    """Gives each group a colour, in legend order. Word classes always get the same one."""
    present = set(groups)
    fixed = {name: colour for name, (colour, _) in _CLASSES.items() if name in present}
    free = [colour for colour in SERIES if colour not in fixed.values()] or SERIES
    others = sorted(present - fixed.keys())
    return fixed | {name: free[i % len(free)] for i, name in enumerate(others)}


def in_order(groups: Sequence[str], rest: str) -> dict[str, str]:
    """Colours up to seven groups in their own order, and leaves `rest` grey."""
    return dict(zip(groups, SERIES, strict=False)) | {rest: GREY}


def tint(colour: str) -> str:
    """Returns a fill pale enough to carry `INK` text."""
    if colour == BLUE:  # paled, it would pass for SKY
        return "#FFFFFF"
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - 0.45 * (255 - channel)) for channel in channels).hex()
