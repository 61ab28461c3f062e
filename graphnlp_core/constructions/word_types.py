"""A node for each word type, built as columns so that a large corpus is quick."""

from typing import NamedTuple

import numpy as np

from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Indices, Nodes


class WordTypes(NamedTuple):
    """Type nodes, the words that they stand for in reading order, and the node of each."""

    nodes: Nodes
    words: Indices
    node_of_word: Indices


def word_types(corpus: Corpus, words: Indices) -> WordTypes:
    """A node for each distinct form among `words`, in the order of `corpus.vocabulary`."""
    forms, _, type_of_word = corpus.vocabulary
    present = np.bincount(type_of_word[words], minlength=len(forms)) > 0
    node_of_word = (present.cumsum() - 1)[type_of_word[words]]
    labels = tuple(forms[number] for number in np.flatnonzero(present).tolist())
    owners, heads = np.divmod(np.sort(node_of_word * len(type_of_word) + words), len(type_of_word))
    nodes = Nodes(
        ids=tuple(f"type:{form}" for form in labels),
        labels=labels,
        kinds=("type",) * len(labels),
        notes=("",) * len(labels),
        span_nodes=owners,
        span_offsets=corpus.word_spans[heads],
        span_words=np.column_stack([heads, heads + 1]),
        span_heads=heads,
    )
    return WordTypes(nodes, words, node_of_word)
