"""A node's words with the words around them."""

from graphnlp_core.graph import TextGraph

_WORDS_EACH_SIDE = 7


def in_context(graph: TextGraph, node: int) -> list[tuple[str, str, str]]:
    """Returns (before, the node's text, after) for each of its spans, within their sentences."""
    corpus, nodes, spans = graph.corpus, graph.nodes, graph.nodes.spans_of(node)
    lines = []
    for (document, start, end), (first, stop) in zip(
        nodes.span_offsets[spans], nodes.span_words[spans], strict=True
    ):
        opening = corpus.sentences[corpus.sentence_of_word[first]].words[0]
        closing = corpus.sentences[corpus.sentence_of_word[stop - 1]].words[-1]
        left, right = (
            max(opening, first - _WORDS_EACH_SIDE),
            min(closing, stop - 1 + _WORDS_EACH_SIDE),
        )
        text = corpus.documents[document].text
        before = ("… " if left > opening else "") + text[corpus.words[left].start : start]
        after = text[end : corpus.words[right].end] + (" …" if right < closing else "")
        lines.append((before, text[start:end], after))
    return lines
