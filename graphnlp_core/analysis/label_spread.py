"""Label propagation on any graph, from the nodes that the user labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphnlp_core.algorithms.propagation import UNREACHED, spread_labels
from graphnlp_core.analysis.links import checked_numbers, link_weights
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices, TextGraph


class Propagation(NamedTuple):
    """Every round at once: a node keeps the label that it takes, so `after` can replay them.

    Attributes:
        labels: Each node's label at the end, or `None` if none reaches it.
        rounds: The round in which each node took its label: 0 if given, and -1 if never.
        shares: That label's share of the weight of the node's labelled neighbours in that round.
    """

    labels: tuple[str | None, ...]
    rounds: Indices
    shares: NDArray[np.float64]
    note: str

    @property
    def last_round(self) -> int:
        return int(self.rounds.max())

    def after(self, rounds: int) -> list[str | None]:
        """Returns each node's label after that many rounds."""
        pairs = zip(self.labels, self.rounds.tolist(), strict=True)
        return [label if taken <= rounds else None for label, taken in pairs]


def propagate_labels(
    graph: TextGraph, given: Mapping[int, str], *, directed: bool = False, seed: int = 0
) -> Propagation:
    """In each round, unlabelled nodes take the heaviest label among their neighbours.

    The seed breaks ties. With `directed`, labels travel only along arrows.
    """
    if not len(checked_numbers(given, len(graph.nodes), "node")):
        raise InputError("Label at least one node, so that there is a label to spread.")
    names = sorted(set(given.values()))
    numbers = np.full(len(graph.nodes), UNREACHED)
    numbers[list(given)] = [names.index(name) for name in given.values()]
    weights, note = link_weights(graph, directed)
    found, rounds, shares = spread_labels(weights, numbers, seed)
    labels = tuple(None if number == UNREACHED else names[number] for number in found.tolist())
    if unreached := labels.count(None):
        note = f"Nodes that no label reaches stay unlabelled: {unreached:,} here. {note}".strip()
    return Propagation(labels, rounds, shares, note)
