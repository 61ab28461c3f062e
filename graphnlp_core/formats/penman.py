"""Writes a `Meaning` in PENMAN notation.

As in PENMAN itself, a triple's target may end in the positions of its words: `boy~e.1`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import penman
from penman.models.amr import model

from graphnlp_core.document import Meaning
from graphnlp_core.errors import InputError

INSTANCE = ":instance"
_ALIGNMENT = re.compile(r"~e\.([0-9,]+)\Z")


def aligned(target: str, words: Iterable[int]) -> str:
    positions = ",".join(map(str, sorted(set(words))))
    return f"{target}~e.{positions}" if positions else target


def split_alignment(target: str) -> tuple[str, list[int]]:
    found = _ALIGNMENT.search(target)
    if not found:
        return target, []
    return target[: found.start()], [int(position) for position in found[1].split(",")]


def quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())))


def symbol(text: str) -> str:
    """Quotes a concept only if PENMAN would otherwise take some of it for notation."""
    return text if re.fullmatch(r'[^\s"()/:~#\\]+', text) else quoted(text)


def from_the_top(meaning: Meaning) -> Iterator[tuple[str, str, str, bool]]:
    """Yields the triples as PENMAN writes them, so that every node is reached from the top.

    The flag says whether the triple's target is a variable that is met for the first time.
    """
    unmet = {source for source, _, _ in meaning.triples} - {meaning.top}
    for source, role, target in meaning.triples:
        variable, _ = split_alignment(target)
        if role == INSTANCE:
            yield source, role, target, False
        elif source in unmet:
            unmet.remove(source)
            yield variable, model.invert_role(role), source, True
        else:
            yield source, role, target, variable in unmet
            unmet.discard(variable)


def write_penman(meaning: Meaning, sentence: str, tokens: Iterable[str] = ()) -> str:
    """Writes alignments only if given the tokens that they count."""
    notes = {"snt": sentence, "tok": " ".join(tokens)}
    branches: dict[str, list[tuple[str, Any]]] = {source: [] for source, _, _ in meaning.triples}
    for source, role, target, is_new in from_the_top(meaning):
        bare, _ = split_alignment(target)
        written = target if notes["tok"] else bare
        if role == INSTANCE:
            branches[source].insert(0, ("/", written))
        else:
            branches[source].append((role, (bare, branches[bare]) if is_new else written))
    # In a comment, "::" would start another field.
    lines = {key: re.sub(":(?=:)", ": ", " ".join(text.split())) for key, text in notes.items()}
    tree = penman.Tree((meaning.top, branches[meaning.top]), {k: v for k, v in lines.items() if v})
    try:
        return penman.format(tree, indent=4)
    except RecursionError:
        raise InputError(f"The AMR of {sentence[:30]!r} is nested too deeply to write.") from None
