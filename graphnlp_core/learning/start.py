"""The graph that learning starts from, and the noise that can be put into it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core import limits
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Edges, Indices, Nodes, TextGraph
from graphnlp_core.learning.metrics import Links

_MOST_TYPES = 40


class Noise(NamedTuple):
    """Pairs of nodes, as two rows with the lower number first, and the added ones' edge types."""

    deleted: Indices
    added: Indices
    types: Indices


class Start(NamedTuple):
    """Row i of `weights` is what node i receives. `types` numbers each edge's type from 1."""

    weights: sparse.csr_array
    types: sparse.csr_array

    @staticmethod
    def of(weights: sparse.csr_array) -> "Start":
        """Edges of one type. One whose weight is not positive sends nothing."""
        kept = sparse.csr_array(weights.multiply(weights > 0), dtype=np.float32)
        kept.eliminate_zeros()
        return Start(kept, (kept > 0).astype(np.int64))

    def without(self, hidden: NDArray[np.bool_]) -> "Start":
        kept = sparse.diags_array(~hidden, dtype=np.int8)
        return Start(*((kept @ matrix @ kept).tocsr() for matrix in self))

    def noise(self, deleted_share: float, added_share: float, seed: int) -> Noise:
        """Picks links to delete, and unlinked pairs to add, as shares of the links."""
        random, size = np.random.default_rng(seed), self.weights.shape[0]
        linked = sparse.triu(self.types.maximum(self.types.T), k=1, format="coo")
        deleted = random.permutation(linked.nnz)[: round(deleted_share * linked.nnz)]
        # Pair (i, j) with i < j is number j (j - 1) / 2 + i, so no list of all pairs is needed.
        rows, columns = (ends.astype(np.int64) for ends in linked.coords)
        taken, pairs = columns * (columns - 1) // 2 + rows, size * (size - 1) // 2
        count = min(round(added_share * linked.nnz), pairs - linked.nnz)
        drawn = random.choice(pairs, count + linked.nnz, replace=False) if count else taken[:0]
        drawn = drawn[~np.isin(drawn, taken)][:count]
        later = ((1 + np.sqrt(1 + 8 * drawn)) // 2).astype(np.int64)
        added = np.stack([drawn - later * (later - 1) // 2, later])
        # A type of their own would give the false edges away.
        types = random.choice(linked.data, count) if count else drawn
        return Noise(np.stack([rows, columns])[:, deleted], added, types)

    def with_noise(self, noise: Noise) -> "Start":
        def both_ways(pairs: Indices, values: object) -> sparse.csr_array:
            cells = np.broadcast_to(np.asarray(values), pairs.shape[1]), tuple(pairs)
            half = sparse.csr_array(cells, shape=self.weights.shape)
            return half + half.T

        usual = np.median(self.weights.data) if self.weights.nnz else 1
        gone = both_ways(np.hstack([noise.deleted, noise.added]), 1)
        weights, types = (
            (own - own.multiply(gone) + both_ways(noise.added, values)).astype(own.dtype)
            for own, values in zip(self, (usual, noise.types), strict=True)
        )
        return Start(weights, types)

    def normalised(self) -> sparse.csr_array:
        """D^-1/2 (A + I) D^-1/2, where D sums what each node sends. A loop is not added twice."""
        looped = self.weights + sparse.diags_array(self.weights.diagonal() == 0, dtype=np.float32)
        scale = sparse.diags_array(looped.sum(axis=0) ** -0.5)
        return (scale @ looped @ scale).tocsr()

    def tensor(self, device: torch.device) -> torch.Tensor:
        """`normalised`, kept sparse for a graph too large to be learned in full."""
        matrix = self.normalised().tocoo()
        if matrix.shape[0] <= limits.DENSE_NODES:
            return torch.tensor(matrix.toarray(), device=device)
        ends = torch.tensor(np.stack(matrix.coords))
        return torch.sparse_coo_tensor(
            ends, matrix.data, matrix.shape, device=device, check_invariants=False
        ).coalesce()

    def as_graph(self, corpus: Corpus, nodes: Nodes, origin: str) -> TextGraph:
        pairs = sparse.triu(self.weights, k=1).tocoo()
        edges = Edges.of(pairs.row, pairs.col, "starting", pairs.data, directed=False)
        return TextGraph(corpus=corpus, nodes=nodes, edges=edges, origin=origin)

    def links(self, device: torch.device) -> Links:
        cells = self.types.tocoo()
        columns = np.stack([*cells.coords, cells.data - 1]).astype(np.int64)
        return Links(*torch.tensor(columns, device=device))


def edge_types(graph: TextGraph) -> list[str]:
    """The relations that get a type of their own, in each direction. The rest share type 1."""
    names, counts = np.unique(graph.edges.relations, return_counts=True)
    return names[np.argsort(-counts, kind="stable")][:_MOST_TYPES].tolist()


def start_on_words(graph: TextGraph, types: list[str]) -> Start:
    """Projects a graph onto its words, where messages run both ways."""
    pairs = graph.most_word_pairs()
    advice = "Start from another graph, or use a part of the text."
    limits.check_size(pairs, limits.GRAPH_EDGES, "This graph links {} pairs of words", advice)
    links = graph.on_words()
    start = Start.of(links.maximum(links.T))
    numbers = start.types
    for number, name in enumerate(types, start=1):
        own = replace(graph, edges=graph.edges[graph.edges.relations == name]).on_words() > 0
        numbers = numbers.maximum(2 * number * own).maximum((2 * number + 1) * own.T)
    return start._replace(types=numbers.multiply(start.types).tocsr())
