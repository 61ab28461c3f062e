import itertools
import json

import pytest

from graphnlp_core import annotate, build
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.drawing.network import network_data
from graphnlp_core.drawing.panel import draw
from graphnlp_core.errors import InputError
from tests.helpers import MARKUP


def every_choice(name):
    fields = CONSTRUCTIONS[name].options.fields()
    choices = {
        option: field.get("enum", [False, True])
        for option, field in fields.items()
        if "enum" in field or field["type"] == "boolean"
    }
    return [
        dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())
    ]


@pytest.mark.parametrize("name", CONSTRUCTIONS)
@pytest.mark.parametrize(
    "text", ["Hi", "?!", "dog dog dog", MARKUP, "I said שלום 😀.\r\n\r\nCafe\u0301!"]
)
def test_odd_texts_build_and_draw_under_every_choice(name, text):
    document = annotate(text, language="en")
    for options in every_choice(name):
        graph = build(name, document, **options)
        records = graph.to_dict()
        assert len(set(graph.nodes.ids)) == len(graph.nodes)
        assert all(text[a:b].strip() for node in records["nodes"] for _, a, b in node["spans"])
        drawn = json.loads(json.dumps(network_data(draw(graph).network), allow_nan=False))
        assert len(drawn["edges"]) == len(records["edges"])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("syntax", {}, "no construction 'syntax'"),
        ("dependency", {"window": 2}, "no option 'window'. Options: sequential"),
        ("cooccurrence", {"window": 1}, "window=1"),
        ("similarity", {"epsilon": "nan"}, "epsilon='nan'"),
    ],
)
def test_mistakes_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        build(name, annotate("Dogs bark."), **options)
