"""The text that every page works on, and its annotation."""

import streamlit as st

from components.messages import plain
from graphnlp_core import Corpus, annotate_corpus
from graphnlp_core.annotation import ANNOTATORS
from graphnlp_core.annotation.official import installed_languages, language_name
from graphnlp_core.formats.samples import samples
from graphnlp_core.runtime.cache import remember

_OWN = "Your own text"


def _sample_text(name: str) -> str:
    return samples("texts")[name].content.texts[0].strip()


def _own_texts() -> dict[str, str]:
    return st.session_state.setdefault("own_texts", {_OWN: ""})


def _key(widget: str) -> str:
    return f"{widget}.{st.session_state.get(f'{widget}_version', 0)}"


def _replace(widget: str) -> None:
    """Gives a widget a new value by making it anew.

    Setting the value is not safe: while a job is followed the browser keeps sending the old one,
    which would count as the user changing it back.
    """
    st.session_state[f"{widget}_version"] = st.session_state.get(f"{widget}_version", 0) + 1


def _load_choice(key: str) -> None:
    if key != _key("sample"):  # Streamlit still calls back for a widget that was replaced
        return
    state, own = st.session_state, _own_texts()
    state.sample = state[key]
    state.text = own[state.sample] if state.sample in own else _sample_text(state.sample)
    state.input = ""
    _replace("text")


def _keep_own_text(key: str) -> None:
    """Editing a sample starts a new text of the user's, so that it overwrites none."""
    if key != _key("text"):
        return
    state, own = st.session_state, _own_texts()
    if state.sample not in own:
        state.sample = f"{_OWN} {len(own) + 1}" if own[_OWN] else _OWN
        _replace("sample")
    own[state.sample] = state.text = state[key]
    state.input = ""


def text_input() -> None:
    texts = samples("texts")
    choice = st.session_state.setdefault("sample", next(iter(texts)))
    if "text" not in st.session_state:
        st.session_state.text = _sample_text(choice)
    names = [*texts, *_own_texts()]
    st.selectbox(
        "Sample",
        names,
        names.index(choice),
        format_func=lambda name: texts[name].title if name in texts else name,
        key=_key("sample"),
        on_change=_load_choice,
        args=(_key("sample"),),
    )
    st.text_area(
        "Text",
        st.session_state.text,
        height=150,
        key=_key("text"),
        placeholder="Paste any text here.",
        on_change=_keep_own_text,
        args=(_key("text"),),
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
