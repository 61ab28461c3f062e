"""Annotates the page's text again when a construction needs more, or another annotator."""

from collections.abc import Iterable, Mapping

from graphnlp_core import Corpus, Layer
from graphnlp_core.annotation import AnnotatorName, annotate_texts
from graphnlp_core.annotation.pipeline import BUNDLED_NAME
from graphnlp_core.constructions import layers_needed
from graphnlp_core.document import DOCUMENT_LAYERS
from graphnlp_core.formats.annotated import detect_format
from graphnlp_core.formats.texts import Texts
from graphnlp_core.runtime.cache import content_key, remember


def layers_to_compute(needed: Iterable[Layer] = ()) -> list[Layer]:
    """Either every layer or those of a sentence, so that panels share one of two annotations."""
    everything = not DOCUMENT_LAYERS.isdisjoint(needed)
    return [layer for layer in Layer if everything or layer not in DOCUMENT_LAYERS]


def _model_behind(text: Corpus) -> AnnotatorName | None:
    source = text.documents[0].sources[Layer.WORDS]
    if source.kind != "model":
        return None
    return "bundled" if source.name == BUNDLED_NAME else "stanza"


def annotated_for(
    text: Corpus, name: str, options: Mapping[str, object], annotator: AnnotatorName | None = None
) -> Corpus:
    needed = layers_needed(name, **options)
    wanted = DOCUMENT_LAYERS.intersection(needed)
    if annotator is None and any(wanted - document.sources.keys() for document in text.documents):
        annotator = _model_behind(text)
    if annotator is None:
        return text
    texts = Texts(tuple(document.text for document in text.documents), text.labels, text.splits)
    return remember(annotate_texts, texts, text.language, annotator, layers_to_compute(needed))


def annotated_like(text: Corpus, other: str) -> Corpus:
    """Annotates a second text in the first one's language, with its model if it had one."""
    annotator = None if detect_format(other) else _model_behind(text)
    return remember(annotate_texts, Texts((other,)), text.language, annotator, list(Layer))


def text_key(corpus: Corpus) -> str:
    """Equal for one text split into the same words, whatever its other layers."""
    texts = [document.text for document in corpus.documents]
    return content_key(texts, corpus.word_spans, corpus.sentence_of_word)
