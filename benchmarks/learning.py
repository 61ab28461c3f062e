"""Compares a trained graph learner with a frozen one and with none, over five seeds."""

import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from graphnlp_core import Corpus, Layer, annotate_corpus
from graphnlp_core.formats.samples import sample_corpus, samples
from graphnlp_core.formats.texts import read_texts
from graphnlp_core.learning.frames import Run
from graphnlp_core.learning.graph_learning import learn
from graphnlp_core.learning.settings import LearningSettings

SEEDS = range(5)


def spread(values: Sequence[Any], percent: bool) -> str:
    scale, places = (100, 1) if percent else (1, 3)
    return f"{scale * mean(values):.{places}f} ± {scale * stdev(values):.{places}f}"


def _scores(corpus: Corpus, score: str, seed: int) -> list[float]:
    trained, frozen = (
        Run.of(learn(corpus, settings=LearningSettings.parse({"seed": seed, **changes})))
        for changes in ({}, {"learner_rate": 0})
    )
    found = [run.result and run.result.scores for run in (trained, frozen)]
    return [getattr(own, score) for own in (*found, trained.control and trained.control.final)]


def main() -> None:
    """Any files named on the command line are scored after the samples."""
    inputs = {"bees": samples("texts")["bees"].content, "topics": sample_corpus("topics")}
    inputs |= {Path(name).stem: read_texts(Path(name)) for name in sys.argv[1:]}
    print(
        "| Input | Score | Trained learner | Frozen learner | Fixed graph |\n|---|---|---|---|---|"
    )
    for name, texts in inputs.items():
        layers = [] if texts.labels else [Layer.TAGS, Layer.DEPENDENCIES]
        corpus = annotate_corpus(texts.texts, texts.labels, texts.splits, layers=layers)
        score = "accuracy" if texts.labels else "held_out_loss"
        columns = zip(*(_scores(corpus, score, seed) for seed in SEEDS), strict=True)
        cells = (spread(own, percent=bool(texts.labels)) for own in columns)
        print(f"| {name} | {score} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
