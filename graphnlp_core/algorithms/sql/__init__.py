"""SQL statements as trees with readable labels, exact places and resolved names."""
