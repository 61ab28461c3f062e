"""Every word maps to the exact characters typed, however the text was typeset."""

import textwrap
import unicodedata
from itertools import pairwise

import pytest
import regex
from hypothesis import assume, given
from hypothesis import strategies as st

from graphnlp_core import Layer, annotate
from graphnlp_core.annotation.respelling import Respelling
from tests.helpers import HARBOUR

PIECES = [
    *["The", "dog", "don't", "it’s", "cannot", "gonna", "Bob’s", ".", ",", "“", "”", "-", "3.5"],
    *[
        "😀",
        "👨\u200d👩\u200d👧",
        "🇫🇷",
        "👍🏽",
        "1\ufe0f\u20e3",
        "e\u0301",
        "x\u0301\u0323",
        "ﬁ",
        "北京",
        "שלום",
    ],
    *["cap-\ntain", "well-\r\nknown", "hy\xadphen", "\ufeff", "\x00", "\x85", "\u200b", "\u2029"],
    *[" ", " ", " ", "\n", "\r\n", "\r", "\n\n", "\t", "\u00a0"],
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join)


def visible(text):
    return [c for c in text if c.isprintable() and not c.isspace()]


@pytest.mark.parametrize("language", ["en", "zh"])
@given(TEXTS)
def test_words_are_the_whole_characters_typed_in_order(language, text):
    assume(visible(text))
    words = annotate(text, language=language, layers=[]).words
    assert all(
        text[word.start : word.end] == word.text == word.text.strip() != "" for word in words
    )
    assert all(earlier.end <= later.start for earlier, later in pairwise(words))
    assert visible("".join(word.text for word in words)) == visible(text)
    edges = {0, *(cluster.end() for cluster in regex.finditer(r"\X", text))}
    assert {place for word in words for place in (word.start, word.end)} <= edges


def analysis(text):
    document = annotate(text, language="en", layers=[Layer.LEMMAS, Layer.DEPENDENCIES])
    return [[(w.form, w.lemma, w.head, w.relation) for w in s.words] for s in document.sentences]


@pytest.mark.parametrize(
    "typeset",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\r\n\r\n".join(textwrap.fill(part, 37) for part in text.split("\n\n")),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ"),
        lambda text: text.replace("captain", "cap-\ntain").replace("island", "is\xadland"),
        lambda text: text.replace("\n\n", "\u2029"),
    ],
    ids=["crlf", "hard wraps", "loose accents", "ligatures", "hyphenation", "paragraph marks"],
)
def test_typesetting_does_not_change_the_analysis(typeset):
    text = HARBOUR + "\nThe naïve café in Zürich isn’t open."
    assert typeset(text) != text
    assert analysis(typeset(text)) == analysis(text)


def test_emoji_are_words_of_their_own():
    words = annotate("I love it😀👍🏽 so much🇫🇷!").words
    assert [w.text for w in words] == ["I", "love", "it", "😀", "👍🏽", "so", "much", "🇫🇷", "!"]
    assert words[7].lemma == "🇫🇷"


def test_a_hyphen_between_two_words_outlives_the_line_break():
    respelled = Respelling("a well-\nknown cap-\ntain", {"well", "known", "cap"}.__contains__)
    assert respelled.text == "a well-known captain"
    assert [respelled.typed_span(*span) for span in [(2, 6), (7, 12), (13, 20)]] == [
        (2, 6),
        (8, 13),
        (14, 23),
    ]
