"""MUC, B-cubed and CEAF-e with counts pooled over documents (Pradhan et al., 2014)."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

Chains = Sequence[Collection[Hashable]]


def _counts(gold: Chains, ours: Chains) -> np.ndarray:
    """Returns, for each measure, recall's and precision's numerator and denominator."""
    chain_of = {mention: number for number, chain in enumerate(ours) for mention in chain}
    shared = np.zeros((len(gold), len(ours)))
    for row, chain in enumerate(gold):
        for column, count in Counter(chain_of[m] for m in chain if m in chain_of).items():
            shared[row, column] = count
    keys, responses = (np.array([len(chain) for chain in side]) for side in (gold, ours))
    links = (shared - 1).clip(min=0).sum()
    likeness = 2 * shared / np.add.outer(keys, responses)
    aligned = likeness[linear_sum_assignment(likeness, maximize=True)].sum()
    squares = shared**2
    recalled, precise = (squares.sum(axis=1) / keys).sum(), (squares.sum(axis=0) / responses).sum()
    return np.array(
        [
            [links, (keys - 1).sum(), links, (responses - 1).sum()],
            [recalled, keys.sum(), precise, responses.sum()],
            [aligned, len(gold), aligned, len(ours)],
        ]
    )


def coreference_f1(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, float]:
    """Scores (gold, predicted) pairs. CoNLL F1 is the mean of the other three."""
    totals = np.sum([_counts(gold, ours) for gold, ours in documents], axis=0)
    recall, precision = (totals[:, ::2] / totals[:, 1::2].clip(min=1)).T
    scores = 2 * recall * precision / (recall + precision).clip(min=1e-12)
    return dict(zip(("MUC", "B3", "CEAFe", "CoNLL"), [*scores, scores.mean()], strict=True))
