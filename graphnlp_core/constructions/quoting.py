"""Quotes a corpus in labels and evidence, without giving away its hidden words."""

from collections.abc import Sequence

from graphnlp_core.corpus import Corpus


def runs(words: Sequence[int]) -> list[range]:
    """Groups word numbers into runs of consecutive ones."""
    found: list[range] = []
    for word in words:
        start = found.pop().start if found and found[-1].stop == word else word
        found.append(range(start, word + 1))
    return found


def quote(corpus: Corpus, words: Sequence[int]) -> str:
    """Some words of one document on one line, as they were typed."""
    return " ".join(map(corpus.line_of, runs(words)))


def quote_sentence(corpus: Corpus, word: int) -> str:
    """The sentence that a word is in, with its place in the text."""
    _, document, position, words = corpus.sentences[corpus.sentence_of_word[word]]
    place = f"Document {document + 1}, sentence" if len(corpus.documents) > 1 else "Sentence"
    return f"{place} {position + 1}: “{quote(corpus, words)}”"
