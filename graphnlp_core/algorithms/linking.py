"""Links a text to a knowledge base's terms by longest match, from left to right."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Word
from graphnlp_core.formats.knowledge_base import UNSPACED, KnowledgeBase, term_key
from graphnlp_core.formats.wordnet import NAME, WORD_CLASSES, base_forms

_FUNCTION_TAGS = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"}
_INFLECTED_TAGS = {"NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}
_LIGHT_VERBS = {"be", "have", "do"}
_UNSPACED_WORD = regex.compile(f"{UNSPACED}{{3,}}")


class Link(NamedTuple):
    """A concept's mention: its word numbers, its head word and its (start, end) in the text."""

    concept: int
    term: str
    words: range
    head: int
    characters: tuple[int, int]


class _Linker:
    def __init__(self, base: KnowledgeBase, language: str, classes: Collection[str]) -> None:
        self._base, self._english, self._classes = base, language == "en", classes
        self._by_class = "" not in base.terms
        self.key = cache(term_key)

    def spellings(self, word: Word) -> list[str]:
        """Returns the keys that a word may be listed under, likeliest first."""
        form, bases = self.key(word.text), [word.lemma] if word.lemma else []
        inflected = word.xpos in _INFLECTED_TAGS
        if self._english and (inflected or not (word.lemma or word.xpos)):
            for word_class in WORD_CLASSES.get(word.upos, "") if word.upos else "nv":
                bases += base_forms(form, word_class)
        keys = [self.key(base) for base in bases]
        # WordNet lists rare senses under plurals, such as "legs" for staying power.
        return [*keys, form] if self._by_class and (word.lemma or inflected) else [form, *keys]

    def longest(self, words: Sequence[Word], first: int) -> tuple[int, str, int] | None:
        """Returns the concept, key and end of the longest term that starts at a word.

        Its last word may be inflected ("polar bears"), or else its first ("took off").
        """
        found, spellings = None, self.spellings(words[first])
        typed, bent = "", [""]
        for end in range(first + 1, len(words) + 1):
            last = words[end - 1]
            if last.hidden:
                break
            if not (form := self.key(last.text)):  # a hyphen
                if not typed:
                    break
                continue
            keys = [f"{typed} {key}".lstrip() for key in self.spellings(last)]
            bent = [f"{key} {form}" for key in bent] if typed else spellings
            typed = f"{typed} {form}".lstrip()
            for word_class in self._word_classes(words, first, end):
                terms = self._base.terms[word_class]
                options = {"v": bent, "": keys + bent}.get(word_class, keys)
                if key := next((key for key in options if key in terms), None):
                    found = terms[key], key, end
                    break
            if self._base.openings.isdisjoint([typed, *bent]):
                break
        return found

    def _word_classes(self, words: Sequence[Word], first: int, end: int) -> list[str]:
        """Returns the classes under which a run of words may be looked up."""
        run = words[first:end]
        if all(word.upos in _FUNCTION_TAGS or word.is_punctuation for word in run):
            return []
        if not self._by_class:
            return [""]
        opening, closing = (WORD_CLASSES.get(word.upos or "", "") for word in (run[0], run[-1]))
        if len(run) == 1:
            if opening == "v" and _LIGHT_VERBS.intersection(self.spellings(run[0])):
                return []
            # One word of a longer name, such as "Paris" in "Paris Hilton", names something else.
            beside = words[max(first - 1, 0) : end + 1]
            if opening == NAME and sum(word.upos == "PROPN" for word in beside) > 1:
                return []
            classes = [opening]
            if opening == "n" and run[0].text[0].isupper():
                classes.append(NAME)
        else:
            # "Live on honey" holds no phrasal verb, but "the geese took off" does.
            is_verb = opening == "v" and (closing or run[-1].xpos == "RP")
            classes = ["v"] if is_verb else []
            if opening and closing in ("n", NAME):
                capitalised = closing == NAME or any(word.text[0].isupper() for word in run)
                classes += [NAME, "n"] if capitalised else ["n"]
            elif opening and closing != "v":
                classes.append(closing)
        return [word_class for word_class in classes if word_class in self._classes]

    def inside(self, word: Word) -> Iterator[tuple[int, str, tuple[int, int]]]:
        """Finds terms of two or more characters in a word of a script without spaces."""
        text, first = word.text, 0
        if (
            self._by_class
            or len(text) != word.end - word.start
            or not _UNSPACED_WORD.fullmatch(text)
        ):
            return
        terms = self._base.terms[""]
        while first < len(text):
            end, found = first + 1, None
            while end < len(text) and self.key(text[first:end]) in self._base.openings:
                end += 1
                if (key := self.key(text[first:end])) in terms:
                    found = key, end
            if found:
                yield terms[found[0]], found[0], (word.start + first, word.start + found[1])
            first = found[1] if found else first + 1


def link_terms(corpus: Corpus, base: KnowledgeBase, classes: Collection[str]) -> list[Link]:
    """Matches stay inside a sentence and never overlap. Function words alone are not linked.

    `classes` are the word classes to link, in a base that has them.
    """
    linker, links = _Linker(base, corpus.language, classes), []
    for sentence, _, _, numbers in corpus.sentences:
        words, first = sentence.words, 0
        while first < len(words):
            end = first + 1
            if match := linker.longest(words, first):
                concept, term, end = match
                found = [(concept, term, (words[first].start, words[end - 1].end))]
            else:
                found = list(linker.inside(words[first]))
            for concept, term, characters in found:
                head = numbers[sentence.head_of(first, end) if end > first + 1 else first]
                links.append(Link(concept, term, numbers[first:end], head, characters))
            first = end
    return links
