"""Failure tables: the bit-packed model, reading and simulation."""

from ftmoea.data.table import FailureTable

__all__ = ["FailureTable"]
