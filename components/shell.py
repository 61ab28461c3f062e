"""What surrounds every page: the sidebar, the device, and reporting a user's mistake."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from components.downloads import offer, offer_extras
from components.jobs import chosen_device
from components.messages import plain
from components.text_input import annotation_input, text_input
from graphnlp_core.errors import GraphNLPError, MissingLanguageError
from graphnlp_core.runtime.device import available_devices, describe_device, use_device
from graphnlp_core.serving import is_private

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4rem 1.5rem 2rem; }
[data-testid="stMainBlockContainer"] [data-testid="stVerticalBlock"] { gap: 0.6rem; }
[data-testid="stSidebarHeader"] { height: 2.6rem; margin-bottom: 0; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: 0.7rem; }
[class*="st-key-head-"] button { min-height: 1.9rem; height: 1.9rem; padding: 0 0.5rem; }
[class*="st-key-head-"] button p { font-size: 0.85rem; }
</style>"""


def run_page(page: StreamlitPage) -> None:
    st.html(_STYLE)
    with st.sidebar:
        st.header("GraphNLP Explorer")
        text_input()
    with use_device(chosen_device()):
        try:
            st.session_state.text_language = "en"  # until the page reads a text in another
            page.run()
        except GraphNLPError as error:
            st.warning(plain(str(error)))
            if isinstance(error, MissingLanguageError):
                chosen = st.session_state.get("language") == error.language
                offer(f"stanza-{error.language}", look_up_at_once=chosen)
                st.button(
                    "Read it as English",
                    on_click=st.session_state.update,
                    kwargs={"language": "en", "annotator": None},
                )
        with st.sidebar:
            offer_extras(st.session_state.text_language)
        with st.sidebar, st.expander("Annotation and device"):
            annotation_input()
            if is_private(st.get_option("server.address")):
                st.selectbox(
                    "Device",
                    available_devices(),
                    index=None,
                    placeholder="automatic",
                    key="device",
                    persist_state="session",
                )
        st.sidebar.caption(f"Models run on: {plain(describe_device())}")
