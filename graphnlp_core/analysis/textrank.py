"""Keywords and key sentences from the scores of any graph's nodes (Mihalcea and Tarau, 2004)."""

import math
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from graphnlp_core.algorithms.ranking import Scores, best_first
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import TextGraph

_KEYWORD_TAGS = {"NOUN", "PROPN", "ADJ"}
_PHRASE_WORDS = 5


class Keyword(NamedTuple):
    """A word or phrase, the walk's time on it, and the word numbers of each occurrence."""

    text: str
    score: float
    occurrences: tuple[range, ...]


class KeySentence(NamedTuple):
    """`number` is a position in the corpus's sentences."""

    text: str
    score: float
    number: int


def keywords(graph: TextGraph, scores: Scores, count: int = 10) -> list[Keyword]:
    """Takes the best third of the nouns and adjectives, and joins those that are adjacent.

    At least `count` words are taken. A phrase scores the sum over its occurrences' words.
    """
    corpus, shares = graph.corpus, _word_shares(graph, scores)
    forms, totals = _candidates(corpus, shares)
    ranked = sorted(totals.values(), reverse=True)[: max(count, math.ceil(len(totals) / 3))]
    least = ranked[-1] * (1 - 1e-9) if ranked else math.inf
    taken = {form for form, total in totals.items() if total >= least}
    phrases: dict[tuple[str, ...], list[range]] = {}
    for placed in corpus.sentences:
        for is_keyword, run in groupby(placed.words, lambda word: forms[word] in taken):
            words = list(run) if is_keyword else []
            for first in words[::_PHRASE_WORDS]:
                span = range(first, min(first + _PHRASE_WORDS, words[-1] + 1))
                phrases.setdefault(tuple(forms[span.start : span.stop]), []).append(span)
    found = list(phrases.values())
    sums = np.array([sum(shares[word] for span in spans for word in span) for spans in found])
    return [
        Keyword(corpus.line_of(found[best][0]), float(sums[best]), tuple(found[best]))
        for best in best_first(sums)[:count]
    ]


def key_sentences(graph: TextGraph, scores: Scores, count: int = 3) -> list[KeySentence]:
    """Returns the best sentences first. Sentences that are nodes have their own scores.

    In any other graph a sentence scores the sum of its distinct nouns' and adjectives' scores,
    over the root of its length. A short one counts as of median length, or headings would win.
    """
    corpus, nodes = graph.corpus, graph.nodes
    own = np.array([kind == "sentence" for kind in nodes.kinds], dtype=bool)[nodes.span_nodes]
    if own.any():
        sentences = corpus.sentence_of_word[nodes.span_heads[own]]
        sums = np.bincount(sentences, scores[nodes.span_nodes[own]]).astype(np.float64)
    else:
        forms, totals = _candidates(corpus, _word_shares(graph, scores))
        runs = [forms[placed.words.start : placed.words.stop] for placed in corpus.sentences]
        lengths = np.array([len(run) for run in runs])
        sums = np.array([math.fsum(totals[form] for form in set(run) if form) for run in runs])
        sums /= np.sqrt(lengths.clip(np.median(lengths)))
    return [
        KeySentence(corpus.line_of(corpus.sentences[best].words), float(sums[best]), best)
        for best in best_first(sums)[:count].tolist()
        if sums[best] > 0
    ]


def _word_shares(graph: TextGraph, scores: Scores) -> list[float]:
    """Shares each node's score equally between the word occurrences that it covers."""
    covered = graph.nodes.coverage(len(graph.corpus.words))
    return (covered.T @ (scores / covered.sum(axis=1).clip(1))).tolist()


def _candidates(corpus: Corpus, shares: list[float]) -> tuple[list[str], dict[str, float]]:
    """Returns each word's form, or "" if it cannot be a keyword, and each form's score."""
    stop_words = ENGLISH_STOP_WORDS if corpus.language == "en" else frozenset()
    forms = []
    totals: dict[str, float] = defaultdict(float)
    for word, share in zip(corpus.words, shares, strict=True):
        fits = word.upos in _KEYWORD_TAGS if word.upos else word.form not in stop_words
        if share and fits and not word.hidden and any(map(str.isalpha, word.text)):
            forms.append(word.form)
            totals[forms[-1]] += share
        else:
            forms.append("")
    return forms, totals
