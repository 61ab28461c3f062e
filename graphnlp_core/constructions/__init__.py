"""Document or Corpus to `TextGraph`. Each construction is one file with a `DECLARATION`."""

from dataclasses import replace
from typing import Any

from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Layer, Source
from graphnlp_core.graph import TextGraph
from graphnlp_core.registry import Registry
from graphnlp_core.runtime.garbage import collection_paused

CONSTRUCTIONS: Registry[Construction[Any]] = Registry(__name__, "construction")


@collection_paused()
def build(name: str, source: Document | Corpus, /, **options: object) -> TextGraph:
    """Builds the named construction with the options that its declaration lists.

    Raises:
        InputError: The name or an option is unknown, or a value is out of range.
        MissingLayerError: The text lacks annotation that the construction needs.
    """
    construction = CONSTRUCTIONS[name]
    settings = construction.options.parse(options)
    corpus = Corpus.of(source)
    present = set(corpus.documents[0].sources).intersection(*(d.sources for d in corpus.documents))
    sources = corpus.sources(construction.layers_read(settings, present))
    graph = construction.build(corpus, settings)
    return replace(graph, origin=" ".join([*_credits(sources), graph.origin]).strip())


def layers_needed(name: str, /, **options: object) -> list[Layer]:
    """Checks the options, and says what to annotate before calling `build`."""
    construction = CONSTRUCTIONS[name]
    return construction.needs(construction.options.parse(options))


def _credits(sources: dict[Layer, Source]) -> list[str]:
    by_source: dict[Source, list[Layer]] = {}
    for layer, source in sources.items():
        by_source.setdefault(source, []).append(layer)
    return [f"{_listed(layers).capitalize()} {source}." for source, layers in by_source.items()]


def _listed(layers: list[Layer]) -> str:
    return " and ".join(filter(None, [", ".join(layers[:-1]), layers[-1]]))
