"""A run as NumPy arrays. docs/learning.md lists them."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from graphnlp_core.graph import Indices
from graphnlp_core.learning.frames import Run, Scores


def _cells(name: str, matrices: Sequence[sparse.csr_array], nodes: Indices) -> dict[str, Any]:
    """Rows of (matrix, receiver, sender), and a weight for each."""
    found = [matrix.tocoo() for matrix in matrices]
    cells = [
        np.column_stack([np.full(own.nnz, number), nodes[own.row], nodes[own.col]])
        for number, own in enumerate(found)
    ]
    return {
        f"{name}_cells": np.vstack(cells).astype(np.int32),
        f"{name}_weights": np.concatenate([own.data for own in found]).astype(np.float32),
    }


def _columns(prefix: str, scores: Sequence[Scores]) -> dict[str, Any]:
    rows = [own._asdict() | own.penalties for own in scores]
    names = [name for name in (rows[0] if rows else ()) if name != "penalties"]
    return {f"{prefix}_{name}": np.array([row[name] for row in rows], float) for name in names}


def run_arrays(run: Run) -> bytes:
    """Returns an .npz file, which loads without pickle. A value that does not apply is NaN."""
    setup, start = run.setup, run.setup.recorded_start
    frames = [frame for checkpoint in run.checkpoints for frame in checkpoint.frames]
    places = [(c.epoch, n) for c in run.checkpoints for n in range(1, len(c.frames) + 1)]
    everyone = np.arange(len(setup.names))
    arrays = {
        "names": np.array(setup.names),
        "classes": np.array(setup.classes or (), str),
        "settings": np.array(setup.settings.model_dump_json()),
        "recorded": setup.recorded,
        "frames": np.array(places),
        "changes": np.array([frame.change for frame in frames], float),
        "points": np.stack([frame.points for frame in frames]),
        **_cells("start", [setup.start], everyone),
        **_cells("learned", [frame.learned for frame in frames], setup.recorded),
        **_cells("mixed", [frame.mixed(start) for frame in frames], setup.recorded),
        **_columns("score", run.scores),
        **_columns("control", run.control.scores if run.control else ()),
    }
    if run.result:
        arrays |= _cells("final_learned", [run.result.learned], everyone)
        arrays |= _cells("final_mixed", [run.result.mixed], everyone)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()
