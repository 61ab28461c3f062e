"""What a construction declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.graph import TextGraph
from graphnlp_core.registry import Declaration, Options

Settings = TypeVar("Settings", bound=Options)


@dataclass(frozen=True, kw_only=True)
class Construction(Declaration, Generic[Settings]):
    """A way of turning text into a graph.

    Attributes:
        needs: Gives the layers that it reads under its options.
        sample: The name of the sample text that shows it off.
        choices: Gives the values worth offering for its text options, by option, for a corpus.
    """

    options: type[Settings]
    needs: Callable[[Settings], list[Layer]]
    build: Callable[[Corpus, Settings], TextGraph]
    sample: str
    choices: Callable[[Corpus], dict[str, list[str]]] = lambda _: {}
