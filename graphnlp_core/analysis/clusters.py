"""Clusters of node vectors."""

from sklearn.cluster import KMeans

from graphnlp_core.analysis.projection import Matrix, distinct_rows


def node_clusters(vectors: Matrix, count: int, seed: int = 0) -> list[str]:
    """Runs k-means on the vectors themselves, not their projection. Equal vectors stay together."""
    rows, _, row_of_node = distinct_rows(vectors)
    means = KMeans(min(count, len(rows)), n_init=3, random_state=seed)
    found = means.fit_predict(rows)[row_of_node].tolist()
    order = list(dict.fromkeys(found))
    return [f"cluster {order.index(cluster) + 1}" for cluster in found]
