"""Phrases over words, as a tree for each sentence."""

from graphnlp_core.constructions import parts
from graphnlp_core.constructions.declaration import Construction
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Layer
from graphnlp_core.graph import Edges, Layout, Node, Nodes, TextGraph
from graphnlp_core.registry import Options


class ConstituencyOptions(Options):
    sequential: bool = parts.sequential_option()


def _build(corpus: Corpus, options: ConstituencyOptions) -> TextGraph:
    nodes = parts.word_nodes(corpus)
    parents, children = [], []
    for sentence, document, position, words in corpus.sentences:
        if not sentence.phrases:  # an imported file may have trees for only some
            continue
        top = len(nodes)
        for number, (label, first, end, parent) in enumerate(sentence.phrases):
            span = words[first:end], words[sentence.head_of(first, end)]
            nodes.append(Node(f"phrase:{document}:{position}:{number}", label, "phrase", [span]))
            if parent is not None:
                parents.append(top + parent)
                children.append(top + number)
        parents += [top + parent for parent in sentence.parents_of_words()]
        children += words
    edges = Edges.of(parents, children, "child", directed=True)
    return TextGraph(
        corpus=corpus,
        nodes=Nodes.of(corpus, nodes),
        edges=edges + parts.word_order_edges(corpus) if options.sequential else edges,
        layout=Layout.TREE,
    )


DECLARATION = Construction(
    name="constituency",
    title="Constituency",
    explanation="Words group into phrases, and phrases into larger ones: NP is a noun phrase,"
    " VP a verb phrase, PP a prepositional phrase and S a clause.",
    formula=r"E = \{(p,\ c) : c \text{ is a word or phrase directly inside } p\}",
    citation="Marcus, Santorini and Marcinkiewicz (1993), the Penn Treebank",
    options=ConstituencyOptions,
    needs=lambda _: [Layer.CONSTITUENTS],
    build=_build,
    sample="telescope",
)
