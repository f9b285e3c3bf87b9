"""Which definition a name refers to, among nested containers and private roles."""

from collections.abc import Iterable
from dataclasses import dataclass

from ftmoea.errors import InputError
from ftmoea.tree.names import unquote
from ftmoea.tree.openpsa import OWN_NAME
from ftmoea.tree.openpsa.elements import Element

MAX_CONTAINER_DEPTH = 100

_CONTAINERS = ("define-fault-tree", "define-component", "model-data")
_EVENTS = ("define-gate", "define-basic-event", "define-house-event")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A definition, with its name in the tree and the dotted path of its container."""

    name: str
    element: Element
    container: str


class Scope:
    """One namespace. A public name is known everywhere; a private one by its path."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._public: dict[str, Entry] = {}
        self._by_path: dict[str, Entry] = {}

    def add(self, element: Element, container: str, private: bool) -> None:
        written = element["name"]
        path = container + written
        entry = Entry(_own_name(element, path if private else written), element, container)
        claims = [(self.entries, entry.name), (self._by_path, path), (self._public, written)]
        for table, key in claims[: 2 if private else 3]:
            if (earlier := table.setdefault(key, entry)) is not entry:
                element.fail(f"{written!r} is already defined, at {earlier.element.place}")

    def find(self, name: str, container: str) -> Entry | None:
        local = self._by_path.get(container + name)
        return local or self._public.get(name) or self._by_path.get(name)


def collect(roots: Iterable[Element]) -> tuple[Scope, Scope]:
    """The events, gates among them, and the parameters that the documents define."""
    events, parameters = Scope(), Scope()
    todo = []
    for root in roots:
        if root.tag != "opsa-mef":
            root.fail(f"an Open-PSA file starts with <opsa-mef>, not <{root.tag}>")
        todo += [(child, "", False) for child in root.content]
    todo.reverse()
    while todo:
        element, container, private = todo.pop()
        private = element.attributes.get("role", "private" if private else "") == "private"
        if element.tag in _EVENTS:
            events.add(element, container, private)
        elif element.tag == "define-parameter":
            parameters.add(element, container, private)
        elif element.tag in _CONTAINERS:
            if "name" in element.attributes:
                container += f"{element['name']}."
            if container.count(".") > MAX_CONTAINER_DEPTH:
                element.fail(f"components are nested more than {MAX_CONTAINER_DEPTH} deep")
            todo += [(child, container, private) for child in reversed(element.content)]
        else:
            named = f" {element['name']!r}" if "name" in element.attributes else ""
            meaning = " (a common-cause group)" if element.tag == "define-CCF-group" else ""
            element.fail(
                f"<{element.tag}>{named}{meaning} is not supported: "
                "only fault trees of gates, basic events, house events and parameters are"
            )
    return events, parameters


def _own_name(element: Element, default: str) -> str:
    for note in element.notes:
        if note.attributes.get("name") == OWN_NAME:
            try:
                return unquote(note.attributes.get("value", ""))
            except InputError as error:
                note.fail(str(error))
    return default
