"""Reads discourse units from MISC, in GUM's form: `Discourse=relation:unit->head`."""

import re
from collections.abc import Sequence

from graphnlp_core.document import Unit
from graphnlp_core.formats.annotated.rows import Block, refuse_cycles

_LINK = re.compile(r"([^:]+):([0-9]{1,9})(?:->([0-9]{1,9}))?")


def read_units(group: Sequence[Block]) -> tuple[Unit, ...]:
    """A unit runs to the next one or its sentence's end. A head outside an excerpt is no head."""
    found = []
    for number, block in enumerate(group):
        starts = [first for first, row in enumerate(block.words) if "Discourse" in row.misc]
        for first, end in zip(starts, [*starts[1:], len(block.words)], strict=False):
            link = _LINK.match(block.words[first].misc["Discourse"])
            if link is None:
                block.words[first].refuse("has a Discourse note that is not relation:unit->head")
            found.append((number, first, end, link))
    position = {link[2]: place for place, (_, _, _, link) in enumerate(found)}
    heads = [position.get(link[3], -1) + 1 for _, _, _, link in found]
    refuse_cycles(heads, [group[number].words[first] for number, first, _, _ in found])
    return tuple(
        Unit(number, first, end, position.get(link[3]), link[1] if link[3] else "root")
        for number, first, end, link in found
    )
