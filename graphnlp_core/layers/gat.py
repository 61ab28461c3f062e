"""Graph attention."""

from graphnlp_core.layers.declaration import LayerType
from graphnlp_core.layers.wrapper import GeometricLayer


def _make(width: int) -> GeometricLayer:
    from torch_geometric.nn import GATConv

    convolution = GATConv(width, width, heads=2, concat=False, add_self_loops=False)
    return GeometricLayer(convolution, lambda graph: (graph.with_loops.ends,))


DECLARATION = LayerType(
    name="gat",
    title="GAT",
    explanation="Each node learns how much attention to pay to itself and to each neighbour."
    " Two heads are averaged.",
    formula=r"h_i' = \sum_j \alpha_{ij} W h_j + b, \quad"
    r" \alpha_{ij} = \mathrm{softmax}_j\, \mathrm{LeakyReLU}(a \cdot [W h_i; W h_j])",
    citation="Veličković et al. (2018), Graph Attention Networks",
    reads_weights=False,
    reads_relations=False,
    make=_make,
)
