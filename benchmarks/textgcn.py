"""Times the TextGCN graphs of MR and R8 beside the authors' script, and compares their edges.

Both sides start from the same cleaned text, in a fresh process, and imports are timed too.
"""

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphnlp_core import TextGraph, annotate_corpus, build

PUBLISHED_NODES = {"mr": 29_426, "R8": 15_362}
WINDOW = 20

_OURS = """
import pathlib, sys
from benchmarks.textgcn import our_graph
our_graph(pathlib.Path(sys.argv[1]), sys.argv[2])
"""
# The script imports two names that it never uses: one from NLTK, and one that SciPy has moved.
_THEIRS = """
import runpy, sys, types
unused = types.SimpleNamespace(wordnet=None, eigsh=None)
sys.modules.update({"nltk.corpus": unused, "scipy.sparse.linalg.eigen.arpack": unused})
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("build_graph", run_name="__main__")
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s CPU), {self.megabytes:,.0f} MB"


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _cleaned(data: Path, name: str) -> Path:
    return data / name.lower() / f"{name}.clean.txt"


def our_graph(data: Path, name: str) -> TextGraph:
    corpus = annotate_corpus(_lines(_cleaned(data, name)), language="en", annotator="spaces")
    return build("textgcn", corpus, window=WINDOW, punctuation=True)


def _cost(program: str, arguments: list[str | Path], folder: Path) -> Cost:
    started = time.perf_counter()
    command: list[str | Path] = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("A build failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1e6)


def time_ours(data: Path, name: str) -> Cost:
    """The median of three runs."""
    return sorted(_cost(_OURS, [data, name], Path(__file__).parents[1]) for _ in range(3))[1]


def time_theirs(data: Path, name: str, checkout: Path, work: Path) -> Cost:
    """The script reads and writes under its working folder, so the checkout stays clean."""
    (work / "data" / "corpus").mkdir(parents=True, exist_ok=True)
    shutil.copy(_cleaned(data, name), work / "data" / "corpus")
    shutil.copy(data / name.lower() / f"{name}.txt", work / "data")
    return _cost(_THEIRS, [checkout, name], work)


def _their_edges(graph: TextGraph, name: str, saved: Path) -> sparse.coo_array:
    """The upper triangle of the script's shuffled adjacency, in the order of our nodes."""
    train, test = (_lines(saved / f"{name}.{split}.index") for split in ("train", "test"))
    ids = [
        *(f"document:{number}" for number in train),
        *(f"type:{word}" for word in _lines(saved / "corpus" / f"{name}_vocab.txt")),
        *(f"document:{number}" for number in test),
    ]
    order = np.argsort(ids)[np.argsort(np.argsort(graph.nodes.ids))]
    assert np.array(ids)[order].tolist() == list(graph.nodes.ids), "The nodes differ."
    adjacency = sparse.csr_array(pickle.loads((saved / f"ind.{name}.adj").read_bytes()))
    return sparse.triu(adjacency[order][:, order], k=1, format="coo")


def _overcount(graph: TextGraph, pairs: sparse.coo_array) -> np.ndarray:
    """ln(pairs of positions / windows): what counting a repeated word again adds to a PMI."""
    node = {name: number for number, name in enumerate(graph.nodes.ids)}
    texts = [[node[f"type:{w}"] for w in each.text.split()] for each in graph.corpus.documents]
    windows = [t[at : at + WINDOW] for t in texts for at in range(max(1, len(t) - WINDOW + 1))]
    rows = np.repeat(np.arange(len(windows)), [len(window) for window in windows])
    cells = np.ones(len(rows)), (rows, np.concatenate(windows))
    counts = sparse.csr_array(cells, shape=(len(windows), len(node)))
    positions, shared = (
        (each.T @ each).tocsr().sorted_indices()[pairs.row, pairs.col]
        for each in (counts, counts.sign())
    )
    return np.log(positions.clip(min=1) / shared.clip(min=1))


def compare(data: Path, name: str, work: Path) -> str:
    graph = our_graph(data, name)
    ours, theirs = sparse.triu(graph.adjacency()), _their_edges(graph, name, work / "data")
    extra = _overcount(graph, theirs)
    corrected = sparse.coo_array(((theirs.data - extra).clip(min=0), theirs.coords), theirs.shape)
    gap = abs(corrected - ours).max()
    assert len(graph.nodes) == PUBLISHED_NODES[name], f"There are {len(graph.nodes)} nodes."
    assert gap < 1e-9, f"A weight differs by {gap}."
    return (
        f"{name}: {len(graph.nodes):,} nodes, as published. {ours.nnz:,} edges here and"
        f" {theirs.nnz:,} in the script, which counts a repeated word again in"
        f" {np.count_nonzero(extra):,}. With that undone, weights differ by at most {gap:.0e}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds mr/ and r8/, with NAME.txt, NAME.clean.txt")
    parser.add_argument("checkout", type=Path, help="a checkout of yao8839836/text_gcn")
    arguments = parser.parse_args()
    data, checkout = arguments.data.resolve(), arguments.checkout.resolve()
    print("| Corpus | Authors' script | This project | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        for name in PUBLISHED_NODES:
            theirs, ours = time_theirs(data, name, checkout, Path(work)), time_ours(data, name)
            print(f"| {name} | {theirs} | {ours} | {theirs.seconds / ours.seconds:.0f} |")
        # Last, because a child's peak memory starts from its parent's.
        for name in PUBLISHED_NODES:
            print(f"\n{compare(data, name, Path(work))}")


if __name__ == "__main__":
    main()
