"""The three tables of IDGL's paper, from scikit-learn, with its splits and settings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core.graph import Indices
from graphnlp_core.learning.settings import LearningSettings


class Table(NamedTuple):
    """
    Attributes:
        labels: How many are for training, and how many for validation.
        neighbours: In the starting graph, counting a row itself.
        settings: Where the paper's differ from the defaults of `LearningSettings`.
    """

    title: str
    things: str
    credit: str
    loader: str
    labels: tuple[int, int]
    split_seed: int
    neighbours: int
    settings: dict[str, object]


class Rows(NamedTuple):
    """`splits` has the rows for training, testing and validation."""

    features: NDArray[np.float32]
    classes: list[str]
    targets: Indices
    splits: tuple[Indices, Indices, Indices]
    nearest: sparse.csr_array


def _settings(*values: float) -> dict[str, object]:
    names = "start_share refined_share smoothness connectivity sparsity epsilon heads tolerance"
    return {
        **dict(zip([*names.split(), "warm_up", "later_dropout"], values, strict=True)),
        **dict.fromkeys(("learning_rate", "learner_rate"), 0.01),
        **dict.fromkeys(("weight_decay", "learner_decay"), 5e-4),
        **{"sparsifier": "epsilon", "iterations": 11, "hidden": 16, "dropout": 0.5},
        **{"random_start": True, "epochs": 10_000, "patience": 100},
    }


TABLES = {
    "wine": Table(
        "Wine",
        "wines",
        "Forina and others' chemical analyses",
        "load_wine",
        (10, 20),
        6666,
        20,
        _settings(0.8, 0.7, 0.1, 0.1, 0.3, 0.75, 1, 1e-3, 50, 0.5),
    ),
    "cancer": Table(
        "Cancer",
        "tumours",
        "Wolberg, Street and Mangasarian's Wisconsin diagnostic data",
        "load_breast_cancer",
        (10, 20),
        42,
        40,
        _settings(0.25, 0.1, 0.4, 0.2, 0.1, 0.9, 1, 1e-3, 25, 0.5),
    ),
    "digits": Table(
        "Digits",
        "images",
        "Alpaydin and Kaynak's handwritten digits",
        "load_digits",
        (50, 100),
        7545,
        24,
        _settings(0.4, 0.1, 0.4, 0.1, 0, 0.65, 8, 1e-4, 120, 0.3),
    ),
}


def table_settings(name: str, **changes: object) -> LearningSettings:
    """The paper's settings for one of `TABLES`."""
    return LearningSettings.parse(TABLES[name].settings | changes)


def load_rows(table: Table) -> Rows:
    """Standardises the features. Each row sends to its nearest by cosine, as in IDGL's code."""
    from sklearn import datasets
    from sklearn.model_selection import train_test_split
    from sklearn.neighbors import kneighbors_graph
    from sklearn.preprocessing import scale

    data = getattr(datasets, table.loader)()
    features, targets = scale(data.data).astype(np.float32), data.target

    def split(rows: Indices, count: int) -> list[Indices]:
        return train_test_split(
            rows, train_size=count, random_state=table.split_seed, stratify=targets[rows]
        )

    labelled, test = split(np.arange(len(targets)), sum(table.labels))
    train, validation = split(labelled, table.labels[0])
    nearest = kneighbors_graph(features, table.neighbours, metric="cosine", include_self=True)
    classes = [str(name).replace("_", " ") for name in data.target_names]
    return Rows(features, classes, targets, (train, test, validation), sparse.csr_array(nearest.T))
