"""Widgets made from declarations of options. Their values survive a change of page."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from components.messages import explain, plain
from graphnlp_core.constructions import CONSTRUCTIONS
from graphnlp_core.layers import LAYERS
from graphnlp_core.registry import Options

_CHOICE_NAMES = {"tfidf": "TF-IDF", "knn": "kNN", "pmi": "PMI"}
_WIDEST_SLIDER = 1000


def _widget(field: Mapping[str, Any], key: str) -> object:
    label, default = field["title"], field["default"]
    common: dict[str, Any] = {
        "key": key,
        "help": plain(field["description"]),
        "persist_state": "session",
    }
    if "enum" in field:
        return st.radio(
            label,
            field["enum"],
            field["enum"].index(default),
            format_func=lambda value: _CHOICE_NAMES.get(value, value),
            horizontal=True,
            **common,
        )
    if field["type"] == "boolean":
        return st.toggle(label, default, **common)
    low, high = field["minimum"], field["maximum"]
    if field["type"] == "integer":
        widget: Any = st.slider if high - low <= _WIDEST_SLIDER else st.number_input
        return widget(label, int(low), int(high), default, **common)
    step = 0.01 if high > 0.1 else 0.001
    return st.slider(label, float(low), float(high), float(default), step, format="%g", **common)


def options_form(
    options: type[Options], prefix: str, names: Collection[str] | None = None
) -> dict[str, object]:
    """Shows the named options, or all, leaving out those that the others make irrelevant."""
    values: dict[str, object] = {}
    for name, field in options.fields().items():
        relevant = all(values[other] in wanted for other, wanted in field["only_if"].items())
        if relevant and (names is None or name in names):
            values[name] = _widget(field, f"{prefix}.{name}")
    return values


def settings_form(options: type[Options], prefix: str, main: Collection[str]) -> dict[str, object]:
    """Shows the `main` settings, and folds the rest away."""
    values = options_form(options, prefix, main)
    with st.expander("More settings"):
        return values | options_form(options, prefix, set(options.fields()) - set(main))


def construction_options(name: str, scope: str = "") -> dict[str, object]:
    """A construction's options and explanation. Pages with one `scope` share its values."""
    with st.popover("Options"), st.container(width=400):
        values = options_form(CONSTRUCTIONS[name].options, f"{scope}{name}")
        st.divider()
        explain(CONSTRUCTIONS[name])
    return values


def construction_title(name: str) -> str:
    return CONSTRUCTIONS[name].title


def construction_choice(
    label: str, key: str, others: Mapping[str, str] | None = None, scope: str = ""
) -> tuple[str, dict[str, object]]:
    """Returns a construction's name and options, or one of `others`, given as name: title."""
    titles = {name: construction_title(name) for name in CONSTRUCTIONS} | dict(others or {})
    name = st.selectbox(
        label,
        list(titles),
        list(titles).index("dependency"),
        format_func=titles.__getitem__,
        key=key,
        persist_state="session",
    )
    return name, construction_options(name, scope) if name in CONSTRUCTIONS else {}


def layer_choice() -> str:
    name = st.selectbox(
        "Layer type",
        list(LAYERS),
        list(LAYERS).index("gcn"),
        format_func=lambda name: LAYERS[name].title,
        key="layer",
        persist_state="session",
    )
    with st.popover("Formula"):
        explain(LAYERS[name])
    return name
