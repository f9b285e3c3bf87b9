"""Reading Open-PSA files."""

from collections.abc import Mapping

from ftmoea.errors import InputError
from ftmoea.tree.definitions import Definitions
from ftmoea.tree.model import Gate, Kind
from ftmoea.tree.names import Namer
from ftmoea.tree.openpsa.elements import Element, parse_xml
from ftmoea.tree.openpsa.scope import Entry, collect
from ftmoea.tree.openpsa.values import Evaluator, Rate, Time

_REFERENCES = ("gate", "basic-event", "house-event", "event")
_PLAIN = {"and": Kind.AND, "or": Kind.OR, "not": Kind.NOT, "xor": Kind.XOR}
_NEGATED = {"nand": Kind.AND, "nor": Kind.OR, "iff": Kind.XOR}
_CONNECTIVES = {*_PLAIN, *_NEGATED, "atleast", "imply"}
_CONSTANTS = {"true": Kind.AND, "1": Kind.AND, "false": Kind.OR, "0": Kind.OR}


def read_openpsa(documents: Mapping[str, bytes]) -> Definitions:
    """What the files define together, given the bytes of each by its name."""
    return _Reader([parse_xml(file, data) for file, data in documents.items()]).read()


class _Reader:
    def __init__(self, roots: list[Element]) -> None:
        self.events, parameters = collect(roots)
        self.evaluator = Evaluator(parameters)
        self.definitions = Definitions()
        self.fresh = Namer(self.events.entries)
        self.used: set[str] = set()

    def read(self) -> Definitions:
        gates = []
        for name, entry in self.events.entries.items():
            content = entry.element.content
            if entry.element.tag == "define-basic-event":
                self.read_event(entry)
            elif entry.element.tag == "define-house-event" and not content:
                self.definitions.add_gate(name, Gate(Kind.OR, ()))
            elif len(content) == 1:
                self.read_formula(entry, content[0])
            else:
                entry.element.fail(f"{name!r} must have one formula, but it has {len(content)}")
            if entry.element.tag == "define-gate":
                gates.append(name)
        self.definitions.tops = [name for name in gates if name not in self.used]
        return self.definitions

    def read_event(self, entry: Entry) -> None:
        value = self.evaluator.value(entry) if entry.element.content else None
        if isinstance(value, Time):
            entry.element.fail(
                f"event {entry.name!r} is proportional to the mission time, which is not "
                "supported: use <exponential>"
            )
        try:
            if isinstance(value, Rate):
                self.definitions.add_event(entry.name, rate=value.per_hour)
            else:
                self.definitions.add_event(entry.name, probability=value)
        except InputError as error:
            entry.element.fail(str(error))

    def read_formula(self, entry: Entry, formula: Element) -> None:
        """Define a gate, and one more for each formula nested in it."""
        if formula.tag in _REFERENCES:
            self.definitions.aliases.add(entry.name)
            self.add(entry.name, formula, Gate(Kind.OR, (self.resolve(formula, entry),)))
            return
        todo = [(entry.name, formula)]
        while todo:
            name, formula = todo.pop()
            if formula.tag == "constant":
                self.add(name, formula, _constant(formula))
                continue
            if formula.tag not in _CONNECTIVES:
                formula.fail(f"<{formula.tag}>, in gate {entry.name!r}, is not supported")
            inputs = []
            for child in formula.content:
                if child.tag in _REFERENCES:
                    inputs.append(self.resolve(child, entry))
                else:
                    inputs.append(self.part_of(entry))
                    todo.append((inputs[-1], child))
            self.add(name, formula, self.connect(entry, formula, tuple(inputs)))

    def connect(self, entry: Entry, formula: Element, inputs: tuple[str, ...]) -> Gate:
        tag = formula.tag
        if not inputs or (tag in ("iff", "imply") and len(inputs) != 2):
            formula.fail(f"<{tag}>, in gate {entry.name!r}, cannot have {len(inputs)} inputs")
        if tag in _PLAIN:
            return Gate(_PLAIN[tag], inputs)
        if tag == "atleast":
            if not (formula["min"].isdecimal() and len(formula["min"]) < 10):
                formula.fail(f"gate {entry.name!r} has min={formula['min']!r}: give a whole number")
            return Gate(Kind.VOT, inputs, int(formula["min"]))
        part = self.part_of(entry)
        if tag == "imply":
            self.add(part, formula, Gate(Kind.NOT, inputs[:1]))
            return Gate(Kind.OR, (part, inputs[1]))
        self.add(part, formula, Gate(_NEGATED[tag], inputs))
        return Gate(Kind.NOT, (part,))

    def part_of(self, entry: Entry) -> str:
        """A name for a nested formula. Its space sets it apart from events not yet met."""
        return self.fresh(f"{entry.name} part")

    def add(self, name: str, formula: Element, gate: Gate) -> None:
        try:
            self.definitions.add_gate(name, gate)
        except InputError as error:
            formula.fail(str(error))

    def resolve(self, reference: Element, user: Entry) -> str:
        name = reference["name"]
        kind = reference.attributes.get("type", reference.tag)
        target = self.events.find(name, user.container)
        if reference.children and reference.content:
            reference.fail(f"the reference to {name!r} must be empty; is a / missing?")
        if target is None:
            if kind != "basic-event" or name in self.events.entries:
                reference.fail(
                    f"{kind} {name!r}, an input of {user.name!r}, is not defined; "
                    "if another file defines it, give that file too"
                )
            self.definitions.events.add(name)
            return name
        if kind != "event" and target.element.tag != f"define-{kind}":
            reference.fail(
                f"{name!r} is used as a {kind}, but {target.element.place} "
                f"defines it as a {target.element.tag.removeprefix('define-')}"
            )
        self.used.add(target.name)
        return target.name


def _constant(element: Element) -> Gate:
    if (kind := _CONSTANTS.get(element["value"].lower())) is None:
        element.fail(f"a constant is true or false, not {element['value']!r}")
    return Gate(kind, ())
