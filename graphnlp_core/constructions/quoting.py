"""Quotes a corpus in labels and evidence, without giving away its hidden words."""

from collections.abc import Sequence

from graphnlp_core.constructions import parts
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Mention, Unit
from graphnlp_core.graph import Node


def runs(words: Sequence[int]) -> list[range]:
    """Groups word numbers into runs of consecutive ones."""
    found: list[range] = []
    for word in words:
        start = found.pop().start if found and found[-1].stop == word else word
        found.append(range(start, word + 1))
    return found


def quote(corpus: Corpus, words: Sequence[int]) -> str:
    """Some words of one document on one line, as they were typed."""
    pieces = [
        " ".join(corpus.words[word].text for word in run)
        if any(corpus.words[word].hidden for word in run)
        else corpus.text_of(run)
        for run in runs(words)
    ]
    return " ".join(" ".join(pieces).split())


def quote_sentence(corpus: Corpus, word: int) -> str:
    """The sentence that a word is in, with its place in the text."""
    _, document, position, words = corpus.sentences[corpus.sentence_of_word[word]]
    place = f"Document {document + 1}, sentence" if len(corpus.documents) > 1 else "Sentence"
    return f"{place} {position + 1}: “{quote(corpus, words)}”"


def part_node(corpus: Corpus, kind: str, document: int, part: Mention | Unit) -> Node:
    """`parts.part_node` with a short label. The tooltip has the words that it leaves out."""
    node = parts.part_node(corpus, kind, document, part)
    text = quote(corpus, node.spans[0][0])
    label = parts.excerpt(text)
    return node._replace(label=label, note="" if label == text else text)
