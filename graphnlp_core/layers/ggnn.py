"""The gated graph neural network."""

from graphnlp_core.layers.declaration import LayerType
from graphnlp_core.layers.wrapper import GeometricLayer


def _make(width: int) -> GeometricLayer:
    from torch_geometric.nn import GatedGraphConv

    convolution = GatedGraphConv(width, num_layers=1)
    return GeometricLayer(convolution, lambda graph: graph.neighbours)


DECLARATION = LayerType(
    name="ggnn",
    title="GGNN",
    explanation="Each node sums its neighbours' messages, and a GRU decides how much of its own"
    " state to replace with them.",
    formula=r"h_i' = \mathrm{GRU}\big(h_i,\ \textstyle\sum_{j \in N(i)} A_{ij} W h_j\big)",
    citation="Li, Tarlow, Brockschmidt and Zemel (2016), Gated Graph Sequence Neural Networks",
    reads_weights=True,
    reads_relations=False,
    make=_make,
)
