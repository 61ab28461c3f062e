"""Rules that approximate the AMR of an English sentence from its dependency parse.

`concepts` gives each word its concept, and `rules` then joins them from the leaves upwards.
"""
