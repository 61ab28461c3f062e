"""Word types joined when they share a sliding window."""

from functools import partial
from typing import Literal

import numpy as np

from graphnlp_core.algorithms.windows import WindowCounts, count_windows
from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.constructions.word_types import word_types
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import Edges, TextGraph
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


def _counts_behind(counts: WindowCounts, graph: TextGraph, edge: int) -> str:
    return counts.explain(edge, graph.nodes.labels, with_pmi=graph.edges.relations[edge] == "pmi")


def _build(corpus: Corpus, options: CooccurrenceOptions) -> TextGraph:
    types = word_types(corpus, parts.chosen_words(corpus, options.words))
    unit = corpus.sentence_of_word if options.scope == "sentence" else corpus.word_spans[:, 0]
    counts = count_windows(types.node_of_word, unit[types.words], options.window)

    by_pmi = options.weighting == "pmi"
    weights = counts.pmi() if by_pmi else counts.together
    kept = np.flatnonzero(weights > 0)
    counts, relation = counts[kept], "pmi" if by_pmi else "co-occurs"
    return TextGraph(
        corpus=corpus,
        nodes=types.nodes,
        edges=Edges.of(counts.first, counts.second, relation, weights[kept], directed=False),
        origin="Edges counted.",
        why_empty="No pair shares more windows than chance predicts. Use a smaller window,"
        " counts, or a longer text."
        if len(weights)
        else "No two different words share a window. Use a longer text.",
        evidence=partial(_counts_behind, counts),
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
