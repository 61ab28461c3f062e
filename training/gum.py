"""Reads GUM's entities, coreference and discourse."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import udapi

from training.treebanks import conllu_files

Place = tuple[int, int, int]
"""A sentence, and a half-open range of its words."""


@dataclass(frozen=True)
class GumDocument:
    """
    Attributes:
        mentions: The entity type of every referring expression, named or not.
        chains: Coreference in the OntoNotes scheme, which has no single mentions.
        units: Each discourse unit's sentence, first word, head unit (from 1; 0 is the root)
            and coarse relation.
    """

    path: Path
    mentions: dict[Place, str]
    chains: list[list[Place]]
    units: list[tuple[int, int, int, str]]


def _place(mention: Any) -> Place | None:
    words = [word for word in mention.words if not word.is_empty()]
    return (words[0].root.bundle.number - 1, words[0].ord - 1, words[-1].ord) if words else None


def _unit(word: Any) -> tuple[int, int, int, str]:
    link = re.match(r"(same-unit|\w+)[^:]*:\d+(?:->(\d+))?", word.misc["Discourse"])
    assert link is not None
    return word.root.bundle.number - 1, word.ord - 1, int(link[2] or 0), link[1].lower()


def read_gum(data: Path, split: str) -> list[GumDocument]:
    documents = []
    for path in conllu_files(data, "gum", split):
        full = udapi.Document(str(path))
        onto = udapi.Document(str(path.parent.parent / "ontogum" / path.name))
        documents.append(
            GumDocument(
                path,
                {place: m.entity.etype for m in full.coref_mentions if (place := _place(m))},
                [[p for m in chain.mentions if (p := _place(m))] for chain in onto.coref_entities],
                [_unit(word) for word in full.nodes if "Discourse" in word.misc],
            )
        )
    return documents
