"""Loads each Stanza pipeline once, bundled or official, and runs it under a lock."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import stanza
import torch

from graphnlp_core.annotation import official, processor
from graphnlp_core.annotation.adapter import to_document
from graphnlp_core.annotation.long_sentences import split_long_sentences
from graphnlp_core.document import Document, Layer, Source
from graphnlp_core.errors import InputError
from graphnlp_core.runtime.device import choose_device
from graphnlp_core.runtime.folders import ASSETS

BUNDLED_FOLDER = ASSETS / "english"

# In running order, which is not Stanza's: its lemmatiser would run before our tagger.
_LAYERS_OF_PROCESSOR = {
    processor.NAME: {Layer.TAGS, Layer.DEPENDENCIES, Layer.CONSTITUENTS},
    "pos": {Layer.TAGS},
    "lemma": {Layer.LEMMAS},
    "depparse": {Layer.DEPENDENCIES},
    "constituency": {Layer.CONSTITUENTS},
}
_LOADING = threading.Lock()


def _for_stanza(text: str) -> str:
    """Respells line breaks and control characters that Stanza misreads, keeping every offset."""
    text = re.sub(r"\r(?!\n)|[\v\x85\u2028]", "\n", text)
    return re.sub(r"[\x00-\x08\x0e-\x1f\x7f\ufeff]", " ", text)


class Annotator:
    """A Stanza pipeline that many users share."""

    def __init__(self, pipeline: stanza.Pipeline, language: str, name: str) -> None:
        self._pipeline, self._language = pipeline, language
        self._source = Source("model", name)
        self._lock = threading.Lock()

    def annotate(self, texts: Sequence[str], layers: set[Layer]) -> list[Document]:
        """Computes `layers` and those they rest on, as far as this pipeline has them."""
        loaded = self._pipeline.processors
        wanted = layers | {Layer.WORDS}
        if len(wanted) > 1:
            wanted.add(Layer.TAGS)
        if "depparse" in loaded and Layer.DEPENDENCIES in wanted:
            wanted.add(Layer.LEMMAS)
        stages = [n for n, made in _LAYERS_OF_PROCESSOR.items() if n in loaded and made & wanted]
        made = wanted & {Layer.WORDS}.union(*(_LAYERS_OF_PROCESSOR[name] for name in stages))

        with self._lock:
            readable = [_for_stanza(text) for text in texts]
            tokenised = self._pipeline.bulk_process(readable, processors="tokenize")
            parsed, splits = zip(*map(split_long_sentences, tokenised), strict=True)
            if processor.NAME in loaded:
                loaded[processor.NAME].layers = wanted
            for name in stages:
                self._pipeline.process(list(parsed), processors=name)
        sources = {layer: self._source for layer in Layer if layer in made}
        return [
            to_document(document, text, self._language, dict(sources), split)
            for document, text, split in zip(parsed, texts, splits, strict=True)
        ]


def bundled_annotator(folder: Path, device: torch.device) -> Annotator:
    pipeline = stanza.Pipeline(
        "en",
        dir=str(folder),
        processors=f"tokenize,mwt,{processor.NAME},lemma",
        package=None,
        allow_unknown_language=True,
        download_method=None,
        device=str(device),
        logging_level="ERROR",
        graphnlp_folder=str(folder),
        **{
            f"{name}_model_path": str(folder / f"{name}.pt")
            for name in ("tokenize", "mwt", "lemma")
        },
    )
    return Annotator(pipeline, "en", "the bundled English model")


@lru_cache(maxsize=4)
def _load(name: str, language: str, folder: Path, device: torch.device) -> Annotator:
    if name == "bundled":
        return bundled_annotator(folder, device)
    pipeline = official.load_pipeline(language, folder, device)
    return Annotator(pipeline, language, f"Stanza's {official.language_name(language)} models")


def load_annotator(name: str, language: str) -> Annotator:
    if name == "bundled" and language != "en":
        raise InputError(
            f"The bundled annotator reads English, not {official.language_name(language)}."
            " Use the stanza annotator, or set the language to en."
        )
    folder = BUNDLED_FOLDER if name == "bundled" else official.models_folder()
    with _LOADING:
        return _load(name, language, folder, choose_device())
