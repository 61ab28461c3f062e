"""The text that every page works on, and its annotation."""

from pathlib import PurePath

import streamlit as st

from components.messages import plain
from graphnlp_core import Corpus, GraphNLPError, Layer, annotate_corpus, limits
from graphnlp_core.annotation import ANNOTATORS, annotate_texts
from graphnlp_core.annotation.official import language_name, languages
from graphnlp_core.document import DOCUMENT_LAYERS
from graphnlp_core.formats.annotated import SUFFIXES
from graphnlp_core.formats.samples import samples
from graphnlp_core.formats.texts import Texts, decode
from graphnlp_core.runtime.cache import remember

_OWN = "Your own text"
_SENTENCE_LAYERS = [layer for layer in Layer if layer not in DOCUMENT_LAYERS]
_PREVIEW_CHARACTERS = 3000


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


def _open_file(key: str) -> None:
    """A file becomes one more of the user's texts, so that it overwrites none."""
    state, own = st.session_state, _own_texts()
    if key != _key("file") or state[key] is None:
        return
    file = state[key]
    _replace("file")
    try:
        text = decode(file.getvalue(), file.name)
    except GraphNLPError as error:
        state.file_problem = str(error)
        return
    taken = file.name in own and own[file.name] != text
    state.sample = f"{len(own) + 1}: {file.name}" if taken else file.name
    own[state.sample] = state.text = text
    state.input, state.file_problem = "", None
    _replace("sample")
    _replace("text")


def _file_input() -> None:
    with st.popover("Open a file", width="stretch"):
        st.file_uploader(
            "Text, CoNLL-U, bracketed trees or PENMAN, in UTF-8",
            [".txt", ".md", *SUFFIXES],
            max_upload_size=limits.FILE_BYTES // 10**6,
            key=_key("file"),
            on_change=_open_file,
            args=(_key("file"),),
        )
        if problem := st.session_state.get("file_problem"):
            st.error(plain(problem))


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
    # The browser would send a whole treebank back with every click.
    too_long = (
        choice.endswith(tuple(SUFFIXES)) and len(st.session_state.text) > limits.TEXT_CHARACTERS
    )
    st.text_area(
        "Text (the start of it)" if too_long else "Text",
        st.session_state.text[: _PREVIEW_CHARACTERS if too_long else None],
        disabled=too_long,
        height=150,
        key=_key("text"),
        placeholder="Paste text, CoNLL-U, bracketed trees or PENMAN.",
        on_change=_keep_own_text,
        args=(_key("text"),),
    )
    # Leaving the box sends the text; the button gives a place to click.
    with st.container(horizontal=True):
        st.button("Use this text", width="stretch")
        _file_input()
    st.caption(plain(texts[choice].note) if choice in texts else "Your text stays on this server.")


def annotation_input() -> None:
    st.selectbox(
        "Language",
        languages(),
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
        placeholder="automatic",
        help="bundled reads English, stanza uses Stanford's official models, and imported keeps"
        " the annotation of CoNLL-U, bracketed trees or PENMAN.",
        key="annotator",
        persist_state="session",
    )


def current_text() -> Corpus:
    state = st.session_state
    texts = Texts((state.text,), form=SUFFIXES.get(PurePath(state.sample).suffix.lower()))
    with st.spinner("Annotating…"):
        corpus = remember(
            annotate_texts, texts, state.get("language"), state.get("annotator"), _SENTENCE_LAYERS
        )
    size = sum(len(document.text) for document in corpus.documents)
    advice = "Use a part of it, or the command line."
    limits.check_size(size, limits.TEXT_CHARACTERS, "The text has {} characters", advice)
    state.text_language = corpus.language
    return corpus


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
    return remember(
        annotate_corpus, content.texts, content.labels, content.splits, layers=_SENTENCE_LAYERS
    )
