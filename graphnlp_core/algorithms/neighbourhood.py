"""The part of a knowledge base around some concepts, scored by personalised PageRank."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphnlp_core.algorithms.ranking import Scores, pagerank
from graphnlp_core.graph import Edges, Indices

_BACKWARDS = 0.25


class Neighbourhood(NamedTuple):
    """Concept numbers, the mentioned ones first; the facts among them, by position; their scores.

    A score is a concept's PageRank times the mentions that the walk restarts from, so that one
    threshold suits texts of any length.
    """

    concepts: Indices
    facts: Edges
    scores: Scores


def neighbourhood(facts: Edges, mentions: Counter[int]) -> Neighbourhood:
    """Takes the mentioned concepts and those one fact away, and walks from the mentions."""
    mentioned = np.array(list(mentions), dtype=np.int64)
    touching = facts[np.isin(facts.sources, mentioned) | np.isin(facts.targets, mentioned)]
    around = np.setdiff1d(np.concatenate([touching.sources, touching.targets]), mentioned)
    concepts = np.concatenate([mentioned, around])
    _, among = facts.among(concepts)
    weights = _walk_weights(among[among.weights > 0], len(concepts))
    restart = np.pad(np.array(list(mentions.values()), dtype=np.float64), (0, len(around)))
    restart[weights.sum(axis=1) == 0] = 0  # or their share would swell every other score
    scores = pagerank(weights, restart) * restart.sum() if restart.any() else restart
    return Neighbourhood(concepts, among, scores)


def _walk_weights(facts: Edges, size: int) -> sparse.csr_array:
    """Facts are walked both ways. Those of one relation and direction share a node's attention.

    Otherwise the many kinds of dog would drown the fact that a dog is a canine. A fact also says
    more of its subject than of its object, so it weighs less when walked against its arrow.
    """
    _, relations = np.unique(facts.relations.astype(str), return_inverse=True)
    kinds = np.concatenate([2 * relations, 2 * relations + facts.directed])
    both = facts + facts.flipped()
    _, group, sizes = np.unique(
        kinds * size + both.sources, return_inverse=True, return_counts=True
    )
    shared = both.weights / sizes[group]
    shared[len(facts) :][facts.directed] *= _BACKWARDS
    return sparse.csr_array((shared, (both.sources, both.targets)), shape=(size, size))
