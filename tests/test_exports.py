import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pytest

from graphnlp_core import build, export
from graphnlp_core.errors import InputError
from tests.helpers import document, two_dogs

AWKWARD = "=SUM(A1) <b>&amp; a\x01b 😀"


def awkward_graph():
    return build("cooccurrence", document(AWKWARD), window=2)


def test_graphml_reads_back_with_unique_edge_ids():
    graph = build("hybrid", two_dogs())
    text = export(graph, "graphml")
    read = nx.parse_graphml(text, force_multigraph=True)
    assert list(read) == list(graph.nodes.ids)
    assert json.loads(read.nodes["word:0:2"]["spans"]) == [[0, 8, 11]]
    (arc,) = read["word:0:2"]["word:0:1"].values()
    assert (arc["relation"], arc["origin"], arc["directed"]) == ("nsubj", "dependency", True)
    assert (
        len({edge.get("id") for edge in ElementTree.fromstring(text).findall(".//{*}edge")}) == 14
    )


def test_text_stays_text_in_xml():
    labels = ["=sum(a1)", "<b>&amp;", "a\ufffdb", "😀"]
    read = nx.parse_graphml(export(awkward_graph(), "graphml"))
    assert [label for _, label in read.nodes(data="label")] == labels
    drawn = ElementTree.fromstring(export(awkward_graph(), "svg"))
    assert [text.text for text in drawn.findall("{*}text")][:4] == labels


def test_text_stays_text_in_a_spreadsheet():
    first, *_ = csv.DictReader(io.StringIO(export(awkward_graph(), "csv")))
    assert (first["source_label"], first["target_label"]) == ("'=sum(a1)", "<b>&amp;")


def test_an_svg_holds_every_arc_inside_its_frame_and_says_what_it_is():
    drawn = ElementTree.fromstring(export(build("dependency", two_dogs()), "svg"))
    left, top, width, height = map(float, drawn.get("viewBox").split())
    texts = drawn.findall("{*}text")
    assert all(
        0 < float(t.get("x")) - left < width and 0 < float(t.get("y")) - top < height for t in texts
    )
    assert [text.text for text in texts[:5]] == ["det", "nsubj", "det", "obj", "punct"]
    assert len(drawn.findall("{*}polygon")) == 5
    assert "6 nodes, 5 edges. Dependencies imported from a test." in [text.text for text in texts]


def test_a_caption_cannot_end_the_html():
    graph = replace(awkward_graph(), origin="</script><b>")
    assert "</script><b>" not in export(graph, "html")


@pytest.mark.parametrize(
    ("form", "message"), [("png", "no format 'png'"), ("penman", "Only an amr")]
)
def test_a_format_that_does_not_fit_is_named(form, message):
    with pytest.raises(InputError, match=message):
        export(awkward_graph(), form)
