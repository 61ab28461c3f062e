"""Decides which phrases of a text are one node of its triples, and what that node is called."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphnlp_core.algorithms.triples.overlap import Wording
from graphnlp_core.algorithms.triples.parse import Parse
from graphnlp_core.algorithms.triples.phrases import Argument, phrase
from graphnlp_core.constructions import parts
from graphnlp_core.constructions.quoting import quote, runs
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Mention, spelling
from graphnlp_core.graph import Node

_ARTICLES = {"a", "an", "the"}
_FUNCTION_TAGS = {"ADP", "ADV", "SCONJ", "CCONJ"}
_OTHER_NAMES = 8  # in a tooltip


class Referent(NamedTuple):
    """A phrase where it occurs, and the node that it would be by itself."""

    id: str
    text: str
    wording: Wording
    span: tuple[range, int]


class Referents:
    """Phrases that are spelt alike, articles apart, are one node. So is a chain, if `merge`."""

    def __init__(self, corpus: Corpus, parses: Sequence[Parse], merge: bool) -> None:
        self._corpus, self._parses = corpus, parses
        self._names: dict[tuple[int, bool], Referent] = {}
        for number, document in enumerate(corpus.documents):
            for chain in document.chains if merge else ():
                self._add_chain(number, chain)

    def own(self, sentence: int, argument: Argument) -> Referent:
        parse, (head, words) = self._parses[sentence], argument
        _, document, position, numbers = self._corpus.sentences[sentence]
        span = next(run for run in runs(words) if head in run)
        if parse.forms[words[0]] in _ARTICLES and parse.heads[words[0]] == head:
            words = words[1:]
        text = phrase_text(self._corpus, numbers, words)
        name = f"phrase:{spelling(text)}"
        # What "she" or "her father" means depends on where it stands.
        owners = parse.children(head, "nmod:poss")
        if any(parse.tags[own] in ("PRON", "DET") for own in [head, *owners]):
            name = f"mention:{document}:{position}:{words[0]}:{words[-1] + 1}"
        wording = Wording(parse.forms[head], frozenset(parse.forms[word] for word in words))
        return Referent(name, text, wording, (numbers[span.start : span.stop], numbers[head]))

    def name(self, sentence: int, argument: Argument) -> Referent:
        """The mention that names the phrase's chain, or else the phrase itself."""
        named = self._names.get(self._key(sentence, argument))
        if named is None or self._parses[sentence].is_negative(argument.head):
            return self.own(sentence, argument)
        return named

    def _key(self, sentence: int, argument: Argument) -> tuple[int, bool]:
        """Tells "Pierre and Marie" from "Pierre", which has the same head."""
        others = self._parses[sentence].children(argument.head, "conj")
        head = self._corpus.sentences[sentence].words[argument.head]
        return head, any(other in argument.words for other in others)

    def _add_chain(self, document: int, chain: Iterable[Mention]) -> None:
        found = []
        for mention in chain:
            words, head = self._corpus.span_of(document, mention)
            sentence = int(self._corpus.sentence_of_word[head])
            head += mention.first - words.start
            inside = range(mention.first, mention.end)
            kept = tuple(w for w in phrase(self._parses[sentence], head).words if w in inside)
            found.append((sentence, Argument(head, kept)))
        name = self.own(*min(found, key=lambda pair: _rank(self._parses[pair[0]], pair[1])))
        self._names |= {self._key(*pair): name for pair in found}


def phrase_text(corpus: Corpus, sentence: range, words: Sequence[int]) -> str:
    """Quotes words of a sentence, without the capital that a function word has for opening it."""
    opener = corpus.words[sentence[0]]
    is_plain = opener.upos in _FUNCTION_TAGS and opener.text.istitle()
    pieces = [(run.start, quote(corpus, sentence[run.start : run.stop])) for run in runs(words)]
    return " ".join(
        text[:1].lower() + text[1:] if is_plain and start == 0 else text for start, text in pieces
    )


def _rank(parse: Parse, argument: Argument) -> tuple[int, int]:
    """A chain is called by its fullest name, else "I" or "you", else its shortest noun phrase."""
    tag = parse.tags[argument.head]
    if tag == "PROPN":
        return 0, -len(parse.children(argument.head, "flat", "compound"))
    if parse.forms[argument.head] in ("i", "we", "you"):
        return 1, 0
    return (1, len(argument.words)) if tag == "NOUN" else (2 if tag == "PRON" else 3, 0)


def referent_node(name: Referent, mentions: Iterable[Referent]) -> Node:
    mentions = sorted(mentions, key=lambda each: each.span[1])
    label = parts.excerpt(name.text)
    others = {spelling(each.text): each.text for each in mentions}
    others.pop(spelling(name.text), None)
    notes = [name.text] if label != name.text else []
    if others:
        shown = [*others.values()][:_OTHER_NAMES] + ["…"] * (len(others) > _OTHER_NAMES)
        notes.append(f"Also: {', '.join(shown)}")
    spans = list({each.span[1]: each.span for each in mentions}.values())
    return Node(name.id, label, name.id.partition(":")[0], spans, note="\n".join(notes))
