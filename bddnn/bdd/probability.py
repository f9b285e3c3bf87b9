"""Exact probabilities, by Shannon's expansion."""

from collections.abc import Callable, Mapping

from bddnn.bdd.diagram import Diagram


def root_probabilities(bdd: Diagram, probabilities: Mapping[str, float]) -> dict[str, float]:
    """The probability that each root fails.

    Nothing is subtracted, so tiny values keep their digits. That takes the probability of working
    beside that of failing, and a complex number carries the pair: failing + working·i.
    """

    def rule(variable: str, values: list[complex]) -> Callable[[complex, complex], complex]:
        if variable in bdd.roots and variable not in probabilities:
            module = values[bdd.roots[variable]]
            fails, works = module.real, module.imag
        else:
            fails, works = probabilities[variable], 1 - probabilities[variable]
        return lambda low, high: works * low + fails * high

    values = bdd.fold(1j, 1 + 0j, rule)
    return {name: min(values[root].real, 1.0) for name, root in bdd.roots.items()}
