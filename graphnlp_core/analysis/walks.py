"""Random walks on any graph: the rank of its nodes, and how related two of its texts are."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from graphnlp_core.algorithms.ranking import DAMPING, Scores, best_first, pagerank
from graphnlp_core.analysis.links import checked_numbers, link_weights
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices, TextGraph


class Ranking(NamedTuple):
    """A score for each node, summing to 1, and the node numbers from best to worst."""

    scores: Scores
    order: Indices
    note: str


class Relatedness(NamedTuple):
    """The cosine of two walks' scores, from 0 to 1, and each walk's score for every node."""

    cosine: float
    first: Scores
    second: Scores
    note: str


def rank_nodes(
    graph: TextGraph, start: Iterable[int] = (), *, damping: float = DAMPING, directed: bool = False
) -> Ranking:
    """PageRank. Given `start` nodes it is personalised: the walk restarts only from them."""
    weights, note = link_weights(graph, directed)
    chosen = checked_numbers(start, len(graph.nodes), "node")
    restart = np.bincount(chosen, minlength=len(graph.nodes)) / 1.0 if len(chosen) else None
    scores = pagerank(weights, restart, damping)
    return Ranking(scores, best_first(scores), note)


def relatedness(
    graph: TextGraph,
    first: Iterable[int],
    second: Iterable[int],
    *,
    damping: float = DAMPING,
    directed: bool = False,
) -> Relatedness:
    """Compares walks that restart from two sets of the corpus's word numbers.

    Every word counts the same, and is shared equally between the nodes that cover it.
    """
    weights, note = link_weights(graph, directed)
    size = len(graph.corpus.words)
    covering = graph.nodes.coverage(size).astype(np.float64).tocsc()
    walks = []
    for name, words in (("first", first), ("second", second)):
        own = covering[:, checked_numbers(words, size, "word")]
        if not own.nnz:
            raise InputError(f"No word of the {name} text has a node in this graph.")
        walks.append(pagerank(weights, own @ (1 / own.sum(axis=0).clip(1)), damping))
    one, other = walks
    cosine = one @ other / (np.linalg.norm(one) * np.linalg.norm(other))
    if not cosine:
        note = f"No path joins the two texts in this graph. {note}".strip()
    return Relatedness(min(float(cosine), 1.0), one, other, note)
