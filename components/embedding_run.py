"""Trains a GNN and projects its layers in the background, showing whatever is ready."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import workers
from components.forms import construction_choice
from components.graph_panel import Recipe
from components.jobs import ensure_job, ensure_training, follow, job_status
from components.learning_run import learning_job, learning_status
from components.messages import plain
from graphnlp_core import Corpus, TextGraph
from graphnlp_core.analysis.projection import Projection, pca, project_layers
from graphnlp_core.layers import LAYERS
from graphnlp_core.learning.embedding import Embedding, embed
from graphnlp_core.learning.frames import Run
from graphnlp_core.learning.settings import EmbeddingSettings, LearningSettings, default_start
from graphnlp_core.runtime.cache import remember
from graphnlp_core.runtime.jobs import State

_LEARNED = {"learned": "Learned by IDGL"}


def chosen_graph(corpus: Corpus, controls: DeltaGenerator) -> TextGraph | None:
    """Asks for a graph in `controls`. Returns `None` while it is still being learned."""
    with controls:
        if corpus.labels is None:
            name, options = construction_choice("Graph", "embedded", corpus, _LEARNED)
        else:
            start, options = default_start(True, len(corpus.documents), LearningSettings().degree)
            titles = {start: "Nearest documents by TF-IDF", **_LEARNED}
            name = st.selectbox(
                "Graph",
                list(titles),
                format_func=titles.__getitem__,
                key="embedded_corpus",
                persist_state="session",
            )
    return _learned_graph(corpus) if name in _LEARNED else Recipe(name, options, None).graph(corpus)


def _learned_graph(corpus: Corpus) -> TextGraph | None:
    """Returns the Graph learning page's result, or shows its progress and returns `None`."""
    job = learning_job(corpus)
    follow(job, partial(learning_status, job))  # this also says if the run was cut short
    return Run.of(job.records).learned_graph() if job.state is State.DONE else None


def trained_embedding(
    graph: TextGraph, layer: str, settings: EmbeddingSettings
) -> Embedding | None:
    """Returns the result, or shows the training's progress and returns `None`."""
    job = ensure_training("embedding", partial(embed, graph, layer, settings))
    if job.records and isinstance(job.records[-1], Embedding):
        return job.records[-1]
    follow(job, partial(job_status, "embedding", job, "Training"))
    return None


def best_projection(embedding: Embedding, depth: int, seed: int) -> Projection:
    """Returns the layer's UMAP once a worker has it, and until then its PCA."""
    work = partial(project_layers, embedding.layers, seed)
    job = ensure_job("projection", workers.PROJECTION, work)
    if job.state is State.DONE:
        return job.records[depth]

    def show() -> None:
        if not job.active:
            job_status("projection", job, "UMAP")
        elif workers.PROJECTION.warm.is_set():
            st.info("This is PCA. The UMAP will replace it in a moment.")
        else:
            st.info(
                "This is PCA. UMAP is compiling, which takes a minute or two the first time on a"
                " machine, and will replace it when ready."
            )

    follow(job, show)
    return remember(pca, embedding.layers[depth])


def describe_training(graph: TextGraph, embedding: Embedding, layer: str) -> None:
    (st.markdown if embedding.trained else st.warning)(plain(embedding.summary))
    size = f"{len(graph.nodes):,} nodes, {len(graph.edges):,} edges."
    st.caption(
        plain(f"{size} {graph.origin} {LAYERS[layer].what_it_reads} Run on: {embedding.device}.")
    )
