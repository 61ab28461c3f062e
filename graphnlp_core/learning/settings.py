"""The options of graph learning and of training a GNN for its embeddings."""

from typing import Literal

from graphnlp_core.registry import Options, option, seed_option


class LearningSettings(Options):
    epochs: int = option(
        30, "Training epochs", "Gradient steps that change the model's weights.", (1, 500)
    )
    iterations: int = option(
        3,
        "Refinement iterations",
        "Passes within one epoch, at most. Each builds a graph from the last one's hidden layer.",
        (1, 11),
    )
    degree: int = option(
        4,
        "Mean degree",
        "Learned neighbours for each node, on average. Epsilon is set in each pass to give this"
        " many, but no more than a sixth of the other nodes.",
        (1, 30),
    )
    start_share: float = option(
        0.2, "Starting graph's share (λ)", "The rest of the mix is the learned graph.", (0, 1)
    )
    refined_share: float = option(
        0.5, "Refined graph's share (η)", "The rest is the first pass's graph.", (0, 1)
    )
    tolerance: float = option(
        0.01, "Stopping threshold (δ)", "Refinement stops at a smaller relative change.", (0, 1)
    )
    smoothness: float = option(0.1, "Smoothness (α)", "Favours links between like nodes.", (0, 1))
    connectivity: float = option(0.0, "Connectivity (β)", "Penalises lonely nodes.", (0, 1))
    sparsity: float = option(0.1, "Sparsity (γ)", "Penalises large weights.", (0, 1))
    heads: int = option(2, "Heads", "Weighted cosines that each learner averages.", (1, 12))
    hidden: int = option(32, "Hidden size", "The width of the GCN's hidden layer.", (4, 128))
    dropout: float = option(0.3, "Dropout", "On the hidden layer, in training.", (0, 0.9))
    learning_rate: float = option(0.02, "Learning rate", "Adam's, for the GCN.", (0.001, 0.1))
    learner_rate: float = option(
        0.05, "Learners' rate", "Adam's, for the two graph learners. 0 freezes them.", (0, 0.5)
    )
    seed: int = seed_option()


def usable_degree(degree: float, node_count: int) -> float:
    """Caps a target degree, so that a short sentence does not become a complete graph."""
    return min(degree, max(1.0, (node_count - 1) / 6))


def default_start(labelled: bool, documents: int, degree: int) -> tuple[str, dict[str, object]]:
    """Returns the construction and options to start from when the user names none."""
    if not labelled:
        return "dependency", {}
    # Links are chosen from both ends, so a k of about two thirds of the degree gives that degree.
    k = max(1, round(usable_degree(degree, documents) * 2 / 3))
    return "similarity", {"nodes": "documents", "vectors": "tfidf", "k": k}


class EmbeddingSettings(Options):
    depth: int = option(2, "Layers", "Each lets a node hear from one step farther.", (1, 8))
    epochs: int = option(100, "Training epochs", "0 leaves the weights untrained.", (0, 1000))
    features: Literal["encoder", "tfidf"] = option(
        "encoder", "Input features", "Each node's starting vector."
    )
    width: int = option(64, "Width", "The size of each layer's vectors.", (4, 256))
    seed: int = seed_option()
