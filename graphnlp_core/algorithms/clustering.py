"""Clusters of a symmetric sparse matrix of positive weights, with no loops or isolated nodes.

Each method takes the connected pieces as arrays of node numbers, and wants more clusters than
there are pieces.
"""

import heapq
from collections.abc import Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackNoConvergence, eigsh
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from graphnlp_core.algorithms.ranking import best_first, transitions
from graphnlp_core.errors import InputError
from graphnlp_core.graph import Indices

Dense = NDArray[np.float64]

_DENSE_NODES = 400  # up to here a dense matrix is both quicker and exact
_PROJECTED_COLUMNS = 64
_FACTORING_WORK = 2e9  # nodes times bandwidth squared
_LANCZOS_RESTARTS = 100
_CUTTING_WORK = 3_000_000  # nodes times edges times cuts: a few seconds of Stoer-Wagner


def pieces_of(weights: sparse.csr_array) -> list[Indices]:
    """Returns the connected components that have an edge, largest first."""
    _, piece_of = connected_components(weights, directed=False)
    return sorted((piece for piece in _groups(piece_of) if len(piece) > 1), key=len, reverse=True)


def whole_pieces(pieces: Sequence[Indices], count: int) -> list[Indices]:
    """Deals pieces, largest first, into `count` clusters of similar size. No edge is cut."""
    dealt: list[tuple[int, int, list[Indices]]] = [(0, number, []) for number in range(count)]
    for piece in pieces:
        size, number, held = dealt[0]
        held.append(piece)
        heapq.heapreplace(dealt, (size + len(piece), number, held))
    return [np.concatenate(held) for _, _, held in dealt if held]


def spectral_clusters(
    weights: sparse.csr_array, pieces: Sequence[Indices], count: int, seed: int
) -> list[Indices]:
    """Runs k-means on the normalised Laplacian's lowest eigenvectors (Ng, Jordan and Weiss).

    Pieces are solved apart, as an iterative solver misses the eigenvalue that they share. Each gets
    a cluster for every one of the `count` lowest eigenvalues that is its own.
    """
    spare = count - len(pieces)
    spectra = [_lowest_eigenpairs(weights[piece][:, piece], spare + 1, seed) for piece in pieces]
    owners = np.repeat(np.arange(len(pieces)), [len(values) - 1 for values, _ in spectra])
    lowest = best_first(-np.concatenate([values[1:] for values, _ in spectra]))[:spare]
    shares = 1 + np.bincount(owners[lowest], minlength=len(pieces))
    return [
        piece[group]
        for piece, (_, vectors), share in zip(pieces, spectra, shares.tolist(), strict=True)
        for group in _k_means(vectors[:, :share], share, seed)
    ]


def walk_clusters(
    weights: sparse.csr_array, pieces: Sequence[Indices], count: int, seed: int, steps: int
) -> list[Indices]:
    """Runs k-means on the rows of P^t: where a walk from each node may be after t steps.

    The walk stays put half the time, or a tree would part into odd and even depths. Columns are
    divided by the root of their degree, as in Walktrap, and a large graph's are randomly projected.
    """
    nodes = np.sort(np.concatenate(pieces))
    linked, size = weights[nodes][:, nodes], len(nodes)
    random = np.random.default_rng(seed)
    rows = np.eye(size) if size <= _DENSE_NODES else random.normal(size=(size, _PROJECTED_COLUMNS))
    degrees = linked.sum(axis=1)
    rows /= np.sqrt(degrees / degrees.max())[:, None]
    step = transitions(linked)
    for _ in range(steps):
        rows = (rows + step @ rows) / 2
    return [nodes[group] for group in _k_means(rows, count, seed)]


