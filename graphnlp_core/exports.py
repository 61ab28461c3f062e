"""Every format that a graph can be saved in."""

from typing import TYPE_CHECKING

from graphnlp_core.errors import InputError
from graphnlp_core.formats.graphs import write_edge_table, write_graphml, write_json
from graphnlp_core.graph import TextGraph

if TYPE_CHECKING:
    from graphnlp_core.drawing.panel import Panel

_WRITERS = {
    "json": write_json,
    "csv": write_edge_table,
    "graphml": write_graphml,
    "penman": TextGraph.to_penman,
}
PICTURES = ("html", "svg")
FORMATS = (*_WRITERS, *PICTURES)
_FREE_NODES = 150


def export(graph: TextGraph, format: str, panel: "Panel | None" = None) -> str:
    """Returns a file's contents.

    A picture shows `panel`, or else as much of the graph as can be drawn, and says what is hidden.
    The other formats hold the whole graph.
    """
    if format in _WRITERS:
        return _WRITERS[format](graph)
    if format not in PICTURES:
        raise InputError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")

    from graphnlp_core.drawing.panel import draw
    from graphnlp_core.drawing.standalone import standalone_html
    from graphnlp_core.drawing.svg import svg

    panel = panel or draw(graph, range(len(graph.corpus.sentences)), _FREE_NODES)
    return (svg if format == "svg" else standalone_html)(panel, f"{panel.counts} {graph.origin}")
