"""Subject-predicate-object triples, by rules over an English dependency parse."""
