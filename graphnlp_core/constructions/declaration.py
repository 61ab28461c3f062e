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
        also_reads: Layers that improve the graph, but that a text may lack.
        ready_made: A layer that is the graph itself. A text that has it needs no other.
    """

    options: type[Settings]
    needs: Callable[[Settings], list[Layer]]
    build: Callable[[Corpus, Settings], TextGraph]
    sample: str
    choices: Callable[[Corpus], dict[str, list[str]]] = lambda _: {}
    also_reads: tuple[Layer, ...] = ()
    ready_made: Layer | None = None

    def reads(self, corpus: Corpus, settings: Settings) -> list[Layer]:
        """Returns the layers that a graph of this corpus rests on."""
        present = set.intersection(*(set(document.sources) for document in corpus.documents))
        if self.ready_made and self.ready_made in present:
            return [self.ready_made]
        return [*self.needs(settings), *(layer for layer in self.also_reads if layer in present)]
