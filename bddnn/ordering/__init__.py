"""Variable orders: the static heuristics, and the search for better ones."""
