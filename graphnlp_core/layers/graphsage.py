"""GraphSAGE with the mean aggregator."""

from graphnlp_core.layers.declaration import LayerType
from graphnlp_core.layers.wrapper import GeometricLayer


def _make(width: int) -> GeometricLayer:
    from torch_geometric.nn import SAGEConv

    convolution = SAGEConv(width, width)
    return GeometricLayer(convolution, lambda graph: (graph.neighbours.ends,))


DECLARATION = LayerType(
    name="graphsage",
    title="GraphSAGE",
    explanation="Each node keeps its own state apart from the mean of its neighbours, with a"
    " matrix for each.",
    formula=r"h_i' = W_1 h_i + W_2\, \mathrm{mean}_{j \in N(i)}\, h_j + b",
    citation="Hamilton, Ying and Leskovec (2017), Inductive Representation Learning on Large"
    " Graphs",
    reads_weights=False,
    reads_relations=False,
    make=_make,
)
