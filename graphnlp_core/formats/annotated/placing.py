"""Rebuilds a running text from imported tokens, and gives each its place in it."""

from collections.abc import Sequence


class TextBuilder:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def _write(self, part: str) -> None:
        self._parts.append(part)
        self._length += len(part)

    def add(
        self,
        tokens: Sequence[str],
        gap: str,
        text: str | None = None,
        joined: Sequence[bool] = (),
    ) -> list[tuple[int, int]]:
        """Appends a sentence after `gap`, and returns its tokens' spans.

        Args:
            tokens: As written.
            gap: What stands between this sentence and the one before, if there is one.
            text: The sentence with its own spacing, used if it spells the tokens.
            joined: Otherwise, whether each token has no space after it.
        """
        if self._length:
            self._write(gap)
        gaps = _gaps(tokens, text) if text else None
        if gaps is None:
            gaps = ["", *("" if tight else " " for tight in joined or [False] * len(tokens))]
        spans = []
        for before, token in zip(gaps, tokens, strict=False):
            self._write(before + token)
            spans.append((self._length - len(token), self._length))
        return spans


def _gaps(tokens: Sequence[str], text: str) -> list[str] | None:
    gaps, done = [], 0
    for token in tokens:
        start = text.find(token, done)
        if start < 0 or text[done:start].strip():
            return None
        gaps.append(text[done:start])
        done = start + len(token)
    return gaps
