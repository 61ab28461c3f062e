"""Recipes for the files in graphnlp_core/assets."""
