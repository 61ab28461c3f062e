"""Node vectors to points in a plane. Distances are between directions, as with cosine."""

import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from graphnlp_core.runtime.folders import cache_folder

Matrix = NDArray[np.float32]

_FEWEST_FOR_UMAP = 5


class Projection(NamedTuple):
    """A point for each node. Nodes with the same vector share a point exactly."""

    points: Matrix
    method: Literal["UMAP", "PCA"]
    note: str


def distinct_rows(vectors: Matrix) -> tuple[Matrix, NDArray[np.int64], NDArray[np.int64]]:
    """Returns the distinct unit rows, a node with each, and each node's row."""
    unit = normalize(vectors).astype(np.float32)
    # Equal vectors differ by rounding error, which a projection would blow up into a cloud.
    # Sorting along any one direction brings them side by side.
    order = np.argsort(unit @ np.random.default_rng(0).normal(size=unit.shape[1]))
    apart = np.linalg.norm(np.diff(unit[order], axis=0), axis=1) > 1e-4
    runs = np.empty(len(unit), dtype=np.int64)
    runs[order] = np.r_[0, apart.cumsum()]
    _, first, row_of_node = np.unique(runs, return_index=True, return_inverse=True)
    return unit[first], first, row_of_node


def _principal_plane(rows: Matrix) -> Matrix:
    centred = rows - rows.mean(axis=0)
    left, scales, _ = randomized_svd(centred, min(2, *rows.shape), random_state=0)
    plane = np.zeros((len(rows), 2), dtype=np.float32)
    plane[:, : len(scales)] = (left * scales).round(6)
    return plane


def _sharing(nodes: int, distinct: int) -> str:
    if distinct == 1:
        return "There is one node." if nodes == 1 else f"All {nodes} nodes have the same vector."
    if distinct < nodes:
        return f"The {nodes} nodes have {distinct} distinct vectors; equal ones share a point."
    return ""


def pca(vectors: Matrix) -> Projection:
    rows, _, row_of_node = distinct_rows(vectors)
    return Projection(_principal_plane(rows)[row_of_node], "PCA", _sharing(len(vectors), len(rows)))


def umap(vectors: Matrix, seed: int = 0, start: Matrix | None = None) -> Projection:
    """Projects with UMAP, from `start` if given, or with PCA where UMAP would invent a shape."""
    rows, first, row_of_node = distinct_rows(vectors)
    note = _sharing(len(vectors), len(rows))
    if len(rows) < _FEWEST_FOR_UMAP:
        reason = f"UMAP needs {_FEWEST_FOR_UMAP} distinct vectors, so this is PCA."
        return pca(vectors)._replace(note=f"{note} {reason}".strip())

    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
    from umap import UMAP

    # More than a sentence's words, or a GNN's sentences fall apart into unrelated specks.
    neighbours = min(50, len(rows) - 1)
    distances, nearest = NearestNeighbors(n_neighbors=neighbours).fit(rows).kneighbors(rows)
    reducer = UMAP(
        n_neighbors=neighbours,
        min_dist=0.9,
        n_epochs=200,
        init=_principal_plane(rows) if start is None else start[first],
        precomputed_knn=(nearest.astype(np.int32), distances.astype(np.float32)),
        random_state=seed,
        n_jobs=1,
        compatibility_layout=True,  # the other optimiser compiles for 20 s more
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="precomputed_knn")  # about unused transform()
        return Projection(reducer.fit_transform(rows)[row_of_node], "UMAP", note)


def project_layers(layers: Sequence[Matrix], seed: int = 0) -> Iterator[Projection]:
    """Yields each layer's UMAP. Each starts from the one before, so that points jump less."""
    start = None
    for vectors in layers:
        projection = umap(vectors, seed, start)
        start = projection.points if projection.method == "UMAP" else None
        yield projection


def warm_up() -> None:
    """Compiles UMAP, which takes over a minute once and seconds when numba's cache has it."""
    umap(np.random.default_rng(0).normal(size=(60, 8)).astype(np.float32))
