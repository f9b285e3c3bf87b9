"""What results/README.md and the notebook show of Bartlett's paper, in order."""

from experiments.bartlett import figures, tables
from experiments.bartlett.summary import summarise
from experiments.bartlett.verdicts import claims

__all__ = ["EXHIBITS", "TITLE", "claims", "summarise"]

TITLE = "Bartlett, choosing a BDD ordering by neural network"

EXHIBITS = {
    "corpus": tables.corpus,
    "table-1": tables.jacobians,
    "table-2": tables.ranking,
    "choices": tables.choices,
    "stability": figures.stability,
    "agreement": tables.agreement,
    "inputs-kept": figures.inputs_kept,
}
