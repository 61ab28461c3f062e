"""TextGCN's nodes and TF-IDF edges, with words linked by meaning, by syntax and by position."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphnlp_core.algorithms.word_pairs import PASSAGE_WORDS
from graphnlp_core.constructions import parts
from graphnlp_core.constructions.corpus_graph import CorpusGraphOptions, corpus_graph, pmi_edges
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.constructions.text_words import text_words
from graphnlp_core.constructions.word_relations import semantic_edges, syntactic_edges
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Layer
from graphnlp_core.errors import InputError
from graphnlp_core.graph import TextGraph
from graphnlp_core.registry import option


class TensorGCNOptions(CorpusGraphOptions):
    graph: Literal["all", "semantic", "syntactic", "sequential"] = option(
        "all", "Word graph", "All three kinds of edge between words, or one of them."
    )
    threshold: float = option(
        0.5,
        "Cosine threshold",
        "The cosine that two words' states must exceed for a semantic edge.",
        (0, 1),
        only_if={"graph": ["all", "semantic"]},
    )

    def includes(self, graph: str) -> bool:
        return self.graph in ("all", graph)


def tensorgcn_graph(source: Document | Corpus, states: ArrayLike, **options: object) -> TextGraph:
    """Builds `tensorgcn` with the caller's word states in place of the encoder's.

    Args:
        source: The text or corpus.
        states: A row for each of the corpus's words in order, punctuation included.
        options: Those of `tensorgcn`. The default threshold suits the encoder, so give your own.

    Raises:
        InputError: An option is wrong, or `states` is not a row of finite numbers for each word.
        MissingLayerError: The syntactic graph is wanted, and the text has no parse.
    """
    corpus, settings, rows = Corpus.of(source), TensorGCNOptions.parse(options), np.asarray(states)
    corpus.sources(_needs(settings))
    if rows.ndim != 2 or len(rows) != len(corpus.words):
        raise InputError(
            f"The states have shape {rows.shape}. Give a row for each of the"
            f" {len(corpus.words):,} words, punctuation included."
        )
    if not np.isfinite(rows).all():
        raise InputError("The states hold NaN or infinity.")
    return _build(corpus, settings, rows)


def _needs(options: TensorGCNOptions) -> list[Layer]:
    return parts.layers_for(options.words) + [Layer.DEPENDENCIES] * options.includes("syntactic")


def _build(
    corpus: Corpus, options: TensorGCNOptions, states: NDArray[np.floating] | None = None
) -> TextGraph:
    held = text_words(corpus, options, punctuation=options.punctuation)
    edges, notes = [], []
    if options.includes("semantic"):
        states, credit = _encoder_states(corpus) if states is None else (states, "the caller")
        notes.append(f"Word states from {credit}.")
        edges.append(semantic_edges(held, states, options.threshold))
        if held.counts.sum(axis=1).max() > PASSAGE_WORDS:
            notes.append(f"States are compared in passages of up to {PASSAGE_WORDS} words.")
    if options.includes("syntactic"):
        edges.append(syntactic_edges(held, corpus))
    if options.includes("sequential"):
        edges.append(pmi_edges(held, options.window, "sequential"))
    return corpus_graph(corpus, held, edges, notes)


def _encoder_states(corpus: Corpus) -> tuple[NDArray[np.float32], str]:
    # Imported here, so that listing the constructions does not load torch.
    from graphnlp_core.algorithms.vectors import word_vectors
    from graphnlp_core.encoder import encoder_name

    return word_vectors(corpus), f"the {encoder_name(corpus.language)} model"


DECLARATION = Construction(
    name="tensorgcn",
    title="TensorGCN",
    explanation="Three graphs share TextGCN's nodes and TF-IDF edges, and link words in different"
    " ways: semantic when their states in a document point the same way, syntactic when a"
    " dependency arc joins them, and sequential by positive PMI. The first two weights are the"
    " share of the documents holding both words in which that happens. The paper takes its states"
    " from an LSTM trained on the labels; here they are the encoder's.",
    formula=r"A^{\mathrm{sem}}_{ij} = \frac{N_{\cos > \rho}(i,j)}{N(i,j)} \qquad"
    r" A^{\mathrm{syn}}_{ij} = \frac{N_{\mathrm{arc}}(i,j)}{N(i,j)} \qquad"
    r" A^{\mathrm{seq}}_{ij} = \max(0, \mathrm{PMI}_{ij})",
    citation="Liu, You, Zhang, Wu and Lv (2020), Tensor Graph Convolutional Networks for Text"
    " Classification",
    options=TensorGCNOptions,
    needs=_needs,
    build=_build,
    sample="reviews",
)
