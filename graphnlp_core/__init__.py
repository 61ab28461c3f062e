"""Text to graphs, and what graph neural networks do with them.

>>> from graphnlp_core import annotate, build
>>> graph = build("dependency", annotate("Dogs bark."))
>>> graph.nodes.labels
('Dogs', 'bark', '.')
"""

from graphnlp_core.annotation import annotate, annotate_corpus
from graphnlp_core.constructions import build
from graphnlp_core.corpus import Corpus
from graphnlp_core.document import Document, Layer
from graphnlp_core.errors import GraphNLPError
from graphnlp_core.exports import export
from graphnlp_core.graph import TextGraph

__all__ = [
    "Corpus",
    "Document",
    "GraphNLPError",
    "Layer",
    "TextGraph",
    "annotate",
    "annotate_corpus",
    "build",
    "export",
]
