"""Stanford's official Stanza models: finding them on disk, loading and downloading them."""

import os
from pathlib import Path

import stanza
import torch
from stanza.models.common.constant import lcode2lang
from stanza.resources.common import (
    DEFAULT_MODEL_DIR,
    get_language_resources,
    load_resources_json,
)

from graphnlp_core.errors import InputError, MissingLanguageError, MissingModelError

_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


def models_folder() -> Path:
    """The folder that Stanza itself uses, so that models downloaded elsewhere are found."""
    return Path(os.environ.get("STANZA_RESOURCES_DIR", DEFAULT_MODEL_DIR))


def language_name(code: str) -> str:
    return lcode2lang.get(code, code).replace("_", " ")


def installed_languages() -> list[str]:
    return sorted(path.parent.name for path in models_folder().glob("*/tokenize"))


def _default_processors(language: str, folder: Path) -> list[str]:
    """Those of our processors that the language's default package has."""
    entry = get_language_resources(load_resources_json(str(folder)), language) or {}
    return [name for name in _PROCESSORS if name in entry.get("packages", {}).get("default", {})]


def load_pipeline(language: str, folder: Path, device: torch.device) -> stanza.Pipeline:
    """Loads from disk, with no network call."""
    name = language_name(language)
    missing = MissingLanguageError(
        f"Stanza's {name} models are not on this machine. Get them with"
        f" `graphnlp fetch stanza-{language}`, or set the language if the text is not in {name}."
    )
    try:
        processors = _default_processors(language, folder)
        if not processors:
            raise missing
        return stanza.Pipeline(
            language,
            dir=str(folder),
            processors=",".join(processors),
            download_method=None,
            device=str(device),
            logging_level="ERROR",
        )
    except FileNotFoundError as error:
        raise missing from error


def download(language: str) -> None:
    """Downloads a language's default models, with Stanza's progress bars."""
    folder = models_folder()
    try:
        stanza.resources.common.download_resources_json(str(folder))
        processors = _default_processors(language, folder)
        if processors:
            names = ",".join(processors)
            stanza.download(language, str(folder), processors=names, download_json=False)
    except Exception as error:  # Stanza uses two HTTP clients, each with its own errors
        raise MissingModelError(
            f"Stanza's {language_name(language)} models could not be downloaded"
            f" ({type(error).__name__}). Check the connection and the disk, and try again."
        ) from error
    if not processors:
        raise InputError(f"Stanza has no models for the language {language!r}.")
