import json
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

from graphnlp_core import Layer, annotate, build, export
from graphnlp_core.annotation import annotate_texts
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.drawing.network import network_data
from graphnlp_core.drawing.panel import draw
from graphnlp_core.errors import InputError
from graphnlp_core.formats.samples import samples
from graphnlp_core.learning.embedding import embed
from graphnlp_core.learning.settings import EmbeddingSettings
from tests.helpers import MARKUP

# These need a query, or two things in one sentence, and say so.
PARTICULAR = {"sql", "entity-paths"}


def every_choice(name):
    """The defaults, and each other value of one option at a time."""
    yield {}
    for option, field in CONSTRUCTIONS[name].options.fields().items():
        values = [False, True] if field["type"] == "boolean" else field.get("enum", [])
        yield from ({option: value} for value in values[:6] if value != field["default"])


def check(graph):
    records, text = graph.to_dict(), graph.corpus.documents
    assert len(set(graph.nodes.ids)) == len(graph.nodes)
    assert all(text[d].text[a:b].strip() for node in records["nodes"] for d, a, b in node["spans"])
    panel = draw(pickle.loads(pickle.dumps(graph)), range(len(graph.corpus.sentences)), 1000)
    drawn = json.loads(json.dumps(network_data(panel.network), allow_nan=False))
    assert len(drawn["edges"]) == len(records["edges"]) + len(graph.removed)
    assert all("\n" in edge["title"] for edge in drawn["edges"])  # the evidence
    return panel


@pytest.mark.parametrize("name", CONSTRUCTIONS)
@pytest.mark.parametrize(
    "text", ["Hi", "?!", "dog dog dog", MARKUP, "I said שלום 😀.\r\n\r\nCafe\u0301!"]
)
def test_odd_texts_build_and_draw_under_every_choice(name, text):
    document = annotate(text, language="en")
    for options in every_choice(name):
        try:
            check(build(name, document, **options))
        except InputError:
            assert name in PARTICULAR


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_its_sample_gives_a_graph_to_draw_export_and_embed(name):
    sample = (samples("texts") | samples("corpora"))[CONSTRUCTIONS[name].sample]
    graph = build(name, annotate_texts(sample.content, None, None, Layer))
    assert len(graph.edges) >= 3
    ElementTree.fromstring(export(graph, "svg", check(graph)))
    assert len(ElementTree.fromstring(export(graph, "graphml")).findall(".//{*}node")) == len(
        graph.nodes
    )
    *_, result = embed(graph, "gcn", EmbeddingSettings(epochs=1, features="tfidf"))
    assert np.isfinite(result.layers[-1]).all()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("syntax", {}, "no construction 'syntax'"),
        ("dependency", {"window": 2}, "no option 'window'. Options: sequential, join"),
        ("cooccurrence", {"window": 1}, "window=1"),
        ("similarity", {"epsilon": "nan"}, "epsilon='nan'"),
    ],
)
def test_mistakes_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        build(name, annotate("Dogs bark."), **options)
