"""What can be done with the graphs on a page. A tool draws its controls, and then each panel."""

from components.tools.clusters import clusters
from components.tools.compare import compare
from components.tools.paths import paths
from components.tools.propagation import propagation
from components.tools.ranking import ranking
from components.tools.two_texts import two_texts

TOOLS = {
    "Compare": compare,
    "Paths": paths,
    "Ranking": ranking,
    "Clusters": clusters,
    "Label propagation": propagation,
    "Two texts": two_texts,
}
PICKING_TOOLS = ("Paths", "Ranking", "Label propagation")
