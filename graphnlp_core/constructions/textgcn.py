"""One graph for a whole corpus: documents joined to their words, and words to each other."""

from graphnlp_core.constructions import parts
from graphnlp_core.constructions.corpus_graph import CorpusGraphOptions, corpus_graph, pmi_edges
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.constructions.text_words import text_words
from graphnlp_core.corpus import Corpus
from graphnlp_core.graph import TextGraph


def _build(corpus: Corpus, options: CorpusGraphOptions) -> TextGraph:
    held = text_words(corpus, options, punctuation=options.punctuation)
    return corpus_graph(corpus, held, [pmi_edges(held, options.window, "pmi")])


DECLARATION = Construction(
    name="textgcn",
    title="TextGCN",
    explanation="Documents and word types are the nodes of one graph. A document is linked to its"
    " words by TF-IDF, and two words by their PMI over sliding windows, where that is positive."
    " Documents are never linked, so a label needs two steps to pass from one to another. The"
    " paper has a window of 20, and drops stop words and words seen under 5 times.",
    formula=r"A_{dw} = \mathrm{tf}(d,w)\,\ln \frac{N}{\mathrm{df}(w)}"
    r" \qquad A_{ij} = \max\left(0,\ \ln \frac{W(i,j)\,W}{W(i)\,W(j)}\right)",
    citation="Yao, Mao and Luo (2019), Graph Convolutional Networks for Text Classification",
    options=CorpusGraphOptions,
    needs=lambda options: parts.layers_for(options.words),
    build=_build,
    sample="stars",
)
