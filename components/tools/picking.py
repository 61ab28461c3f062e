"""Lists of words and nodes that the user fills by clicking, or from the keyboard."""

from collections.abc import Sequence

import streamlit as st

from components.annotations import text_key
from components.graph_panel import GraphPanel, Scene
from graphnlp_core.analysis.picks import Pick, nodes_for
from graphnlp_core.drawing.labels import shortened

_MOST_OFFERED = 300
_LABEL_CHARACTERS = 30


class Picker:
    """A pick is a word's number or a node's id. Each list starts afresh on a new text."""

    def __init__(self, panels: Sequence[GraphPanel], scene: Scene) -> None:
        self._scene, self._text = scene, text_key(scene.text)
        self._nodes = {
            name: (panel.graph, node)
            for panel in panels
            for node, name in enumerate(panel.graph.nodes.ids)
            if not name.startswith("word:")
        }

    def _exists(self, pick: object) -> bool:
        if isinstance(pick, int):
            return 0 <= pick < len(self._scene.text.words)
        return isinstance(pick, str) and pick in self._nodes

    def name(self, pick: int | str) -> str:
        if isinstance(pick, int):
            return f"{shortened(self._scene.text.words[pick].text, _LABEL_CHARACTERS)} ({pick + 1})"
        graph, node = self._nodes[pick]
        # The id keeps two nodes with one label apart.
        detail = "every" if pick.startswith("type:") else pick
        return f"{shortened(graph.nodes.labels[node], _LABEL_CHARACTERS)} ({detail})"

    def clicked(self) -> int | str | None:
        """Returns the word or node that was just clicked, once."""
        pick = st.session_state.pop("picked", None)
        return pick if self._exists(pick) else None

    def choose(
        self,
        label: str,
        key: str,
        toggled: int | str | None,
        default: Sequence[int] = (),
        most: int | None = None,
        dropped: int | str | None = None,
    ) -> list[int | str]:
        """Shows a list, first adding or removing `toggled`. Past `most`, the oldest pick goes."""
        state, key = st.session_state, f"picks.{key}.{self._text}"
        picks = [pick for pick in state.get(key, default) if self._exists(pick) and pick != dropped]
        if toggled is not None:
            picks = [p for p in picks if p != toggled] if toggled in picks else [*picks, toggled]
        state[key] = picks = picks[-most:] if most else picks
        offered = [*self._scene.words[:_MOST_OFFERED], *list(self._nodes)[:_MOST_OFFERED], *picks]
        return st.multiselect(
            label,
            list(dict.fromkeys(offered)),
            format_func=self.name,
            placeholder="Click words or nodes, or type",
            select_all=False,
            key=key,
            persist_state="session",
        )

    def nodes(self, panel: GraphPanel, pick: int | str) -> list[int]:
        text = self._scene.text
        found = Pick("", (pick,)) if isinstance(pick, int) else Pick.of(*self._nodes[pick], text)
        return nodes_for(panel.graph, found, text)
