"""Open-PSA's numerical expressions, as far as they give a probability or a failure rate."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from ftmoea.tree.openpsa.elements import Element
from ftmoea.tree.openpsa.scope import Entry, Scope


@dataclass(frozen=True, slots=True)
class Time:
    """A multiple of the mission time, which the file does not give."""

    factor: float


@dataclass(frozen=True, slots=True)
class Rate:
    """The probability 1 − exp(−rate × mission time)."""

    per_hour: float


Value = float | Time | Rate

_ARITHMETIC: dict[str, Callable[..., float]] = {
    "add": lambda *terms: math.fsum(terms),
    "sub": lambda *terms: reduce(operator.sub, terms),
    "mul": lambda *factors: math.prod(factors),
    "div": lambda *factors: reduce(operator.truediv, factors),
    "neg": operator.neg,
    "pow": math.pow,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "min": lambda *terms: min(terms),
    "max": lambda *terms: max(terms),
    "exponential": lambda rate, time: -math.expm1(-rate * time),
}
_UNITS_NOT_IN_HOURS = ("years", "years-1", "fit")


class Evaluator:
    """Works out each expression once, however many others refer to it."""

    def __init__(self, parameters: Scope) -> None:
        self._parameters = parameters
        self._values: dict[Element, Value] = {}

    def value(self, entry: Entry) -> Value:
        """The value of an event's definition."""
        todo = [(entry.element, entry.container, False)]
        begun: set[Element] = set()
        while todo:
            element, container, ready = todo.pop()
            if element in self._values:
                continue
            operands = element.content
            if element.tag == "parameter":
                target = self._parameters.find(element["name"], container)
                if target is None:
                    element.fail(f"parameter {element['name']!r} is not defined")
                operands, inner = [target.element], target.container
            else:
                inner = container
            if ready or not operands:
                values = [self._values[operand] for operand in operands]
                self._values[element] = _apply(element, values, entry.name)
            elif element in begun:
                element.fail(f"parameter {element['name']!r} is defined by itself, in a cycle")
            else:
                _check_supported(element, entry.name)
                begun.add(element)
                todo.append((element, container, True))
                todo += [(operand, inner, False) for operand in operands]
        return self._values[entry.element]


_WRAPPERS = ("define-basic-event", "define-parameter", "parameter")


def _check_supported(element: Element, event: str) -> None:
    if element.tag not in _ARITHMETIC and element.tag not in _WRAPPERS:
        element.fail(
            f"<{element.tag}>, in event {event!r}, is not supported: "
            "give a <float>, or <exponential> with a failure rate"
        )


def _apply(element: Element, values: list[Value], event: str) -> Value:
    if (unit := element.attributes.get("unit")) in _UNITS_NOT_IN_HOURS:
        element.fail(f"the unit {unit!r} is not supported: give times in hours and rates per hour")
    if element.tag in ("float", "int"):
        try:
            return float(element["value"])
        except ValueError:
            written = element.attributes.get("value", "")
            element.fail(f"event {event!r} has value={written!r}: write a number, as in 0.001")
    if element.tag == "system-mission-time":
        return Time(1.0)
    _check_supported(element, event)
    if element.tag in _WRAPPERS:
        if len(values) != 1:
            element.fail(f"{element['name']!r} must have one value, but it has {len(values)}")
        return values[0]
    numbers = [value for value in values if isinstance(value, float)]
    match element.tag, [value for value in values if not isinstance(value, float)], numbers:
        case "mul", [Time(factor)], _:
            return Time(factor * math.prod(numbers))
        case "div", [Time(factor)], [divisor] if divisor and isinstance(values[0], Time):
            return Time(factor / divisor)
        case "exponential", [Time(factor)], [rate]:
            return Rate(rate * factor)
        case _, [], [_, *_]:
            try:
                return _ARITHMETIC[element.tag](*numbers)
            except (ArithmeticError, TypeError, ValueError):
                pass
        case _, [_, *_], _:
            element.fail(
                f"event {event!r} uses the mission time in <{element.tag}>, which is not "
                "supported: it can only be the time of an <exponential>"
            )
    element.fail(f"<{element.tag}> of {numbers}, in event {event!r}, has no value")
