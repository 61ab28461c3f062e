"""A word or node that the user picked in one view, found again in any graph of the text."""

from typing import NamedTuple

import numpy as np

from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import TextGraph


class Pick(NamedTuple):
    """A node's id, and the words of the text that stand for it."""

    id: str
    words: tuple[int, ...]

    @staticmethod
    def of(graph: TextGraph, node: int, text: Corpus) -> "Pick":
        return Pick(graph.nodes.ids[node], tuple(graph.word_heads(text)[[node]].indices.tolist()))


def nodes_for(graph: TextGraph, pick: Pick, text: Corpus) -> list[int]:
    """Returns the picked node itself, or else the smallest nodes over each of its words.

    A graph of words that leaves a word out has no node for it, whatever else covers it.
    """
    nodes = graph.nodes
    # Another annotator may give a word's id to a different word.
    if not pick.id.startswith("word:") and pick.id in nodes.ids:
        return [nodes.ids.index(pick.id)]
    usable = np.isin(nodes.families, ("word", "type", "character"))
    usable = usable[nodes.span_nodes] | ~usable.any()
    document, starts, ends = nodes.span_offsets.T
    found: set[int] = set()
    for own, start, end in text.word_spans[list(pick.words)]:
        over = np.flatnonzero(usable & (document == own) & (starts < end) & (ends > start))
        if len(over):
            lengths = (ends - starts)[over]
            found.update(nodes.span_nodes[over[lengths == lengths.min()]].tolist())
    return sorted(found)
