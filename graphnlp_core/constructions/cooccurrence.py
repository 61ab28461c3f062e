"""Word types joined when they share a sliding window."""

from functools import partial
from itertools import groupby
from typing import Literal

import numpy as np

from graphnlp_core.algorithms.windows import WindowCounts, count_windows
from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Edges, Indices, Nodes, TextGraph
from graphnlp_core.registry import Options, option


class CooccurrenceOptions(Options):
    window: int = option(3, "Window", "How many consecutive words a window holds.", (2, 20))
    weighting: Literal["count", "pmi"] = option(
        "count", "Weight", "The windows that a pair shares, or its PMI where that is positive."
    )
    scope: Literal["sentence", "document"] = option(
        "sentence", "Windows stay inside a", "A shorter sentence or document is one window."
    )
    words: parts.WordChoice = parts.words_option()


def _counts_behind(counts: WindowCounts, pairs: Indices, graph: TextGraph, edge: int) -> str:
    pair, labels = pairs[edge], graph.nodes.labels
    first, second, together = counts.first[pair], counts.second[pair], counts.together[pair]
    a, b = counts.holding[first], counts.holding[second]
    text = (
        f"Together in {together} of {counts.windows} windows;"
        f" {labels[first]} is in {a}, {labels[second]} in {b}."
    )
    if graph.edges.relations[edge] == "pmi":
        text += (
            f"\nln({together} · {counts.windows} / ({a} · {b})) = {graph.edges.weights[edge]:.3f}"
        )
    return text


def _build(corpus: Corpus, options: CooccurrenceOptions) -> TextGraph:
    words = parts.chosen_words(corpus, options.words)
    nodes = Nodes.of(corpus, parts.type_nodes(corpus, words))
    node_of = dict(zip(nodes.span_heads.tolist(), nodes.span_nodes.tolist(), strict=True))
    unit = corpus.sentence_of_word if options.scope == "sentence" else corpus.word_spans[:, 0]
    sequences = ([node_of[word] for word in run] for _, run in groupby(words, unit.item))
    counts = count_windows(sequences, options.window, len(nodes))

    by_pmi = options.weighting == "pmi"
    weights = counts.pmi() if by_pmi else counts.together
    kept = np.flatnonzero(weights > 0)
    relation = "pmi" if by_pmi else "co-occurs"
    return TextGraph(
        corpus=corpus,
        nodes=nodes,
        edges=Edges.of(
            counts.first[kept], counts.second[kept], relation, weights[kept], directed=False
        ),
        origin="Edges counted.",
        why_empty="No pair shares more windows than chance predicts. Use a smaller window,"
        " counts, or a longer text."
        if len(weights)
        else "No two different words share a window. Use a longer text.",
        evidence=partial(_counts_behind, counts, kept),
    )


DECLARATION = Construction(
    name="cooccurrence",
    title="Co-occurrence",
    explanation="A window slides over the text, and words that share it are linked. All"
    " occurrences of a word are one node. W counts the windows, and W(i, j) those holding both.",
    formula=r"\mathrm{count} = W(i,j) \qquad \mathrm{PMI} = \ln \frac{W(i,j)\,W}{W(i)\,W(j)}",
    citation="Yao, Mao and Luo (2019), Graph Convolutional Networks for Text Classification",
    options=CooccurrenceOptions,
    needs=lambda options: parts.layers_for(options.words),
    build=_build,
    sample="bees",
)
