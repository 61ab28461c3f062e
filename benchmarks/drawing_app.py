"""Draws four new random graphs at each press: our way, or with pyvis physics in iframes."""

import networkx as nx
import streamlit as st
from pyvis.network import Network

from components.browser import mount
from graphnlp_core import Corpus, Document, TextGraph
from graphnlp_core.constructions.parts import word_nodes
from graphnlp_core.document import Sentence, Word
from graphnlp_core.drawing.network import network_data
from graphnlp_core.drawing.panel import draw
from graphnlp_core.graph import Edges, Nodes

NODES, EDGES = 300, 900


def _ours(links: nx.Graph, key: str, press: int) -> None:
    words = tuple(Word(f"{node:03}", 4 * node, 4 * node + 3) for node in range(NODES))
    corpus = Corpus.of(Document(" ".join(w.text for w in words), "en", (Sentence(words),), {}))
    sources, targets = zip(*links.edges, strict=True)
    edges = Edges.of(sources, targets, "link", directed=False)
    graph = TextGraph(corpus=corpus, nodes=Nodes.of(corpus, word_nodes(corpus)), edges=edges)
    panel = draw(graph, nodes=NODES)
    content = {"network": network_data(panel.network), "legend": panel.legend}
    mount("panel", key, {**content, "caption": f"press {press}"})


def _peer(links: nx.Graph, press: int) -> None:
    """Straight edges, which is pyvis at its quickest with physics on."""
    network = Network(height="370px", cdn_resources="in_line")
    network.from_nx(links)
    network.options.edges.smooth.enabled = False
    # pyvis shows the graph at this event, though it may go on moving.
    report = f"network.once('stabilizationIterationsDone', () => parent.postMessage({press}, '*'));"
    st.iframe(network.generate_html().replace("return network;", report), height=390)


st.set_page_config(layout="wide")
if st.button("Draw"):
    st.session_state.press = st.session_state.get("press", 0) + 1
    for number, column in enumerate([*st.columns(2), *st.columns(2)]):
        links = nx.gnm_random_graph(NODES, EDGES, seed=4 * st.session_state.press + number)
        with column:
            if st.query_params["way"] == "ours":
                _ours(links, f"graph{number}", st.session_state.press)
            else:
                _peer(links, st.session_state.press)
