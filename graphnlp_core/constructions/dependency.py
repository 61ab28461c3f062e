"""Words joined by typed arcs from head to dependent."""

from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.graph import Edges, Layout, Nodes, TextGraph
from graphnlp_core.registry import Options


class DependencyOptions(Options):
    sequential: bool = parts.sequential_option()


def _confidence(graph: TextGraph, edge: int) -> str:
    confidence = graph.corpus.words[graph.edges.targets[edge]].confidence
    if confidence is None or not graph.edges.directed[edge]:
        return ""
    return f"The parser gives this arc a probability of {confidence:.2f}."


def _build(corpus: Corpus, options: DependencyOptions) -> TextGraph:
    heads, dependents, relations = [], [], []
    for sentence, _, _, numbers in corpus.sentences:
        for number, word in zip(numbers, sentence.words, strict=True):
            if word.head:
                heads.append(numbers[word.head - 1])
                dependents.append(number)
                relations.append(word.relation or "dep")
    edges = Edges.of(heads, dependents, relations, directed=True)
    return TextGraph(
        corpus=corpus,
        nodes=Nodes.of(corpus, parts.word_nodes(corpus)),
        edges=edges + parts.word_order_edges(corpus) if options.sequential else edges,
        layout=Layout.ARCS,
        why_empty="No sentence has more than one word, so there are no arcs.",
        evidence=_confidence,
    )


DECLARATION = Construction(
    name="dependency",
    title="Dependency",
    explanation="Each word hangs from its syntactic head by an arc named after their relation."
    " The one word of a sentence with no incoming arc is its root.",
    formula=r"E = \{(\mathrm{head}(w),\ \mathrm{relation}(w),\ w)\}",
    citation="de Marneffe, Manning, Nivre and Zeman (2021), Universal Dependencies",
    options=DependencyOptions,
    needs=lambda _: [Layer.DEPENDENCIES],
    build=_build,
    sample="telescope",
)
