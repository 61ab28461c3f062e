"""Stanford's official Stanza models: which a language has, and loading them from disk."""

import os
from pathlib import Path
from typing import Any

import stanza
import torch
from stanza.models.common.constant import lcode2lang
from stanza.pipeline.core import PipelineRequirementsException
from stanza.resources import common
from stanza.resources.default_packages import default_treebanks, optional_coref

from graphnlp_core.errors import InputError, MissingLanguageError

PARSER = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency", "ner")
COREFERENCE = ("coref",)  # a download of its own, since it rests on a very large transformer
_ALIASES = {"zh": "zh-hans", "no": "nb"}

Index = dict[str, Any]


def models_folder() -> Path:
    """The folder that Stanza itself uses, so that models downloaded elsewhere are found."""
    return Path(os.environ.get("STANZA_RESOURCES_DIR", common.DEFAULT_MODEL_DIR))


def stanza_code(language: str) -> str:
    code = _ALIASES.get(language, language)
    if code not in lcode2lang:
        raise InputError(f"There is no language {language!r}. Use a code such as en, de or zh.")
    return code


def language_name(code: str) -> str:
    return lcode2lang.get(_ALIASES.get(code, code), code).replace("_", " ")


def languages() -> list[str]:
    """The codes of the languages that Stanza has a parser for, in order of name."""
    return sorted((code for code in default_treebanks if code in lcode2lang), key=language_name)


def has_parser(language: str) -> bool:
    return _ALIASES.get(language, language) in default_treebanks


def has_coreference(language: str) -> bool:
    return stanza_code(language) in optional_coref


def model_files(index: Index, language: str, processors: tuple[str, ...]) -> dict[str, list[str]]:
    """Returns, for those processors that the language has, their files as "kind/package"."""
    code = stanza_code(language)
    package = index.get(code, {}).get("packages", {}).get("default", {})
    files = {}
    for name in processors:
        if name in package or name in package.get("optional", {}):
            wanted = common.maintain_processor_list(
                index, code, None, {name: "default"}, maybe_add_mwt=False
            )
            pairs = common.flatten_processor_list(common.add_dependencies(index, code, wanted))
            # A lemmatiser that copies the word is a package with no file.
            files[name] = [f"{k}/{p}" for k, p in pairs if p in index[code].get(k, {})]
    return files


def installed_processors(language: str, folder: Path) -> list[str]:
    """Those whose files are all on disk. None can run without the tokeniser."""
    try:
        index = common.load_resources_json(str(folder))
    except FileNotFoundError:
        return []
    own = folder / stanza_code(language)
    found = [
        name
        for name, files in model_files(index, language, PARSER + COREFERENCE).items()
        if all((own / f"{file}.pt").is_file() for file in files)
    ]
    return found if "tokenize" in found else []


def missing_language(language: str) -> MissingLanguageError:
    stanza_code(language)
    name = language_name(language)
    return MissingLanguageError(
        f"Stanza's {name} models are not on this machine. Get them with"
        f" `graphnlp fetch stanza-{language}`, or set the language if the text is not in {name}.",
        language,
    )


def load_pipeline(
    language: str, processors: tuple[str, ...], folder: Path, device: torch.device
) -> stanza.Pipeline:
    """Loads from disk, with no network call."""
    try:
        return stanza.Pipeline(
            stanza_code(language),
            dir=str(folder),
            processors=",".join(processors),
            download_method=None,
            device=str(device),
            logging_level="ERROR",
            coref_use_zeros=False,  # a dropped pronoun has no characters to point at
        )
    except (OSError, PipelineRequirementsException) as error:
        raise missing_language(language) from error
