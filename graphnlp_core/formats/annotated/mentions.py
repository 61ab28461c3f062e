"""Reads entities and coreference from MISC: CorefUD's `Entity=`, and `NER=` tags.

udapi reads `Entity=` too, but drops an unclosed mention with only a log message and names no line.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphnlp_core.document import Entity, Mention, Sentence
from graphnlp_core.formats.annotated.rows import Block, Row
from graphnlp_core.formats.corefud import ENTITY_FIELDS, NAME_TYPE

_BRACKETS = re.compile(r"\([^()]+\)?|[^()]+\)")
_PART = re.compile(r"(.*?)(?:\[(\d+)/\d+\])?")


def _spans(block: Block, fields: list[str]) -> Iterator[tuple[str, dict[str, str], int, int]]:
    """Yields the id, fields and words of each pair of brackets, as it closes."""
    opened: dict[str, list[tuple[Row, dict[str, str], int]]] = defaultdict(list)
    end = 0
    for row in block.nodes:
        first, value = end, row.misc.get("Entity", "")
        end += "." not in row.cells["ID"]
        brackets = _BRACKETS.findall(value)
        if "".join(brackets) != value:
            row.refuse(f"has Entity={value[:40]}, whose brackets cannot be read")
        for bracket in brackets:
            parts = bracket.strip("()").split("-")
            given = dict(zip(fields, parts, strict=False))
            name = given.get("eid") or given.get("GRP") or parts[0]
            if bracket.startswith("("):
                opened[name].append((row, given, first))
            if bracket.endswith(")"):
                if not opened[name]:
                    row.refuse(f"closes a mention of {name} that is not open")
                yield name, *opened[name].pop()[1:], end
    for name, unclosed in opened.items():
        if unclosed:
            unclosed[0][0].refuse(f"opens a mention of {name} that is not closed in its sentence")


def read_mentions(
    group: Sequence[Block], sentences: Sequence[Sentence], header: str | None
) -> tuple[tuple[Entity, ...], tuple[tuple[Mention, ...], ...]]:
    """Returns named entities and chains. A discontinuous mention is kept as its first part.

    Unless the file marks its names, they are the typed mentions that a proper noun heads.
    """
    chains: dict[str, set[Mention]] = defaultdict(set)
    marked, typed = [], []
    for number, (block, sentence) in enumerate(zip(group, sentences, strict=True)):
        for name, given, first, end in _spans(block, (header or ENTITY_FIELDS).split("-")):
            chain, part = _PART.fullmatch(name).groups()  # type: ignore[union-attr]
            if first == end or part not in (None, "1"):
                continue
            chains[chain].add(Mention(number, first, end))
            label = given.get("etype") or given.get("entity")
            if found := re.search(rf"\b{NAME_TYPE}:([^,]+)", given.get("other", "")):
                marked.append(Entity(number, first, end, found[1]))
            elif label and sentence.words[sentence.head_of(first, end)].upos == "PROPN":
                typed.append(Entity(number, first, end, label))
    ordered = [tuple(sorted(c, key=_reading_order)) for c in chains.values() if len(c) > 1]
    ordered.sort(key=lambda chain: _reading_order(chain[0]))
    return tuple(sorted(marked or typed, key=_reading_order)), tuple(ordered)


def _reading_order(span: Mention | Entity) -> tuple[int, int, int]:
    return span.sentence, span.first, -span.end


def tagged_entities(group: Sequence[Block]) -> tuple[Entity, ...]:
    """Reads BIO or BIOES tags, which Stanza writes on a multi-word token and not on its words."""
    entities: list[Entity] = []
    for number, block in enumerate(group):
        for first, end, row in block.surface():
            place, _, label = (row.misc.get("NER") or row.misc.get("ner", "")).partition("-")
            last = entities[-1] if entities else Entity(-1, 0, 0, "")
            if place in "IEL" and (last.sentence, last.end, last.label) == (number, first, label):
                entities[-1] = last._replace(end=end)
            elif label:
                entities.append(Entity(number, first, end, label))
    return tuple(entities)
