"""Bartlett, "Improving the Neural Network Selection Mechanism for BDD Construction"."""
