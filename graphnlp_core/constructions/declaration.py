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
    """A way of turning text into a graph. `needs` gives the layers it reads under its options."""

    options: type[Settings]
    needs: Callable[[Settings], list[Layer]]
    build: Callable[[Corpus, Settings], TextGraph]
