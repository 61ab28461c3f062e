"""IDGL on Wine, Cancer and Digits: accuracy over five seeds, and speed beside the authors' code."""

import argparse
import contextlib
import io
import sys
import tempfile
import time
import types
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import yaml

from benchmarks.learning import SEEDS, spread
from graphnlp_core.learning.fitting import Training, new_model
from graphnlp_core.learning.frames import Run
from graphnlp_core.learning.graph_learning import learn_table, table_problem
from graphnlp_core.learning.tables import TABLES, table_settings

TIMED_EPOCHS = {"wine": 150, "cancer": 60, "digits": 6}
_REPEATS = 3


def their_run(checkout: Path, name: str, seed: int, **changes: object) -> tuple[float, float]:
    """Returns the authors' seconds an epoch, and test accuracy, with their settings and split."""
    folder = checkout / "src" / "config" / {"cancer": "breast_cancer"}.get(name, name)
    config: dict[str, Any] = yaml.safe_load((folder / "idgl.yml").read_text())
    # Their code imports a tokeniser and makes a scheduler, and uses neither on a table.
    sys.modules.setdefault("nltk.tokenize", types.SimpleNamespace(wordpunct_tokenize=None))  # type: ignore[arg-type]
    with (
        patch("torch.optim.lr_scheduler.ReduceLROnPlateau"),
        patch("sys.path", [str(checkout / "src"), *sys.path]),
        tempfile.TemporaryDirectory() as work,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        from core.model_handler import ModelHandler

        own = {"out_dir": f"{work}/out", "data_seed": config["seed"], "seed": seed, **changes}
        handler, started = ModelHandler(config | own), time.perf_counter()
        handler.train()
        seconds = (time.perf_counter() - started) / handler._epoch
        return seconds, handler.test()["acc"] if handler.config["save_params"] else float("nan")


def our_seconds(name: str, seed: int) -> float:
    settings = table_settings(name, seed=seed, warm_up=0, epochs=TIMED_EPOCHS[name], patience=500)
    _, task, _ = table_problem(name, settings)
    model, started = new_model(task, settings), time.perf_counter()
    *_, epochs = Training(model, task)
    return (time.perf_counter() - started) / epochs


def speed(checkout: Path, names: list[str]) -> None:
    """An epoch is a training step and a validation pass. Neither side warms up or saves."""
    print("| An epoch | Authors' code | This project | Times faster |\n|---|---|---|---|")
    for name in names:
        same = {"pretrain_epoch": 0, "max_epochs": TIMED_EPOCHS[name], "patience": 500}
        turns = [
            (their_run(checkout, name, seed, save_params=False, **same)[0], our_seconds(name, seed))
            for seed in range(_REPEATS)
        ]
        theirs, ours = map(median, zip(*turns, strict=True))
        cells = f"{1000 * theirs:,.1f} ms | {1000 * ours:,.1f} ms | {theirs / ours:.1f}"
        print(f"| {TABLES[name].title} | {cells} |", flush=True)


def accuracy(checkout: Path | None, names: list[str]) -> None:
    print("| Accuracy, % | Learned graph | Fixed graph | Authors' code |\n|---|---|---|---|")
    for name in names:
        ours, fixed = [], []
        for seed in SEEDS:
            _, _, _, result, control = Run.of(learn_table(name, table_settings(name, seed=seed)))
            assert result is not None
            assert control is not None
            ours.append(result.scores.accuracy)
            fixed.append(control.final.accuracy)
            print(f"{name}, seed {seed}: {ours[-1]:.4f}, {result.epochs} epochs", file=sys.stderr)
        theirs = [their_run(checkout, name, seed)[1] for seed in SEEDS] if checkout else []
        cells = (spread(own, percent=True) if own else "" for own in (ours, fixed, theirs))
        print(f"| {TABLES[name].title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("--checkout", type=Path, help="of hugochan/IDGL; speed needs it")
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
    arguments = parser.parse_args()
    if arguments.measure == "speed" and not arguments.checkout:
        parser.error("speed needs --checkout")
    (speed if arguments.measure == "speed" else accuracy)(arguments.checkout, arguments.tables)


if __name__ == "__main__":
    main()
