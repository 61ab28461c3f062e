"""Compares a trained graph learner with a frozen one, over five seeds with default settings."""

import sys
from pathlib import Path
from statistics import mean, stdev

from graphnlp_core import Corpus, annotate_corpus
from graphnlp_core.formats.samples import sample_corpus, samples
from graphnlp_core.formats.texts import read_texts
from graphnlp_core.learning.frames import Run
from graphnlp_core.learning.graph_learning import learn
from graphnlp_core.learning.settings import LearningSettings

VARIANTS: dict[str, dict[str, float]] = {
    "Trained learner": {},
    "Frozen learner": {"learner_rate": 0},
    "Starting graph alone": {"start_share": 1},
}


def _cell(corpus: Corpus, score: str, changes: dict[str, float]) -> str:
    settings = (LearningSettings.parse({"seed": seed, **changes}) for seed in range(5))
    values = [
        getattr(Run.of(learn(corpus, settings=one)).checkpoints[-1], score) for one in settings
    ]
    return f"{mean(values):.3f} ± {stdev(values):.3f}"


def main() -> None:
    """Any files named on the command line are scored after the samples."""
    inputs = {"bees": samples("texts")["bees"].content, "topics": sample_corpus("topics")}
    inputs |= {Path(name).stem: read_texts(Path(name)) for name in sys.argv[1:]}
    print(f"| Input | Score | {' | '.join(VARIANTS)} |\n{'|---' * (len(VARIANTS) + 2)}|")
    for name, texts in inputs.items():
        corpus = annotate_corpus(texts.texts, texts.labels, texts.splits)
        score = "held_out_loss" if texts.labels is None else "accuracy"
        cells = [_cell(corpus, score, changes) for changes in VARIANTS.values()]
        print(f"| {name} | {score} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
