"""Writes documents as CoNLL-U, with trees in comments, and entities and discourse in MISC."""

from collections import defaultdict
from collections.abc import Iterator

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Layer, Sentence, has_blank_line
from graphnlp_core.formats.corefud import ENTITY_FIELDS, entity_notes


def write_conllu(source: Document | Corpus) -> str:
    numbered = enumerate(Corpus.of(source).documents, start=1)
    lines = (line for number, document in numbered for line in _lines(document, f"d{number}"))
    return "".join(f"{line}\n" for line in lines)


def _lines(document: Document, name: str) -> Iterator[str]:
    yield f"# newdoc id = {name}"
    if Layer.ENTITIES in document.sources or Layer.COREFERENCE in document.sources:
        yield f"# global.Entity = {ENTITY_FIELDS}"
    yield from (f"# source_{layer} = {origin}" for layer, origin in document.sources.items())
    notes = _span_notes(document, name)
    done = 0
    for position, sentence in enumerate(document.sentences):
        start, end = sentence.words[0].start, sentence.words[-1].end
        if not position or has_blank_line(document.text[done:start]):
            yield "# newpar"
        yield f"# sent_id = {name}-s{position + 1}"
        yield f"# text = {_one_line(document.text[start:end])}"
        if sentence.split:
            yield "# split = part of a longer sentence"
        if sentence.phrases:
            yield f"# constituency = {bracketed(sentence)}"
        yield from _rows(sentence, document.text, notes[position])
        yield ""
        done = end


def _span_notes(document: Document, name: str) -> dict[int, dict[int, list[str]]]:
    """Returns MISC notes by sentence and word."""
    notes: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, (sentence, first, _, head, relation) in enumerate(document.units, start=1):
        link = f"ROOT:{number}" if head is None else f"{relation}:{number}->{head + 1}"
        notes[sentence][first].append(f"Discourse={link}")
    for (sentence, word), brackets in entity_notes(document, name).items():
        notes[sentence][word].append(f"Entity={brackets}")
    return notes


def bracketed(sentence: Sentence) -> str:
    """Returns the tree in Penn Treebank brackets."""
    leaves = [f"({word.xpos or word.upos or 'X'} {_leaf(word.text)})" for word in sentence.words]
    for phrase in reversed(sentence.phrases):
        leaves[phrase.first] = f"({phrase.label} {leaves[phrase.first]}"
        leaves[phrase.end - 1] += ")"
    tree = " ".join(leaves)
    return tree if sentence.phrases[0].label == "ROOT" else f"(ROOT {tree})"


def _leaf(text: str) -> str:
    return "_".join(text.split()).replace("(", "-LRB-").replace(")", "-RRB-")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _rows(sentence: Sentence, text: str, span_notes: dict[int, list[str]]) -> Iterator[str]:
    words = sentence.words
    token_ends = dict(sentence.multiword_tokens)
    end_of_token = 0
    for position, word in enumerate(words):
        notes = []
        if position >= end_of_token:
            end_of_token = token_ends.get(position, position + 1)
            end = words[end_of_token - 1].end
            notes = ["SpaceAfter=No"] if text[end : end + 1].strip() else []
            if position in token_ends:
                form = text[word.start : end]
                yield _row(f"{position + 1}-{end_of_token}", form, *[None] * 7, "|".join(notes))
                notes = []
        notes += [f"start_char={word.start}", f"end_char={word.end}"]
        if word.confidence is not None:
            notes.append(f"Confidence={word.confidence:.3f}")
        notes += span_notes.get(position, [])
        tags = word.lemma, word.upos, word.xpos, word.feats
        yield _row(position + 1, word.text, *tags, word.head, word.relation, None, "|".join(notes))


def _row(*cells: object) -> str:
    return "\t".join("_" if cell is None else _one_line(str(cell)) or "_" for cell in cells)
