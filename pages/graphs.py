"""Graphs: one text under several constructions."""

import streamlit as st

from components.forms import construction_title
from components.graph_panels import graph_panels
from components.text_input import current_text
from graphnlp_core.constructions import CONSTRUCTIONS

names = st.sidebar.multiselect(
    "Constructions",
    list(CONSTRUCTIONS),
    ["dependency", "constituency", "cooccurrence"],
    format_func=construction_title,
    key="constructions",
    persist_state="session",
)
graph_panels(current_text(), names)
