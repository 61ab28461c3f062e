import pytest

from graphnlp_core import annotate
from graphnlp_core.errors import InputError
from graphnlp_core.models.sentiment import classify
from tests.helpers import document

PRAISE = "A warm, funny and beautifully acted film."
BLAME = "The plot is dull and the jokes are stale."


def test_plain_cases_and_their_graphs():
    for text, label in ((PRAISE, "positive"), (BLAME, "negative")):
        verdict = classify(annotate(text))
        assert (verdict.label, verdict.probability > 0.8) == (label, True)
        (checkpoint,) = verdict.run.checkpoints
        assert checkpoint.frames[0].learned.nnz > len(verdict.run.setup.names)


def test_a_sentence_is_read_apart_from_its_neighbours():
    both, alone = classify(annotate(f"{PRAISE} {BLAME}"), range(9, 19)), classify(annotate(BLAME))
    assert both.probability == pytest.approx(alone.probability, abs=1e-4)
    assert both.run.setup.graph.nodes.ids[0] == "word:0:9"


@pytest.mark.parametrize(("words", "message"), [(1, "at least two"), (300, "limit is 250")])
def test_too_little_or_too_much_is_refused(words, message):
    with pytest.raises(InputError, match=message):
        classify(document("fine " * words))
