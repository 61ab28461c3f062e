"""The text that every page works on, and its annotation."""

import streamlit as st

from components.messages import plain
from graphnlp_core import Corpus, annotate_corpus
from graphnlp_core.annotation import ANNOTATORS
from graphnlp_core.annotation.official import installed_languages, language_name
from graphnlp_core.formats.samples import samples
from graphnlp_core.runtime.cache import remember

_OWN = "own"


def _sample_text(name: str) -> str:
    return samples("texts")[name].content.texts[0].strip()


def _load_choice() -> None:
    state = st.session_state
    state.text = state.get("own_text", "") if state.sample == _OWN else _sample_text(state.sample)


def _keep_own_text() -> None:
    # Kept apart, so that looking at a sample does not lose it.
    st.session_state.own_text, st.session_state.sample = st.session_state.text, _OWN


def text_input() -> None:
    texts = samples("texts")
    titles = {**{name: sample.title for name, sample in texts.items()}, _OWN: "Your own text"}
    if "text" not in st.session_state:
        st.session_state.text = _sample_text(next(iter(texts)))
    choice = st.selectbox(
        "Sample",
        list(titles),
        format_func=titles.__getitem__,
        key="sample",
        on_change=_load_choice,
        persist_state="session",
    )
    st.text_area(
        "Text",
        height=150,
        key="text",
        placeholder="Paste any text here.",
        on_change=_keep_own_text,
        persist_state="session",
    )
    # Leaving the box sends the text; the button gives a place to click.
    st.button("Use this text", width="stretch")
    st.caption(plain(texts[choice].note) if choice in texts else "Your text stays on this server.")


def annotation_input() -> None:
    st.selectbox(
        "Language",
        sorted({"en", *installed_languages()}),
        index=None,
        format_func=language_name,
        placeholder="detected",
        key="language",
        persist_state="session",
    )
    st.selectbox(
        "Annotator",
        ANNOTATORS,
        index=None,
        placeholder="bundled for English",
        help="stanza uses Stanford's official models, which `graphnlp fetch stanza-en` downloads.",
        key="annotator",
        persist_state="session",
    )


def current_text() -> Corpus:
    state = st.session_state
    with st.spinner("Annotating…"):
        return remember(
            annotate_corpus,
            [state.text],
            language=state.get("language"),
            annotator=state.get("annotator"),
        )


def text_or_corpus() -> Corpus:
    """Lets the user work on a labelled sample corpus in place of the text."""
    corpora = samples("corpora")
    titles = {"": "The text", **{name: f"Corpus: {c.title}" for name, c in corpora.items()}}
    name = st.selectbox(
        "Input",
        list(titles),
        format_func=titles.__getitem__,
        help="\n\n".join(f"**{plain(c.title)}.** {plain(c.note)}" for c in corpora.values()),
        key="input",
        persist_state="session",
    )
    if not name:
        return current_text()
    content = corpora[name].content
    return remember(annotate_corpus, content.texts, content.labels, content.splits)
