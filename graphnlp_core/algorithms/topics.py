"""Latent Dirichlet allocation, started so that it finds sensible topics in little text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import digamma
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

_PRIOR = 0.1  # a text is about few topics, and a topic has few words
_STARTS = 4
_NMF_STEPS = 30
_PASSES = 5


class Topics(NamedTuple):
    """Each text's shares of the topics, and the expected count of each word in each topic."""

    shares: NDArray[np.float64]
    word_counts: NDArray[np.float64]


def fit_topics(counts: sparse.csr_array, topics: int, seed: int) -> Topics:
    """Fits LDA by batch variational Bayes to a texts-by-words matrix of counts."""
    texts = counts.shape[0]
    model = LatentDirichletAllocation(
        topics,
        doc_topic_prior=_PRIOR,
        topic_word_prior=_PRIOR,
        # With these three, `partial_fit` is one batch pass. `fit` would discard our start.
        learning_decay=0,
        batch_size=texts,
        total_samples=texts,
        random_state=seed,
    ).partial_fit(counts[:1])
    start = model.components_ = _starting_counts(counts, topics, seed) + _PRIOR
    model.exp_dirichlet_component_ = np.exp(digamma(start) - digamma(start.sum(axis=1))[:, None])
    for _ in range(_PASSES):
        model.partial_fit(counts)
    return Topics(model.transform(counts), model.components_ - _PRIOR)


def _starting_counts(counts: sparse.csr_array, topics: int, seed: int) -> NDArray[np.float64]:
    """Deals each text's words among the factors of the best of a few NMFs of the TF-IDF matrix.

    From a random start, LDA on a small corpus leaves most texts in the topic where they first fell.
    """
    weights, random = TfidfTransformer().fit_transform(counts), np.random.RandomState(seed)
    factors = [
        NMF(topics, init="random", max_iter=_NMF_STEPS, tol=0, random_state=random)
        for _ in range(_STARTS)
    ]
    with np.errstate(invalid="ignore"):  # an exact fit's error can be the root of a tiny negative
        fitted = [(factor, factor.fit_transform(weights)) for factor in factors]
    best, loadings = min(fitted, key=lambda each: np.nan_to_num(each[0].reconstruction_err_))
    return normalize(loadings * np.linalg.norm(best.components_, axis=1), "l1").T @ counts
