"""Whole systems from papers, put together from constructions, layers and learners."""
