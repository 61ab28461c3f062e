"""Computations that several constructions and models share."""
