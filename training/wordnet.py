"""Recipe for assets/wordnet: WordNet 3.0's commonest senses, and what they are related to."""

import argparse
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from graphnlp_core.formats.knowledge_base import term_key
from graphnlp_core.formats.wordnet import FOLDER, INFLECTIONS, NAME, RELATIONS, TABLE

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PEOPLE = "18"  # the lexicographer file noun.person
_GLOSS_CHARACTERS = 90
Key = tuple[str, str]  # part of speech, and offset in its data file


class Synset(NamedTuple):
    words: list[str]
    pointers: list[tuple[str, Key]]
    gloss: str
    is_person: bool


def _lines(path: Path) -> Iterator[str]:
    """The licence at the top of a file is indented."""
    return (line for line in path.read_text("utf-8").splitlines() if not line.startswith(" "))


def _read_synsets(source: Path) -> dict[Key, Synset]:
    synsets = {}
    for tag, name in _FILES.items():
        for line in _lines(source / f"data.{name}"):
            record, _, gloss = line.partition(" | ")
            offset, file, _, count, *rest = record.split()
            end = 2 * int(count, 16)
            words = [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in rest[:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(rest[end]), 4)
            pointers = [(rest[at], (rest[at + 2].replace("s", "a"), rest[at + 1])) for at in starts]
            is_person = file == _PEOPLE and any(symbol == "@i" for symbol, _ in pointers)
            synsets[tag, offset] = Synset(words, pointers, _shortened(gloss), is_person)
    return synsets


def _shortened(gloss: str) -> str:
    """Keeps the opening of the definition, without asides or examples."""
    opening = re.sub(r"\s*\([^()]*\)", "", gloss).partition(";")[0].partition(': "')[0].strip()
    if len(opening) <= _GLOSS_CHARACTERS:
        return opening
    return opening[: _GLOSS_CHARACTERS + 1].rpartition(" ")[0] + "…"


def _read_senses(source: Path) -> dict[tuple[str, str], list[Key]]:
    """Returns the senses of each (part of speech, lemma), commonest first."""
    senses = {}
    for tag, name in _FILES.items():
        for line in _lines(source / f"index.{name}"):
            lemma, _, count, *rest = line.split()
            senses[tag, lemma.replace("_", " ")] = [(tag, offset) for offset in rest[-int(count) :]]
    return senses


def _commonest(
    synsets: dict[Key, Synset], senses: dict[tuple[str, str], list[Key]]
) -> dict[tuple[str, str], Key]:
    """Chooses one sense for each (part of speech, term). A capitalised noun counts as a name."""
    people = [set(synset.words) for synset in synsets.values() if synset.is_person]
    given_names = Counter(
        first for words in people for first in {w.split()[0] for w in words if " " in w}
    )
    chosen: dict[tuple[str, str], Key] = {}
    # "run-up" and "run up" are one term, and the spelling with more senses is the commoner.
    for (tag, lemma), keys in sorted(senses.items(), key=lambda item: -len(item[1])):
        by_class: dict[str, list[Key]] = {}
        for key in keys:
            for word in synsets[key].words:
                if word.lower() == lemma:
                    by_class.setdefault(NAME if tag == "n" and word != lemma else tag, []).append(
                        key
                    )
        for word_class, own in by_class.items():
            # A lone "Mary" or "Smith" is seldom the one that WordNet lists first.
            shared = (
                sum(synsets[key].is_person for key in own) > 1 or given_names[lemma.title()] > 1
            )
            if not (
                word_class == NAME and " " not in lemma and synsets[own[0]].is_person and shared
            ):
                chosen.setdefault((word_class, term_key(lemma)), own[0])
    return chosen


def build_table(source: Path) -> dict[str, Any]:
    """Returns columns with an entry for each synset that a term chooses or is one hop from."""
    synsets, senses = _read_synsets(source), _read_senses(source)
    terms: dict[Key, list[str]] = {}
    for (word_class, term), key in _commonest(synsets, senses).items():
        own = term == term_key(synsets[key].words[0])
        terms.setdefault(key, []).append(word_class + ("" if own else term))
    symbols = {symbol: number for number, symbol in enumerate(RELATIONS)}
    links = {
        (key, symbols[symbol], other)
        for key, synset in synsets.items()
        for symbol, other in synset.pointers
        if symbol in symbols and (key in terms or other in terms) and key != other
    }
    directed = [relation.directed for relation in RELATIONS.values()]
    links = {(a, r, b) if directed[r] or a < b else (b, r, a) for a, r, b in links}
    kept = sorted({*terms, *(a for a, _, _ in links), *(b for _, _, b in links)})
    number_of = {key: number for number, key in enumerate(kept)}
    rows = sorted((relation, number_of[a], number_of[b]) for a, relation, b in links)
    names = [synsets[key].words[0] for key in kept]
    return {
        "names": names,
        "tags": "".join(tag for tag, _ in kept),
        "senses": [
            senses[key[0], name.lower()].index(key) + 1
            for key, name in zip(kept, names, strict=True)
        ],
        "terms": ["|".join(sorted(terms.get(key, []))) for key in kept],
        "glosses": [synsets[key].gloss for key in kept],
        # Each row less the one before it: small numbers compress well.
        "links": [
            [value - earlier for earlier, value in zip((0, *column), column, strict=False)]
            for column in zip(*rows, strict=True)
        ],
    }


def build_inflections(source: Path) -> dict[str, dict[str, str]]:
    """Returns the base of each irregular one-word form, by part of speech."""
    return {
        tag: {
            form: base
            for form, base, *_ in map(str.split, _lines(source / f"{name}.exc"))
            if form.isalpha()
        }
        for tag, name in _FILES.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that holds data.noun")
    source = parser.parse_args().source
    for path, content in ((TABLE, build_table(source)), (INFLECTIONS, build_inflections(source))):
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        path.write_bytes(lzma.compress(text.encode(), preset=7 | lzma.PRESET_EXTREME))
    lines = (source / "data.noun").read_text("utf-8").splitlines()
    notice = [re.sub(r"^ +\d+ ", "", line).rstrip() for line in lines if line.startswith(" ")]
    (FOLDER / "LICENSE").write_text("\n".join(notice) + "\n", "utf-8")


if __name__ == "__main__":
    main()
