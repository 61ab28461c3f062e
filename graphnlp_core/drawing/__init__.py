"""Layouts, the pyvis network, and Plotly figures, all as plain data."""
