"""Embeddings: what each layer of a GNN makes of the nodes."""

import streamlit as st

from components.embedding_run import (
    best_projection,
    chosen_graph,
    describe_training,
    trained_embedding,
)
from components.forms import layer_choice, settings_form
from components.projection_plot import colour_choice, depth_choice, projection_plot
from components.text_input import text_or_corpus
from graphnlp_core.learning.settings import EmbeddingSettings

with st.sidebar:
    values = settings_form(EmbeddingSettings, "gnn", main=("depth", "epochs"))
    settings = EmbeddingSettings.parse(values)
choices = st.container(horizontal=True, vertical_alignment="bottom")
with choices:
    corpus = text_or_corpus()
graph = chosen_graph(corpus, choices)
with choices:
    layer = layer_choice()

if graph is not None and (embedding := trained_embedding(graph, layer, settings)):
    with st.container(horizontal=True):
        depth = depth_choice(settings.depth)
        groups = colour_choice(graph, embedding.layers[depth])
    with st.container():
        projection = best_projection(embedding, depth, settings.seed)
    projection_plot(graph, projection, groups)
    describe_training(graph, embedding, layer)
