"""GNN layers behind one call, `layer(x, prepared)`. Each is one file with a `DECLARATION`."""

from graphnlp_core.layers.declaration import LayerType
from graphnlp_core.registry import Registry

LAYERS: Registry[LayerType] = Registry(__name__, "layer")
