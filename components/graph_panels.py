"""The text and its graphs side by side, linked by the words that they cover."""

import logging
from typing import Any

import streamlit as st

from components.browser import mount
from components.forms import construction_options, construction_title
from components.messages import plain
from components.text_view import sentence_range, text_view
from graphnlp_core import Corpus, GraphNLPError, build
from graphnlp_core.drawing.network import network_data
from graphnlp_core.drawing.panel import MOST_NODES, READABLE_NODES, READABLE_WORDS, draw
from graphnlp_core.runtime.cache import content_key, remember

_LOG = logging.getLogger(__name__)


def _panel_content(
    name: str, corpus: Corpus, options: dict[str, object], sentences: range, nodes: int
) -> dict[str, Any]:
    graph = remember(build, name, corpus, **options)
    panel = draw(graph, sentences, nodes)
    notes = [panel.counts, graph.origin]
    if any(placed.sentence.split for placed in corpus.sentences):
        notes.append("A sentence too long to parse was split.")
    return {
        "network": network_data(panel.network),
        "legend": panel.legend,
        "inReadingOrder": panel.in_reading_order,
        "caption": " ".join(notes),
        "problem": "" if len(graph.edges) else f"No edges. {graph.why_empty}",
    }


def _panel(name: str, corpus: Corpus, sentences: range, nodes: int, alone: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{construction_title(name)}**", width="stretch")
        options = construction_options(name)
    try:
        content = remember(_panel_content, name, corpus, options, sentences, nodes)
    except GraphNLPError as error:
        st.warning(plain(str(error)))
    except Exception:
        _LOG.exception("The %s panel failed.", name)
        st.error("This graph could not be built. The server's log has the details.")
    else:
        mount("panel", f"panel.{name}", {**content, "alone": alone, "text": content_key(corpus)})


def _rows(names: list[str], per_row: int | None) -> list[list[str]]:
    """By default two to a row, with an odd first one across the top."""
    if per_row is None and len(names) % 2:
        return [names[:1], *_rows(names[1:], 2)]
    size = per_row or 2
    return [names[start : start + size] for start in range(0, len(names), size)]


def graph_panels(corpus: Corpus, names: list[str]) -> None:
    with st.sidebar:
        sentences = sentence_range(corpus, "graphs", READABLE_WORDS)
        with st.expander("Drawing"):
            nodes = st.number_input(
                "Nodes shown",
                2,
                MOST_NODES,
                READABLE_NODES,
                10,
                help="Graphs with no reading order show this many of their strongest nodes.",
                key="nodes_shown",
                persist_state="session",
            )
            per_row = st.segmented_control(
                "Panels in a row", [1, 2, 3, 4], key="per_row", persist_state="session"
            )
    text_view(corpus, "graphs", sentences, READABLE_WORDS)
    if not names:
        st.info("Choose at least one construction in the sidebar.")
    for row in _rows(names, per_row):
        for name, column in zip(row, st.columns(len(row), gap="small"), strict=True):
            with column:
                _panel(name, corpus, sentences, nodes, alone=len(row) == 1)
