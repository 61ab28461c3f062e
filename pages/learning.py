"""Graph learning: watch IDGL change an adjacency."""

from functools import partial

import streamlit as st

from components.forms import construction_choice, settings_form
from components.jobs import follow
from components.learning_run import learning_job, show_run
from components.text_input import text_or_corpus
from components.text_view import sentence_range, text_view
from graphnlp_core.drawing.playback import READABLE_WORDS
from graphnlp_core.learning.settings import LearningSettings

with st.container(horizontal=True, vertical_alignment="bottom"):
    corpus = text_or_corpus()
    if corpus.labels is None:
        start = construction_choice("Starting graph", "start", corpus, scope="start.")
        st.session_state["learning.start"] = start
    else:
        st.selectbox("Starting graph", ["Nearest documents by TF-IDF"], disabled=True)

sentences = range(len(corpus.sentences))
if corpus.labels is None:
    with st.sidebar:
        sentences = sentence_range(corpus, "learning", READABLE_WORDS)
    text_view(corpus, "learning", sentences, READABLE_WORDS)
with st.sidebar:
    values = settings_form(LearningSettings, "idgl", main=("epochs", "iterations", "degree"))
    st.session_state["learning.settings"] = LearningSettings.parse(values)

job = learning_job(corpus)
with st.container(key="run"):
    follow(job, partial(show_run, job, sentences))
