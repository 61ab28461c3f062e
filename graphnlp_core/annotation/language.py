"""Tells English from other languages, so that nothing is parsed as English by mistake."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

# Widely written languages that Stanza covers. Rarer ones attract short English phrases.
_CANDIDATES = (
    "ar bg ca cs da de el en es et eu fa fi fr he hi hr hu hy id it ja ka ko lt lv mr nl no pl pt"
    " ro ru sk sl sr sv ta te th tr uk ur vi zh"
)
_SAMPLE_CHARACTERS = 3000
# In log-likelihood. Names and short phrases fit many languages; English gets the benefit of doubt.
_MARGIN = 8.0
# With one of these, foreign names are the likelier cause of a foreign look.
_MARGIN_WITH_ENGLISH_WORDS = 50.0
_ENGLISH_WORDS = re.compile(r"\b(the|and|with|that|this|you|have|from|it|they|she|which|his)\b")
# A query's names are often abbreviations or foreign words, but its keywords are English.
_SQL = re.compile(
    r"""(?: [\s(;\ufeff] | (?:--|\#)[^\r\n]*+ | /\*.*?\*/ | ```\w*
      | (?:begin|use|set|start|commit|describe|grant)\b[^;]{0,200};
    )*+
    (?: select\b(?:\s*[\d'(@] | .*?\bfrom\b)
      | insert\s+(?:into|or|ignore|overwrite)\b | (?:merge|replace)\s+into\b
      | delete\s+(?:\S+\s+)?from\b | update\s+(?:\S+\s+){1,3}set\b[^=]{1,80}=
      | with\s+(?:recursive\s+)?[^\s(]+\s*(?:\([^)]*\)\s*)?as\b
      | (?:create|drop|alter|truncate)\s+(?:\w+\s+){0,3}(?:table|view|index|schema|database)\b
    )""",
    re.VERBOSE | re.DOTALL,
)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(_CANDIDATES.split())
    return identifier


def detect_language(texts: Sequence[str]) -> str:
    """Returns an ISO 639 code: "en", unless another language is clearly likelier."""
    sample = " ".join(texts[:200])[:_SAMPLE_CHARACTERS].lower()
    if _SQL.match(sample):
        return "en"
    # Each word once: repeating a word is no more evidence.
    ranking = _identifier().rank(" ".join(dict.fromkeys(sample.split())))
    best, score = ranking[0]
    margin = _MARGIN_WITH_ENGLISH_WORDS if _ENGLISH_WORDS.search(sample) else _MARGIN
    return best if score - dict(ranking)["en"] > margin else "en"
