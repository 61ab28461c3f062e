"""Nodes, edges and options that several constructions share, so that their ids agree."""

from collections.abc import Iterable
from typing import Any, Literal

from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.graph import Edges, Node
from graphnlp_core.registry import option

WORD_ORDER = "next"
_CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"}
_LABEL_CHARACTERS = 48

WordChoice = Literal["all", "content"]


def sequential_option() -> Any:
    return option(False, "Word-order edges", "Also link each word to the next in its sentence.")


def words_option(only_if: dict[str, Any] | None = None) -> Any:
    return option(
        "all",
        "Words",
        "All words but punctuation, or only nouns, verbs, adjectives, adverbs and numbers.",
        only_if=only_if,
    )


def layers_for(choice: WordChoice) -> list[Layer]:
    return [Layer.WORDS, Layer.TAGS] if choice == "content" else [Layer.WORDS]


def chosen_words(corpus: Corpus, choice: WordChoice) -> list[int]:
    return [
        number
        for number, word in enumerate(corpus.words)
        if not word.is_punctuation
        and (choice == "all" or word.hidden or word.upos in _CONTENT_TAGS)
    ]


def word_nodes(corpus: Corpus) -> list[Node]:
    """A node for each occurrence, in the corpus's order."""
    nodes: list[Node] = []
    for number, document in enumerate(corpus.documents):
        for position, word in enumerate(document.words):
            span = range(len(nodes), len(nodes) + 1), len(nodes)
            nodes.append(Node(f"word:{number}:{position}", word.text, "word", [span]))
    return nodes


def type_nodes(corpus: Corpus, words: Iterable[int]) -> list[Node]:
    """A node for each distinct form among `words`, in order of first occurrence."""
    spans: dict[str, list[tuple[range, int]]] = {}
    for word in words:
        spans.setdefault(corpus.words[word].form, []).append((range(word, word + 1), word))
    return [Node(f"type:{form}", form, "type", found) for form, found in spans.items()]


def sentence_nodes(corpus: Corpus) -> list[Node]:
    return [
        Node(
            f"sentence:{document}:{position}",
            _excerpt(corpus.text_of(words)),
            "sentence",
            [(words, words[sentence.head_of(0, len(words))])],
        )
        for sentence, document, position, words in corpus.sentences
    ]


def document_nodes(corpus: Corpus) -> list[Node]:
    nodes, first = [], 0
    for number, document in enumerate(corpus.documents):
        words = range(first, first + len(document.words))
        opening = document.sentences[0]
        span = words, first + opening.head_of(0, len(opening.words))
        nodes.append(Node(f"document:{number}", _excerpt(document.text), "document", [span]))
        first = words.stop
    return nodes


def word_order_edges(corpus: Corpus) -> Edges:
    """Links neighbours in a sentence, for graphs whose first nodes are `word_nodes`."""
    earlier = [word for placed in corpus.sentences for word in placed.words[:-1]]
    return Edges.of(earlier, [word + 1 for word in earlier], WORD_ORDER, directed=False)


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LABEL_CHARACTERS else f"{line[: _LABEL_CHARACTERS - 1].rstrip()}…"
