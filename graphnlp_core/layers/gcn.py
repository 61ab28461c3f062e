"""Graph convolution."""

from graphnlp_core.layers.declaration import LayerType
from graphnlp_core.layers.wrapper import GeometricLayer


def _make(width: int) -> GeometricLayer:
    from torch_geometric.nn import GCNConv

    convolution = GCNConv(width, width, normalize=False)
    return GeometricLayer(convolution, lambda graph: graph.normalised)


DECLARATION = LayerType(
    name="gcn",
    title="GCN",
    explanation="Each node takes a weighted mean of itself and its neighbours, in which"
    " well-connected neighbours count for less.",
    formula=r"h_i' = \sum_{j \in N(i) \cup \{i\}} \frac{A_{ij}}{\sqrt{d_i d_j}}\, W h_j + b",
    citation="Kipf and Welling (2017), Semi-Supervised Classification with Graph Convolutional"
    " Networks",
    reads_weights=True,
    reads_relations=False,
    make=_make,
)
