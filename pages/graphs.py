"""Graphs: one text under several constructions."""

import streamlit as st

from components.forms import construction_title
from components.graph_panels import graph_panels
from components.text_input import current_text
from graphnlp_core.constructions import CONSTRUCTIONS, layers_needed

state = st.session_state
showcase = [name for name in CONSTRUCTIONS if CONSTRUCTIONS[name].sample == state.sample]
state.setdefault("constructions", ["dependency", "constituency", "cooccurrence"])
names = st.sidebar.multiselect(
    "Constructions",
    sorted(CONSTRUCTIONS, key=construction_title),
    format_func=construction_title,
    key="constructions",
    persist_state="session",
    select_all=False,
)
if showcase and not set(showcase) & set(names):
    st.sidebar.button(
        "Show this sample's graphs",
        width="stretch",
        type="primary",
        on_click=state.update,
        kwargs={"constructions": showcase},
    )
graph_panels(current_text(layer for name in names for layer in layers_needed(name)), names)
