"""Gives the models a text like their training texts, and finds their words in the original."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable

import regex

from graphnlp_core.document import plain_spelling

_ODDITIES = regex.compile(
    r"(?P<line>\r(?!\n)|[\v\x85\u2028])"
    r"|(?P<paragraph>\u2029)"
    r"|(?P<blank>[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b])"
    r"|(?P<emoji>(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[#*0-9]\ufe0f?\u20e3)\X)"
    r"|(?P<wrap>[-\u2010](?<=(?P<before>\p{L}{2,40}).)[ \t]*(?:\r\n|\r|\n)[ \t]*"
    r"(?=(?P<after>\p{Ll}{2,40})))"
    r"|(?P<letter>[^\s\p{C}]\p{M}+|[\ufb00-\ufb06]|\xad(?:\r\n|\r|\n)?(?=\p{L}))"
)


class Respelling:
    """Composes accents, opens ligatures, sets emoji apart and rejoins words broken over a line.

    Args:
        typed: The user's text.
        is_word: Knows the language's common words. Without it, line-end hyphens are left alone.
        bare_letters: Whether to drop the marks that do not compose, so that none is cut off.
    """

    def __init__(
        self, typed: str, is_word: Callable[[str], bool] | None = None, bare_letters: bool = False
    ) -> None:
        self.typed, self._is_word, self._bare_letters = typed, is_word, bare_letters
        # Each change of length, as (start, end) in the respelled text and in the typed one.
        self._changes = [(0, 0, 0, 0)]
        self.text = _ODDITIES.sub(self._respell, typed)
        self._starts = [change[0] for change in self._changes]

    def _respell(self, found: regex.Match[str]) -> str:
        new = self._replacement(found)
        if len(new) != len(found[0]) or found["emoji"]:
            _, end, _, typed_end = self._changes[-1]
            start = end + found.start() - typed_end
            kept = len(new) if found["wrap"] else 0  # a hyphen that stays is no part of the change
            self._changes.append(
                (start + kept, start + len(new), found.start() + kept, found.end())
            )
        return new

    def _replacement(self, found: regex.Match[str]) -> str:
        if found["letter"]:
            letters = "" if found[0][0] == "\xad" else plain_spelling(found[0])
            if self._bare_letters and unicodedata.category(found[0][-1])[0] == "M":
                return letters[:1]
            return letters
        if found["wrap"]:
            if self._is_word is None:
                return found[0]
            halves = found["before"], found["after"]
            compound = not self._is_word("".join(halves)) and all(map(self._is_word, halves))
            return "-" * compound
        if found["emoji"]:
            return f" {found[0][0]} "
        return "\n" if found["line"] else "\n\n" if found["paragraph"] else " "

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        """Returns the characters typed for a span of `text`."""
        _, stop, typed_start, typed_stop = self._changes[bisect_right(self._starts, start) - 1]
        first = typed_start if start < stop else typed_stop + start - stop
        _, stop, _, typed_stop = self._changes[bisect_left(self._starts, end) - 1]
        return first, typed_stop + max(0, end - stop)
