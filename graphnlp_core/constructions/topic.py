"""Documents joined to the topics that latent Dirichlet allocation finds in them."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.constructions.text_words import (
    NO_WORDS,
    TextWords,
    VocabularyOptions,
    stop_words_option,
    text_words,
)
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Edges, Layout, Node, Nodes, TextGraph
from graphnlp_core.registry import option, seed_option

_NAMING_WORDS = 3
_LISTED_WORDS = 10
_LEAST_COUNT = 0.5  # a word belongs to a topic that is expected to have this much of an occurrence


class TopicOptions(VocabularyOptions):
    stop_words: Literal["keep", "drop"] = stop_words_option("drop")
    topics: int = option(3, "Topics", "How many topics to look for.", (2, 50))
    threshold: float = option(
        0.2, "Share threshold", "The share of a document that a topic must exceed.", (0, 1)
    )
    seed: int = seed_option()


def _visible_counts(corpus: Corpus, held: TextWords) -> sparse.csr_array:
    """Leaves out hidden words, which would otherwise name topics."""
    nodes = held.types.nodes
    examples = nodes.span_heads[nodes.span_nodes.searchsorted(np.arange(len(nodes)))]
    visible = np.array([not corpus.words[word].hidden for word in examples], dtype=np.float64)
    counts = held.counts.multiply(visible).tocsr()
    counts.eliminate_zeros()
    return counts


def _topic_node(number: int, word_counts: NDArray[np.float64], types: Nodes) -> Node:
    """A topic stands for the occurrences of the words that name it."""
    ranked = np.argsort(-word_counts.round(2), kind="stable")[:_LISTED_WORDS]
    listed = ranked[: max(1, np.count_nonzero(word_counts[ranked] >= _LEAST_COUNT))]
    names = [types.labels[word] for word in listed]
    words = types.span_heads[np.isin(types.span_nodes, listed[:_NAMING_WORDS])].tolist()
    return Node(
        f"topic:{number}",
        parts.excerpt(", ".join(names[:_NAMING_WORDS])),
        "topic",
        [(range(word, word + 1), word) for word in sorted(words)],
        note=f"Likeliest words: {', '.join(names)}.",
    )


def _words_behind(
    counts: sparse.csr_array,
    word_counts: NDArray[np.float64],
    forms: tuple[str, ...],
    graph: TextGraph,
    edge: int,
) -> str:
    text, topic = graph.edges.sources[edge], graph.edges.targets[edge] - counts.shape[0]
    own = counts[[text]]
    expected = word_counts[topic, own.indices]
    ranked = np.argsort(-(expected * own.data).round(2), kind="stable")
    words = own.indices[ranked[expected[ranked] >= _LEAST_COUNT][:_LISTED_WORDS]]
    share = f"This topic is {graph.edges.weights[edge]:.0%} of the document."
    return f"{share} Its words here: {', '.join(forms[word] for word in words) or 'none'}."


def _build(corpus: Corpus, options: TopicOptions) -> TextGraph:
    # Imported here, so that listing the constructions does not load scikit-learn.
    from graphnlp_core.algorithms.topics import fit_topics

    held = text_words(corpus, options)
    counts, types = _visible_counts(corpus, held), held.types.nodes
    # A text with no words would get the prior's even shares, which say nothing about it.
    worded = np.flatnonzero(counts.sum(axis=1))
    asked = min(options.topics, len(worded), len(np.unique(counts.indices)))
    shares, word_counts = (
        fit_topics(counts[worded], asked, options.seed) if asked else np.zeros((2, 0, 0))
    )
    used = np.flatnonzero(word_counts.sum(axis=1) >= _LEAST_COUNT)
    # In the order of the texts that they lead, so that few edges cross.
    order = sorted(used, key=lambda topic: np.average(worded, weights=shares[:, topic]))
    shares, word_counts = shares[:, order], word_counts[order]
    topics = [_topic_node(number, row, types) for number, row in enumerate(word_counts)]
    texts, own = np.nonzero(shares > options.threshold)
    fewer = f"The text supports only {len(topics)} of the {options.topics} topics."
    notes = [held.origin, f"Topics fitted by LDA with seed {options.seed}."]
    return TextGraph(
        corpus=corpus,
        nodes=held.texts + Nodes.of(corpus, topics),
        edges=Edges.of(
            worded[texts], len(held.texts) + own, "about", shares[texts, own], directed=False
        ),
        layout=Layout.COLUMNS,
        origin=" ".join(notes + [fewer] * (len(topics) < options.topics)).strip(),
        why_empty=f"No topic has a share above {options.threshold:g}. Lower the threshold."
        if topics
        else NO_WORDS,
        evidence=partial(_words_behind, counts, word_counts, types.labels),
    )


DECLARATION = Construction(
    name="topic",
    title="Topic",
    explanation="Latent Dirichlet allocation treats each document as a mixture of topics, and each"
    " topic as a distribution over words. A document is linked to the topics whose share of it is"
    " above a threshold, and a topic is named by its likeliest words. Documents come together only"
    " through words that they share.",
    formula=r"p(w \mid d) = \sum_k \theta_{dk}\,\phi_{kw} \qquad"
    r" A_{dk} = \theta_{dk} \text{ if } \theta_{dk} > \tau",
    citation="Blei, Ng and Jordan (2003), Latent Dirichlet Allocation",
    options=TopicOptions,
    needs=lambda options: parts.layers_for(options.words),
    build=_build,
    sample="village",
)
