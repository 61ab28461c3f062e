"""Projections and groupings of nodes."""
