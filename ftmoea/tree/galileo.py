"""Static Galileo files (.dft), as Storm reads them.

Storm takes only plain names, so a comment that ends the statement keeps the user's own.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ftmoea.errors import InputError
from ftmoea.tree.definitions import Definitions
from ftmoea.tree.model import FaultTree, Gate, Kind
from ftmoea.tree.names import quote, safe_names, shorten, unquote
from ftmoea.tree.portable import portable

_TOKEN = re.compile(
    r"""
      (?P<word>"[^"\n]*" | “[^”\n]*” | (?:[^\s;"“=/]|/(?![/*]))+ | =)
    | (?P<end>;) (?:[ \t]*//\ ftmoea:(?P<constant>\ constant)?(?:\ name\ (?P<name>".*"))?)?
    | (?P<skip>\n | //.* | /\*(?s:.*?)\*/)
    | (?P<unclosed>\S)
    """,
    re.VERBOSE,
)
_VOTE = re.compile("vot([0-9]{1,9})|([0-9]{1,9})of([0-9]{1,9})")
_DYNAMIC = re.compile(r"(pand|por|wsp|csp|hsp|spare|seq|mutex|fdep|pdep)(\W.*)?")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)
# Storm adds elements of its own to model prob=, and fails where their names are taken.
_STORM_NAME = re.compile(
    "(?!.*_pdep|constantBeTrigger|Unique_Constant_Failure|Failure_Trigger)[A-Za-z0-9_-]+"
)


@dataclass(frozen=True, slots=True)
class _Statement:
    place: str
    words: list[str]
    own_name: str | None
    constant: bool

    @property
    def is_toplevel(self) -> bool:
        return self.words[0].lower() == "toplevel"


def read_galileo(texts: Mapping[str, str]) -> Definitions:
    """What the files define together, given the text of each by its name."""
    statements = [s for file, text in texts.items() for s in _statements(file, text)]
    definitions = Definitions()
    names: dict[str, str] = {}
    places: dict[str, str] = {}
    try:
        for statement in statements:
            if not statement.is_toplevel:
                written = _bare(statement.words[0])
                name = unquote(statement.own_name) if statement.own_name else written
                if earlier := places.get(names.get(written, name)):
                    raise InputError(f"{written!r} is already defined, at {earlier}")
                names[written], places[name] = name, statement.place
        # A dynamic gate or a slip in a definition says more than a name that it left undefined.
        for statement in statements:
            if not statement.is_toplevel:
                _define(statement, names, definitions)
        for statement in statements:
            if statement.is_toplevel:
                if definitions.tops or len(statement.words) != 2:
                    raise InputError('toplevel comes once, with one name: toplevel "T";')
                definitions.tops.append(_lookup(statement.words[1], names))
    except InputError as error:
        raise InputError(f"{statement.place}: {error}") from None
    if not definitions.tops:
        used = {child for gate in definitions.gates.values() for child in gate.inputs}
        definitions.tops = [name for name in definitions.gates if name not in used]
    return definitions


def _statements(file: str, text: str) -> Iterator[_Statement]:
    words: list[str] = []
    line = first_line = 1
    for token in _TOKEN.finditer(text):
        if token["word"]:
            first_line = first_line if words else line
            words.append(token["word"])
        elif token["skip"]:
            line += token["skip"].count("\n")
        elif token["unclosed"]:
            what = "comment" if token["unclosed"] == "/" else "quote"
            raise InputError(f"{file}, line {line}: a {what} is not closed; is the file cut off?")
        elif words:
            place = f"{file}, line {first_line}"
            yield _Statement(place, words, token["name"], bool(token["constant"]))
            words = []
    if words:
        raise InputError(
            f"{file}, line {first_line}: no ; ends {shorten(' '.join(words))} "
            "(is the file cut off?)"
        )


def _define(statement: _Statement, names: Mapping[str, str], definitions: Definitions) -> None:
    name = names[_bare(statement.words[0])]
    rest = statement.words[1:]
    if rest and _DYNAMIC.fullmatch(rest[0].lower()):
        raise InputError(
            f"{name!r} is a {rest[0]} gate, which is dynamic: only static trees are supported"
        )
    if rest and rest[1:2] != ["="]:
        definitions.add_gate(name, _gate(name, rest[0], rest[1:], names))
        return
    values = _values(name, rest)
    if statement.constant and values.get("prob") in (0, 1):
        definitions.add_gate(name, Gate(Kind.AND if values["prob"] else Kind.OR, ()))
    else:
        definitions.add_event(name, values.get("prob"), values.get("lambda"))


def _gate(name: str, word: str, written: list[str], names: Mapping[str, str]) -> Gate:
    vote = _VOTE.fullmatch(word.lower())
    if not vote and word.lower() not in ("and", "or"):
        raise InputError(
            f"after {name!r} comes {shorten(word)}, which is not supported: "
            "expected and, or, vot2, 2of3, prob= or lambda="
        )
    if not written:
        raise InputError(f"gate {name!r} has no inputs")
    inputs = tuple(_lookup(child, names) for child in written)
    if not vote:
        return Gate(Kind(word.upper()), inputs)
    if vote[3] and int(vote[3]) != len(inputs):
        raise InputError(f"gate {name!r} is {word}, but it has {len(inputs)} inputs")
    return Gate(Kind.VOT, inputs, int(vote[1] or vote[2]))


def _values(name: str, words: list[str]) -> dict[str, float]:
    values: dict[str, float] = {}
    for start in range(0, len(words), 3):
        setting = words[start : start + 3]
        if len(setting) < 3 or setting[1] != "=":
            raise InputError(
                f"event {name!r} has {shorten(' '.join(setting))} where a setting such as "
                "prob=0.1 belongs; is a ; missing?"
            )
        key, value = setting[0].lower(), setting[2]
        if key not in ("prob", "lambda", "dorm"):
            raise InputError(
                f"event {name!r} has {shorten(key)}=, which is not supported: "
                "an event of a static tree has prob= or lambda="
            )
        if key in values:
            raise InputError(f"event {name!r} has {key}= twice")
        if not _NUMBER.fullmatch(value):
            raise InputError(
                f"event {name!r} has {key}={shorten(value)}: write a number, as in 0.001 or 1e-3"
            )
        values[key] = float(value)
    return values


def _bare(word: str) -> str:
    return word[1:-1] if word[0] in '"“' else word


def _lookup(word: str, names: Mapping[str, str]) -> str:
    if (name := _bare(word)) not in names:
        raise InputError(
            f"{name!r} is not defined as a gate or an event; is a line or a ; missing? "
            f'An event without a probability is declared as "{shorten(name)}";'
        )
    return names[name]


def format_galileo(tree: FaultTree) -> str:
    if odd := [gate.kind for gate in tree.gates.values() if gate.kind in (Kind.NOT, Kind.XOR)]:
        raise InputError(f"Galileo has no {odd[0]} gate: write this tree as .xml or .ft")
    top_is_leaf = tree.top not in tree.gates or not tree.gates[tree.top].inputs
    tree = tree if top_is_leaf else portable(tree)
    safe = safe_names([*tree.gates, *tree.events], _STORM_NAME.fullmatch)

    def statement(name: str, *words: str, constant: bool = False) -> str:
        note = " constant" * constant + f" name {quote(name)}" * (safe[name] != name)
        return " ".join([f'"{safe[name]}"', *words]) + (f"; // ftmoea:{note}" if note else ";")

    lines = [f'toplevel "{safe[tree.top]}";']
    for name, gate in reversed(tree.gates.items()):
        if gate.inputs:
            voting = gate.kind is Kind.VOT
            word = f"{gate.threshold}of{len(gate.inputs)}" if voting else gate.kind.lower()
            lines.append(statement(name, word, *(f'"{safe[child]}"' for child in gate.inputs)))
        else:
            lines.append(statement(name, f"prob={gate.kind is Kind.AND:d}", constant=True))
    for name in tree.events:
        if name in tree.probabilities:
            lines.append(statement(name, f"prob={tree.probabilities[name]!r}", "dorm=1"))
        elif name in tree.rates:
            lines.append(statement(name, f"lambda={tree.rates[name]!r}", "dorm=1"))
        else:
            lines.append(statement(name))
    return "\n".join(lines) + "\n"
