"""The plain records that training yields."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core.errors import InputError
from graphnlp_core.graph import Edges, Indices, TextGraph
from graphnlp_core.learning.settings import LearningSettings


class Progress(NamedTuple):
    """Yielded after every epoch, so that a job can be followed and stopped."""

    epoch: int
    epochs: int | None  # unknown with early stopping


class Frame(NamedTuple):
    """One pass, among the recorded nodes. Row i of a matrix holds what node i receives.

    Attributes:
        learned: The scores that were kept.
        blend: The learned part of the matrix that the GNN used, with its rows normalised.
        start_shares: The starting graph's share in each row of that matrix.
        points: The hidden layer in two dimensions, turned to match the frame before.
        epsilon: The threshold, if there is one.
        change: |A_t - A_(t-1)|^2 / |A_1|^2, and `None` on the first pass.
    """

    learned: sparse.csr_array
    blend: sparse.csr_array
    start_shares: NDArray[np.float32]
    points: NDArray[np.float32]
    epsilon: float | None = None
    change: float | None = None

    def mixed(self, start: sparse.csr_array) -> sparse.csr_array:
        """Returns the matrix that the GNN used, given the starting graph on the same nodes."""
        shares = self.start_shares[:, None]
        return (start * shares + self.blend * (1 - shares)).tocsr()


@dataclass(frozen=True, eq=False, kw_only=True)
class Setup:
    """A run's first record.

    Attributes:
        graph: The starting graph, on the nodes that the learned one has. A table has none.
        names: Each node's label.
        classes: Each node's class, also where it is held out, or `None` for words.
        start: The normalised starting graph, noise included.
        added: The pairs that the noise linked, as two rows.
        recorded: The nodes that frames hold: all of them, unless that would be too much.
        anchors: How many there are, or 0.
    """

    graph: TextGraph | None
    names: tuple[str, ...]
    classes: tuple[str, ...] | None
    start: sparse.csr_array
    added: Indices
    recorded: Indices
    anchors: int
    settings: LearningSettings
    statement: str
    origin: str
    device: str

    @property
    def recorded_start(self) -> sparse.csr_array:
        return self.start[self.recorded][:, self.recorded]


class Checkpoint(NamedTuple):
    """The passes of the model after some epochs, without dropout."""

    epoch: int
    frames: list[Frame]


class Scores(NamedTuple):
    """The model after some epochs, without dropout. A score that does not apply is `None`.

    Attributes:
        training_loss: Of the last prediction, without `penalties`.
        penalties: Each regulariser, weighted as in the loss.
        accuracy: On the held-out nodes.
        same_class: The share of the graph's weight, loops aside, that joins nodes of one class.
            It is of the last learned graph, or of the starting one in a control.
        restored: The share of the links that the noise deleted which the learned graph has.
        copied: The same, of the links that the noise added.
    """

    epoch: int
    training_loss: float
    penalties: dict[str, float]
    held_out_loss: float | None
    accuracy: float | None
    same_class: float | None
    restored: float | None
    copied: float | None


class Result(NamedTuple):
    """The end of training. With early stopping, it is the best epoch and not the last.

    Attributes:
        epochs: How many were trained.
        learned: The last pass's kept scores, on all nodes. With anchors, only their columns fill.
        mixed: The matrix that the GNN used, on all nodes. With anchors it is never formed, and this
            has each node's links to the anchors in place of its learned part.
    """

    checkpoint: Checkpoint
    scores: Scores
    epochs: int
    seconds: float
    learned: sparse.csr_array
    mixed: sparse.csr_array


class Control(NamedTuple):
    """The same GNN, trained on the fixed starting graph."""

    scores: list[Scores]
    final: Scores


class Run(NamedTuple):
    """A graph-learning run's records, sorted out. One that was stopped has no `result`."""

    setup: Setup
    checkpoints: list[Checkpoint]
    scores: list[Scores]
    result: Result | None
    control: Control | None

    @staticmethod
    def of(records: Iterable[object]) -> "Run":
        """Checkpoints end with the result's. Scores go on past it, to where training stopped."""
        setup, *rest = records
        assert isinstance(setup, Setup)
        checkpoints = [record for record in rest if isinstance(record, Checkpoint)]
        result = next((record for record in rest if isinstance(record, Result)), None)
        if result:
            earlier = [own for own in checkpoints if own.epoch < result.checkpoint.epoch]
            checkpoints = [*earlier, result.checkpoint]
        scores = [record for record in rest if isinstance(record, Scores)]
        control = next((record for record in rest if isinstance(record, Control)), None)
        return Run(setup, checkpoints, scores, result, control)

    def learned_graph(self) -> TextGraph:
        """Returns the final matrix as undirected edges, averaging the two directions."""
        graph, result = self.setup.graph, self.result
        if graph is None or result is None:
            raise InputError("Only a finished run on a text or a corpus has a graph of that text.")
        pairs = sparse.triu((result.mixed + result.mixed.T) / 2, k=1).tocoo()
        start = self.setup.start + self.setup.start.T
        is_starting = start[pairs.row, pairs.col] > 0 if pairs.nnz else np.zeros(0, bool)
        relations = np.where(is_starting, "starting", "learned").tolist()
        through = (
            f" The learned edges join nodes to {self.setup.anchors} random anchors, through which"
            " the learner passed its messages."
        )
        return replace(
            graph,
            edges=Edges.of(pairs.row, pairs.col, relations, pairs.data, directed=False),
            origin=f"Learned in {result.checkpoint.epoch} epochs."
            + through * bool(self.setup.anchors),
            evidence=None,
        )
