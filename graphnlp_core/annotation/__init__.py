"""Text to `Document`. Stanza is imported on first use, so the network imports without it."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from graphnlp_core import limits
from graphnlp_core.annotation.language import detect_language
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Layer
from graphnlp_core.errors import InputError

AnnotatorName = Literal["bundled", "stanza"]
ANNOTATORS: tuple[AnnotatorName, ...] = get_args(AnnotatorName)


def annotate(
    text: str,
    *,
    language: str | None = None,
    annotator: AnnotatorName | None = None,
    layers: Iterable[Layer] = Layer,
) -> Document:
    """Splits a text into sentences and words, and adds annotation layers.

    Args:
        text: Any text. A blank line always ends a sentence.
        language: A code such as "en" or "de". Detected if not given.
        annotator: By default "bundled" for English and "stanza" for other languages.
        layers: Those to compute, as far as the annotator has them.

    Raises:
        InputError: The text is empty or too long.
        MissingModelError: Stanza's models for the language are not on this machine.
    """
    corpus = annotate_corpus([text], language=language, annotator=annotator, layers=layers)
    return corpus.documents[0]


def annotate_corpus(
    texts: Sequence[str],
    labels: Sequence[str | None] | None = None,
    splits: Sequence[str | None] | None = None,
    *,
    language: str | None = None,
    annotator: AnnotatorName | None = None,
    layers: Iterable[Layer] = Layer,
) -> Corpus:
    """Annotates texts of one language in shared batches. See `annotate`."""
    _check_texts(texts)
    for name, column in (("labels", labels), ("splits", splits)):
        if column is not None and len(column) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(column)} {name}.")
    if annotator not in (None, *ANNOTATORS):
        raise InputError(f"There is no annotator {annotator!r}. Choose bundled or stanza.")
    code = language.strip().lower() if language else detect_language(texts)

    from graphnlp_core.annotation.pipeline import load_annotator

    chosen = load_annotator(annotator or ("bundled" if code == "en" else "stanza"), code)
    return Corpus(
        tuple(chosen.annotate(texts, {Layer(layer) for layer in layers})),
        None if labels is None else tuple(labels),
        None if splits is None else tuple(splits),
    )


def _check_texts(texts: Sequence[str]) -> None:
    if not texts:
        raise InputError("There are no texts.")
    for number, text in enumerate(texts, start=1):
        name = "The text" if len(texts) == 1 else f"Text {number}"
        limits.check_size(
            len(text), limits.TEXT_CHARACTERS, name + " has {} characters", "Use a part of it."
        )
        if not any(character.isprintable() and not character.isspace() for character in text):
            raise InputError(f"{name} is empty.")
