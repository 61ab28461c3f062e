"""A word or node that the user picked in one view, found again in any graph of the text."""

from typing import NamedTuple

import numpy as np

from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import TextGraph


class Pick(NamedTuple):
    """A node's id, the words of the text that stand for it, and its label."""

    id: str
    words: tuple[int, ...]
    label: str = ""

    @staticmethod
    def of(graph: TextGraph, node: int, text: Corpus) -> "Pick":
        words = tuple(graph.word_heads(text)[[node]].indices.tolist())
        return Pick(graph.nodes.ids[node], words, graph.nodes.labels[node])


def nodes_for(graph: TextGraph, pick: Pick, text: Corpus) -> list[int]:
    """Returns the picked node itself, or else the smallest nodes over each of its words.

    A graph of words that leaves a word out has no node for it, whatever else covers it.
    """
    nodes = graph.nodes
    # Under other options or another annotator, a numbered id may be that of a different node.
    if pick.id in nodes.ids and Pick.of(graph, nodes.ids.index(pick.id), text) == pick:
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
