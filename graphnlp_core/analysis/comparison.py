"""Compares graphs of one text by the pairs of words that they link."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core import limits
from graphnlp_core.algorithms.word_matching import split_characters
from graphnlp_core.constructions import parts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Sentence, Word
from graphnlp_core.graph import Edges, Layout, Nodes, TextGraph

SHARED, FIRST_ONLY, SECOND_ONLY = "shared", "first only", "second only"


class Overlap(NamedTuple):
    """`shared[i, j]` counts the word pairs in both graphs; its diagonal, those in each."""

    shared: NDArray[np.int64]

    @property
    def jaccard(self) -> NDArray[np.float64]:
        """Pairs in both over pairs in either. It is NaN where neither graph has any."""
        own = self.shared.diagonal()
        either = own + own[:, None] - self.shared
        return np.where(either > 0, self.shared / either.clip(min=1), np.nan)


def common_ground(graphs: Sequence[TextGraph], text: Corpus) -> Corpus:
    """Returns `text`, or a copy with a word for each character if a graph has those as nodes."""
    if not any("character" in graph.nodes.kinds for graph in graphs):
        return text

    def spelt_out(document: Document, sentence: Sentence) -> Sentence:
        first, last = sentence.words[0], sentence.words[-1]
        found = split_characters(document.text, first.start, last.end)
        words = tuple(Word(typed.lstrip(), start, end) for typed, start, end in found)
        return Sentence(words or sentence.words)

    documents = (
        Document(own.text, own.language, tuple(spelt_out(own, s) for s in own.sentences), {})
        for own in text.documents
    )
    return Corpus(tuple(documents))


def word_pairs(
    graph: TextGraph, text: Corpus | None = None, words: range | None = None
) -> sparse.csr_array:
    """Returns 1 in the upper triangle where two words are linked, in whichever direction."""
    limits.check_size(
        graph.most_word_pairs(text, words),
        limits.WORD_PAIRS,
        "A graph links up to {} pairs of these words",
        "Compare fewer sentences.",
    )
    links = graph.on_words(text, words) != 0
    return sparse.triu(links + links.T, k=1, format="csr").astype(np.int8)


def overlap(
    graphs: Sequence[TextGraph], words: range | None = None, text: Corpus | None = None
) -> Overlap:
    """Words are `text`'s, or the first graph's, since annotators may split a text differently."""
    text = text or common_ground(graphs, graphs[0].corpus)
    pairs = [word_pairs(graph, text, words) for graph in graphs]
    return Overlap(np.array([[a.multiply(b).nnz for b in pairs] for a in pairs]))


def overlay(
    first: TextGraph, second: TextGraph, words: range | None = None, text: Corpus | None = None
) -> TextGraph:
    """Returns a graph over words, whose relations say which of the two graphs link each pair."""
    text = text or common_ground([first, second], first.corpus)
    cells = (
        (word_pairs(first, text, words) + 2 * word_pairs(second, text, words))
        .sorted_indices()
        .tocoo()
    )
    sides = np.array(["", FIRST_ONLY, SECOND_ONLY, SHARED], object)[cells.data]
    offset = words.start if words else 0
    return TextGraph(
        corpus=text,
        nodes=Nodes.of(text, parts.word_nodes(text)),
        edges=Edges.of(cells.row + offset, cells.col + offset, sides, directed=False, marks=sides),
        layout=Layout.ARCS,
        origin="Both graphs are projected onto these nodes: a type to all its occurrences, and a"
        " phrase or a lexicon match to its head. Directions and labels are ignored.",
        why_empty="Neither graph links two of these words.",
        evidence=_Relations(first, second, text),
    )


class _Relations:
    """Says by which relations each graph links a pair of words."""

    def __init__(self, first: TextGraph, second: TextGraph, text: Corpus) -> None:
        graphs = {"First": first, "Second": second}
        self._sides = {name: (g.edges, g.word_heads(text).T.tocsr()) for name, g in graphs.items()}

    def __call__(self, graph: TextGraph, edge: int) -> str:
        lines, pair = [], [graph.edges.sources[edge], graph.edges.targets[edge]]
        for name, (edges, nodes_of_word) in self._sides.items():
            a, b = nodes_of_word[pair].toarray() > 0
            joining = (a[edges.sources] & b[edges.targets]) | (b[edges.sources] & a[edges.targets])
            relations = ", ".join(dict.fromkeys(edges.relations[joining]))
            lines.append(f"{name} graph: {relations or 'no edge'}.")
        return "\n".join(lines)
