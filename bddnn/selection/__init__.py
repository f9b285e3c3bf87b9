"""Choosing an ordering for a tree: characteristics, network and Jacobian (Bartlett)."""
