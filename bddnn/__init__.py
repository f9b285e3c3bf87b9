"""Analyse fault trees exactly, with binary decision diagrams."""
