"""Reads AMR graphs in PENMAN notation with the penman library."""

import re
from collections import Counter
from collections.abc import Iterator

import penman
from penman.models.amr import model

from graphnlp_core.document import Document, Layer, Meaning, Sentence, Source, Word
from graphnlp_core.errors import InputError
from graphnlp_core.formats.annotated.placing import TextBuilder

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_TOKEN = re.compile(r"\w+(?:['’.,-]\w+)*|\S")


def _graphs(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yields each graph and its comments, with its line. The library skips stray text silently."""
    start, opened, depth = 0, 0, 0
    for number, line in enumerate(lines, start=1):
        if line.lstrip().startswith("#"):
            if depth:
                break
            continue
        for piece in re.findall(r"[()]|[^\s()]+", _STRING.sub('""', line)):
            if not depth and (piece != "(" or opened == number):
                raise InputError(f"Line {number} has {piece[:20]!r} outside a graph.")
            opened = opened if depth else number
            depth += {"(": 1, ")": -1}.get(piece, 0)
        if opened > start and not depth:
            yield start + 1, "\n".join(lines[start:number])
            start = number
    if depth:
        raise InputError(f"Line {opened} starts a graph that is never closed.")


def _decode(first_line: int, block: str) -> tuple[Meaning, dict[str, str]]:
    line = first_line + block.count("\n", 0, re.search(r"^[ \t]*\(", block, re.M).start())  # type: ignore[union-attr]
    try:
        tree = penman.parse(block)
        variables = Counter(variable for variable, _ in tree.nodes())
        graph = penman.interpret(tree, model)
    except penman.DecodeError as error:
        where = first_line + (error.lineno or 1) - 1
        raise InputError(f"Line {where} is not PENMAN: {error.message}.") from None
    except RecursionError:
        raise InputError(f"Line {line} starts a graph that is nested too deeply.") from None
    for source, role, target in graph.triples:
        if target is None or source is None:
            lack = "concept" if role == ":instance" else f"value for {role}"
            raise InputError(f"Line {line} starts a graph where {source or '()'} has no {lack}.")
    if twice := [variable for variable, count in variables.items() if count > 1]:
        raise InputError(f"Line {line} starts a graph that defines {twice[0]} twice.")
    triples = tuple((source, role, str(target)) for source, role, target in graph.triples)
    return Meaning(str(graph.top), triples), graph.metadata


def read(lines: list[str]) -> list[Document]:
    builder, sentences = TextBuilder(), []
    imported = words_source = Source("imported", "PENMAN")
    for first_line, block in _graphs(lines):
        meaning, notes = _decode(first_line, block)
        tokens = notes.get("tok", "").split()
        if not tokens and (tokens := _TOKEN.findall(notes.get("snt", ""))):
            if tokens != notes["snt"].split() and words_source is imported:
                words_source = Source("rules", "splitting the sentence at spaces and marks")
        elif not tokens:
            tokens = [concept for _, role, concept in meaning.triples if role == ":instance"]
            words_source = Source("rules", "the concepts of each graph with no sentence")
        spans = builder.add(tokens, " ", notes.get("snt"))
        words = tuple(Word(token, *span) for token, span in zip(tokens, spans, strict=True))
        sentences.append(Sentence(words, meaning=meaning))
    sources = {Layer.WORDS: words_source, Layer.AMR: imported}
    return [Document(builder.text, "", tuple(sentences), sources)] if sentences else []
