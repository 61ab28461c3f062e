"""Reads text that comes with its annotation: CoNLL-U, bracketed trees or PENMAN."""

import re
from importlib import import_module
from typing import Literal

from graphnlp_core import limits
from graphnlp_core.document import Document
from graphnlp_core.errors import InputError

Format = Literal["conllu", "brackets", "penman"]

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".conllu", ".conll", ".conllup", ".conllx"), "conllu"),
    **dict.fromkeys((".ptb", ".mrg", ".tree", ".trees"), "brackets"),
    **dict.fromkeys((".penman", ".amr"), "penman"),
}
_PREAMBLE = re.compile(r"(?:[ \t\ufeff]*(?:(?:#|```)[^\r\n]*)?[\r\n])*[ \t\ufeff]*")
_LABEL = r"[A-Z][A-Z0-9$=_-]*"
# Strict enough that prose, which may also open with a number or a bracket, is left alone.
_OPENINGS: dict[Format, str] = {
    "conllu": r"(1-\d+|0\.1)\t|1(\t[^\t\r\n]*){3}|1(-\d+)?( +\S+){5} +(\d+|_) +\S+ +(_|\S+:\S+) ",
    "brackets": rf"\(\s*((ROOT|TOP)\s*\(|({_LABEL}\s*)?\(\s*{_LABEL}[\s(])",
    "penman": r"\(\s*[A-Za-z][A-Za-z0-9_]*\s*/\s*[^\s()/]+\s*(#.*\s*)?(:[A-Za-z]|\)\s*(\Z|#|```))",
}
_DECLARATIONS: dict[Format, str] = {
    "conllu": r"# *(sent_id|text|global\.columns) *=",
    "penman": r"# *::(id|snt|tok) ",
}


def detect_format(content: str) -> Format | None:
    """Returns `None` for ordinary text."""
    preamble = _PREAMBLE.match(content)
    assert preamble is not None
    for name, opening in _OPENINGS.items():
        if re.compile(opening).match(content, preamble.end()):
            return name
    return next(
        (name for name, sign in _DECLARATIONS.items() if re.search(sign, preamble[0])), None
    )


def read_annotated(content: str, name: Format | None = None) -> list[Document]:
    """Keeps the tokens as they are. The documents' language is left empty.

    Raises:
        InputError: The content is malformed. The message names the line.
    """
    limits.check_size(len(content), limits.FILE_BYTES, "This has {} characters", "Use a part.")
    lines = re.split(r"\r\n|\r|\n", content.removeprefix("\ufeff"))
    lines = ["" if line.startswith("```") else line for line in lines]  # pasted from a chat
    first = next((line for line in map(str.strip, lines) if line and line[0] != "#"), "")
    name = name or detect_format(content) or ("brackets" if first[:1] == "(" else "conllu")
    documents: list[Document] = import_module(f"{__name__}.{name}").read(lines)
    if not documents:
        raise InputError("There are no sentences, only comments or blank lines.")
    return documents