def cut_clusters(weights: sparse.csr_array, pieces: Sequence[Indices], count: int) -> list[Indices]:
    """Makes the lightest cut in any cluster until there are enough (Saran and Vazirani).

    That is the true minimum for two clusters, and less than twice the minimum for more.
    """
    edges = np.diff(weights.indptr)
    work = [len(piece) * int(edges[piece].sum()) // 2 for piece in pieces]
    if sum(work) + max(work) * (count - len(pieces) - 1) > _CUTTING_WORK:
        raise InputError(
            f"Cutting {len(edges):,} nodes and {weights.nnz // 2:,} links into {count} clusters"
            " would take too long. Use spectral or random-walk clustering, or a shorter text."
        )

    def lightest_cut(nodes: Indices) -> tuple[float, list[Indices]]:
        if len(nodes) == 1:
            return np.inf, []
        weight, sides = nx.stoer_wagner(nx.from_scipy_sparse_array(weights[nodes][:, nodes]))
        return weight, [nodes[sorted(side)] for side in sides]

    clusters = list(pieces)
    cuts: list[tuple[float, list[Indices]]] = []
    while len(clusters) < count:
        cuts += [lightest_cut(nodes) for nodes in clusters[len(cuts) :]]
        chosen = int(np.argmin([weight for weight, _ in cuts]))
        del clusters[chosen]
        clusters += cuts.pop(chosen)[1]
    return clusters


def cut_and_modularity(weights: sparse.csr_array, clusters: Indices) -> tuple[float, float]:
    """Returns the weight of the edges between clusters, and Newman's modularity."""
    edges = weights.tocoo()
    if not edges.nnz:
        return 0.0, 0.0
    _, numbers = np.unique(clusters, return_inverse=True)
    total, between = edges.data.sum(), edges.data[numbers[edges.row] != numbers[edges.col]].sum()
    volumes = np.bincount(numbers[edges.row], edges.data) / total
    return float(between / 2), float(1 - between / total - volumes @ volumes)


def _lowest_eigenpairs(weights: sparse.csr_array, count: int, seed: int) -> tuple[Dense, Dense]:
    """Returns eigenvalues of a connected graph's normalised Laplacian, rising, and vectors."""
    size = weights.shape[0]
    scale = sparse.diags_array(weights.sum(axis=1) ** -0.5)
    laplacian = (sparse.eye_array(size) - scale @ weights @ scale).tocsc()
    start = np.random.default_rng(seed).normal(size=size)
    if size <= _DENSE_NODES:
        values, vectors = np.linalg.eigh(laplacian.toarray())
    elif size * _bandwidth(weights) ** 2 <= _FACTORING_WORK:
        # A long, thin graph, such as a chain of sentences, is slow to iterate but quick to factor.
        values, vectors = eigsh(laplacian, count, sigma=-1e-9, v0=start, tol=1e-6)
    else:
        # The solver's tolerance is relative, so it is given eigenvalues near 1 rather than near 0.
        flipped = sparse.eye_array(size) - laplacian
        try:
            values, vectors = eigsh(
                flipped, count, which="LA", v0=start, tol=1e-5, maxiter=_LANCZOS_RESTARTS,
                ncv=2 * count + 30,
            )  # fmt: skip
        except ArpackNoConvergence:
            raise InputError(
                "This graph's eigenvectors take too long to find. Use random-walk clustering."
            ) from None
        values = 1 - values
    order = np.argsort(values, kind="stable")[:count]
    return values[order], vectors[:, order]


def _bandwidth(weights: sparse.csr_array) -> int:
    position = np.argsort(reverse_cuthill_mckee(weights, symmetric_mode=True))
    edges = weights.tocoo()
    return int(np.abs(position[edges.row] - position[edges.col]).max())


def _k_means(rows: Dense, count: int, seed: int) -> list[Indices]:
    """Clusters rows by their direction."""
    means = KMeans(count, n_init=10 if len(rows) <= _DENSE_NODES else 2, random_state=seed)
    return _groups(means.fit_predict(normalize(rows)))


def _groups(group_of: Indices) -> list[Indices]:
    order = np.argsort(group_of, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group_of[order])) + 1)
