"""Rusnac (2023): the runs, figures, tables and claims of FT-MOEA-CM."""
