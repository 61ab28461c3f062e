from streamlit.testing.v1 import AppTest


def page_with_failing_panels():
    from unittest.mock import patch

    from components import graph_panel, graph_panels
    from graphnlp_core import Corpus, build
    from tests.helpers import document

    def failing(name, *arguments, **options):
        return 1 / 0 if name == "similarity" else build(name, *arguments, **options)

    with patch.object(
        graph_panel, "remember", lambda f, *a, **k: (failing if f is build else f)(*a, **k)
    ):
        corpus = Corpus.of(document("words with no parse"))
        graph_panels.graph_panels(corpus, ["dependency", "similarity", "cooccurrence"])


def test_a_failed_panel_gives_its_reason_and_leaves_the_others_alone():
    app = AppTest.from_function(page_with_failing_panels, default_timeout=60).run()
    assert not app.exception
    assert "needs dependencies" in app.warning[0].value
    assert "could not be built" in app.error[0].value
    assert "4 nodes, 5 edges" in app.get("bidi_component")[-1].proto.json
