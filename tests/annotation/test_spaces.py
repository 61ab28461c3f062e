import gc
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphnlp_core import Layer, annotate, annotate_corpus, build
from graphnlp_core.document import Word
from graphnlp_core.errors import InputError, MissingLayerError


def split(text):
    return annotate(text, language="en", annotator="spaces")


def test_a_line_is_a_sentence_and_tokens_are_kept_whole():
    document = split("\ufeffdon't  stop.\r\n \r\n\t😀 now\xa0! ")
    assert [sentence.words for sentence in document.sentences] == [
        (Word("don't", 1, 6), Word("stop.", 8, 13)),
        (Word("😀", 19, 20), Word("now", 21, 24), Word("!", 25, 26)),
    ]
    assert {layer: source.kind for layer, source in document.sources.items()} == {
        Layer.WORDS: "rules"
    }
    assert gc.isenabled()


@given(st.text("ab. \t\r\n\u2003\x85"))
def test_words_are_what_split_gives_at_their_offsets(rest):
    text = f"{rest} z {rest}"
    words = split(text).words
    assert [word.text for word in words] == [text[w.start : w.end] for w in words] == text.split()


def test_a_corpus_keeps_its_labels_and_numbers_its_words():
    corpus = annotate_corpus(["The cat", ", the"], ["x", "y"], language="en", annotator="spaces")
    assert corpus.labels == ("x", "y")
    assert corpus.word_spans.tolist() == [[0, 0, 3], [0, 4, 7], [1, 0, 1], [1, 2, 5]]
    assert [list(column) for column in corpus.vocabulary] == [
        ["the", "cat", ","],
        [False, False, True],
        [0, 1, 2, 0],
    ]


def test_mistakes_are_named():
    with pytest.raises(InputError, match="Text 2 is empty"):
        annotate_corpus(["a", "\ufeff "], annotator="spaces")
    with pytest.raises(MissingLayerError, match="spaces annotator gives words only"):
        build("dependency", split("a b"))


def test_a_textgcn_graph_of_tokenised_text_loads_no_heavy_library():
    program = (
        "import sys, graphnlp_core as g;"
        "g.build('textgcn', g.annotate('the cat\\nthe dog', annotator='spaces'));"
        "sys.exit(', '.join({'torch', 'stanza', 'sklearn'} & set(sys.modules)) or None)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
