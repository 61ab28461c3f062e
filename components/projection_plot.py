"""A projection whose points can be selected, and the selected nodes' words in context."""

import html

import streamlit as st

from components.browser import mount
from components.messages import plain
from graphnlp_core import TextGraph
from graphnlp_core.analysis.clusters import node_clusters
from graphnlp_core.analysis.context import in_context
from graphnlp_core.analysis.groups import node_labels, node_tags
from graphnlp_core.analysis.projection import Matrix, Projection
from graphnlp_core.drawing.charts import projection_figure
from graphnlp_core.runtime.cache import content_key, remember

_MOST_LINES = 100
# The buttons are listed, so that Plotly's own upload button is not among them.
_PLOT_CONFIG = {
    "displaylogo": False,
    "displayModeBar": True,
    "modeBarButtons": [["lasso2d", "select2d", "zoom2d", "pan2d", "autoScale2d"]],
}
_LINE = (
    '<p dir="auto" class="graphnlp-context" style="margin: 0 0 0.6em">{}<mark style="background:'
    ' #FFE14D; color: #16181D; padding: 0 2px">{}</mark>{}</p>'
)


def depth_choice(layers: int) -> int:
    """Returns 0 for the input features, or a layer's number."""
    return st.segmented_control(
        "Vectors",
        range(layers + 1),
        default=layers,
        required=True,
        format_func=lambda depth: f"Layer {depth}" if depth else "Input",
        key=f"depth.{layers}",
        persist_state="session",
    )


def colour_choice(graph: TextGraph, vectors: Matrix) -> list[str]:
    """Asks what to colour by, and returns each node's group."""
    ways = ["tag", "cluster"] if graph.corpus.labels is None else ["label", "cluster"]
    way = st.segmented_control(
        "Colour by",
        ways,
        default=ways[0],
        required=True,
        key=f"colour.{ways[0]}",
        persist_state="session",
    )
    if way == "cluster":
        count = st.number_input(
            "k-means clusters", 2, 8, 4, key="clusters", persist_state="session", width=150
        )
        return remember(node_clusters, vectors, count)
    return node_labels(graph) if way == "label" else node_tags(graph)


def projection_plot(graph: TextGraph, projection: Projection, groups: list[str]) -> None:
    """The selection belongs to the nodes, so it outlives a change of layer or colour."""
    nodes_key = content_key(graph.corpus, graph.nodes.ids)
    owner, selected = st.session_state.get("selection", (None, []))
    selected = selected if owner == nodes_key else []

    def keep_selection() -> None:
        if (nodes := st.session_state.projection.get("selected")) is not None:
            known = set(nodes) & set(range(len(graph.nodes)))
            st.session_state.selection = nodes_key, sorted(known)

    figure = projection_figure(projection, graph.nodes.labels, groups, selected)
    # Zoom outlives a change of selection or colour, and a drawn lasso does not.
    figure.update_layout(
        uirevision=content_key(projection), selectionrevision=content_key(selected)
    )
    content = {"figure": figure.to_plotly_json(), "config": _PLOT_CONFIG}
    plot, context = st.columns([3, 1])
    with plot:
        mount("scatter", "projection", content, on_selected_change=keep_selection)
        hint = " Near points have like vectors; the sizes of gaps mean little."
        st.caption(plain(projection.note + (hint if projection.method == "UMAP" else "")))
    with context, st.container(height=540, border=False):
        _contexts(graph, selected)


def _contexts(graph: TextGraph, selected: list[int]) -> None:
    if not selected:
        st.caption("Click a point, or draw round several, to see their words in context.")
        return
    lines = [line for node in selected for line in in_context(graph, node)]
    cut = f", the first {_MOST_LINES} of {len(lines)} places" if len(lines) > _MOST_LINES else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(selected)} selected**{cut}", width="stretch")
        st.button("Clear", on_click=st.session_state.pop, args=("selection", None))
    st.html("".join(_LINE.format(*map(html.escape, line)) for line in lines[:_MOST_LINES]))
