"""Writes a whole graph as JSON, CSV or GraphML."""

import io
import json

from graphnlp_core.formats.tables import write_csv
from graphnlp_core.formats.xml import legal_xml
from graphnlp_core.graph import TextGraph

_EDGE_COLUMNS = ("source", "target", "relation", "weight", "directed", "mark", "origin")


def write_json(graph: TextGraph) -> str:
    return json.dumps(graph.to_dict(), ensure_ascii=False) + "\n"


def write_edge_table(graph: TextGraph) -> str:
    label = dict(zip(graph.nodes.ids, graph.nodes.labels, strict=True))
    rows = (
        [
            *(edge.get(key, "") for key in _EDGE_COLUMNS),
            label[edge["source"]],
            label[edge["target"]],
        ]
        for edge in graph.to_dict()["edges"]
    )
    return write_csv([*_EDGE_COLUMNS, "source_label", "target_label"], rows)


def write_graphml(graph: TextGraph) -> str:
    """GraphML has no lists, so spans are JSON text."""
    import networkx

    network = graph.to_networkx()
    network.graph["origin"] = graph.origin
    for _, node in network.nodes(data=True):
        node["spans"] = json.dumps(node["spans"])
    # networkx would number each pair's edges from 0, and Gephi wants ids that are unique.
    for number, (_, _, edge) in enumerate(network.edges(data=True)):
        edge["id"] = f"e{number}"
    buffer = io.BytesIO()
    networkx.write_graphml_xml(network, buffer, edge_id_from_attribute="id")
    return legal_xml(buffer.getvalue().decode())
