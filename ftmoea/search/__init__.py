"""Searches for a small tree that explains a failure table."""
