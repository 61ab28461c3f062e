"""Starts a graph-learning run, and shows it: progress, the player, scores and curves."""

from functools import partial
from typing import Any

import streamlit as st

from components.annotations import annotated_for, text_key
from components.browser import mount
from components.jobs import ensure_training, job_status
from components.messages import plain
from graphnlp_core import Corpus
from graphnlp_core.drawing import playback
from graphnlp_core.drawing.charts import loss_curves
from graphnlp_core.learning.frames import Checkpoint, Run, Setup
from graphnlp_core.learning.graph_learning import learn
from graphnlp_core.learning.settings import LearningSettings
from graphnlp_core.runtime.cache import content_key, remember
from graphnlp_core.runtime.jobs import Job

SLOT = "learning"
_SCORES = {
    "training_loss": "Training loss",
    "held_out_loss": "Held-out loss",
    "accuracy": "Held-out accuracy",
}


def learning_job(corpus: Corpus) -> Job[Any]:
    """The run that the Graph learning page's choices give for this input, on any page."""
    construction, options = st.session_state.get("learning.start", (None, None))
    if corpus.labels is not None:
        construction = options = None
    elif construction is not None:
        corpus = annotated_for(corpus, construction, options)
    settings = st.session_state.get("learning.settings", LearningSettings())
    return ensure_training(SLOT, partial(learn, corpus, construction, options, settings))


def learning_status(job: Job[Any]) -> None:
    job_status(SLOT, job, "Learning the graph")


def show_run(job: Job[Any], sentences: range) -> None:
    active, records = job.active, job.records[:]
    # A container, so that what follows keeps its place when the progress bar goes.
    with st.container():
        learning_status(job)
    if len(records) < 2:
        return
    setup, checkpoints = Run.of(records)
    shown = playback.shown_nodes(setup.graph, sentences)
    # While training, only the first and newest frames travel; the rest come once at the end.
    sent = [checkpoints[0], *checkpoints[1:][-1:]] if active else checkpoints
    content = {
        "run": content_key(job.key, shown),
        "text": text_key(setup.graph.corpus),
        "live": active,
        "stage": remember(playback.stage, setup, shown),
        "checkpoints": [playback.checkpoint_frames(setup, point, shown) for point in sent],
    }
    mount("player", "learning.player", content)
    _summary(setup, checkpoints, len(shown))


def _summary(setup: Setup, checkpoints: list[Checkpoint], shown: int) -> None:
    first, last, total = checkpoints[0], checkpoints[-1], len(setup.graph.nodes)
    words, curves = st.columns(2)
    with words:
        with st.container(horizontal=True):
            for name, label in _SCORES.items():
                if (value := getattr(last, name)) is not None:
                    change = f"{value - getattr(first, name):+.3f} since epoch 0"
                    st.metric(label, f"{value:.3f}", change, delta_color="off")
        st.markdown(plain(setup.statement))
        hidden = f"Showing {shown} of {total} nodes; training uses all. " if shown < total else ""
        if setup.graph.corpus.labels is not None:
            hidden += "Documents are placed and coloured by label, also where it is held out. "
        st.caption(
            plain(
                f"{hidden}The matrix is the one that the GCN uses on the whole input:"
                f" {setup.start_share:g} × the starting graph + {1 - setup.start_share:g} × the"
                f" learned one, with a mean degree of {setup.degree:.2g} in each pass."
                f" Starting graph: {setup.graph.origin} Trained on: {setup.device}."
            )
        )
    curves.plotly_chart(
        loss_curves(checkpoints, setup.epochs),
        key="learning.curves",
        config={"displayModeBar": False},
    )
