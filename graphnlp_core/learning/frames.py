"""The plain records that training yields."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphnlp_core.graph import Edges, TextGraph


def mix(start: Any, blend: Any, start_share: float) -> Any:
    """The adjacency that the GCN uses, for tensors and sparse arrays alike."""
    return start_share * start + (1 - start_share) * blend


class Progress(NamedTuple):
    """Yielded after every epoch, so that a job can be followed and stopped."""

    epoch: int
    epochs: int


class Frame(NamedTuple):
    """One refinement pass on the whole input. See `idgl.Pass`."""

    learned: sparse.csr_array
    blend: sparse.csr_array
    epsilon: float
    change: float | None


@dataclass(frozen=True, eq=False)
class Setup:
    """A run's first record.

    Attributes:
        graph: The starting graph, on the nodes that the learned one has.
        start: Its normalised adjacency; row i holds what node i receives.
        degree: The target mean degree in force.
    """

    graph: TextGraph
    start: sparse.csr_array
    start_share: float
    degree: float
    epochs: int
    statement: str
    device: str

    def mixed(self, frame: Frame) -> sparse.csr_array:
        """Returns the matrix that the GCN used in this pass."""
        return mix(self.start, frame.blend, self.start_share)


class Checkpoint(NamedTuple):
    """The model after some epochs, without dropout. Losses leave out the graph penalties."""

    epoch: int
    frames: list[Frame]
    training_loss: float
    held_out_loss: float | None
    accuracy: float | None


class Run(NamedTuple):
    """A graph-learning run's records, sorted out."""

    setup: Setup
    checkpoints: list[Checkpoint]

    @staticmethod
    def of(records: Iterable[object]) -> "Run":
        setup, *rest = records
        assert isinstance(setup, Setup)
        return Run(setup, [record for record in rest if isinstance(record, Checkpoint)])

    def learned_graph(self) -> TextGraph:
        """Returns the final matrix as undirected edges, averaging the two directions."""
        setup, checkpoint = self.setup, self.checkpoints[-1]
        frame = checkpoint.frames[-1]
        mixed = setup.mixed(frame)
        pairs = sparse.triu((mixed + mixed.T) / 2, k=1).tocoo()
        learned = (frame.blend + frame.blend.T).toarray()[pairs.row, pairs.col] > 0
        relations = np.where(learned, "learned", "starting").tolist()
        return replace(
            setup.graph,
            edges=Edges.of(pairs.row, pairs.col, relations, pairs.data, directed=False),
            origin=f"Learned by IDGL in {checkpoint.epoch} epochs.",
            evidence=None,
        )
