"""Similarity metrics, IDGL, objectives and the one training loop."""
