"""XML elements that know their line, which those of ElementTree do not."""

from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

from ftmoea.errors import InputError
from ftmoea.tree.definitions import MAX_NESTING
from ftmoea.tree.names import shorten

_DESCRIPTIONS = ("label", "attributes")


class Element:
    __slots__ = ("attributes", "children", "file", "line", "tag")

    def __init__(self, tag: str, attributes: dict[str, str], file: str, line: int) -> None:
        self.tag = tag
        self.attributes = attributes
        self.children: list[Element] = []
        self.file = file
        self.line = line

    def __getitem__(self, attribute: str) -> str:
        value = self.attributes.get(attribute, "").strip()
        return value or self.fail(f"<{self.tag}> needs {attribute}=")

    @property
    def content(self) -> list["Element"]:
        """The children that carry meaning."""
        return [child for child in self.children if child.tag not in _DESCRIPTIONS]

    @property
    def notes(self) -> Iterator["Element"]:
        """The <attribute> elements, in which tools keep what is their own."""
        return (n for child in self.children if child.tag == "attributes" for n in child.children)

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self.place}: {message}") from None


def parse_xml(file: str, data: bytes) -> Element:
    """The root element. Entities are refused: they can expand without bound, or name a file."""
    parser = expat.ParserCreate(namespace_separator=" ")
    path = [Element("", {}, file, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag.rpartition(" ")[2], attributes, file, parser.CurrentLineNumber)
        if len(path) > MAX_NESTING:
            element.fail(f"elements are nested more than {MAX_NESTING:,} deep")
        path[-1].children.append(element)
        path.append(element)

    def refuse_text(text: str) -> None:
        if not text.isspace() and path[-1].tag != "label":
            path[-1].fail(
                f"<{path[-1].tag}> holds the text {shorten(text.strip())}, which has no meaning "
                "there: write values and inputs as elements, and descriptions in <label>"
            )

    def refuse_entity(name: str, *_: object) -> None:
        raise InputError(
            f"{file}, line {parser.CurrentLineNumber}: XML entities such as {name!r} are not "
            "supported: write out the text, or give an included file as a further input"
        )

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = refuse_text
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        if len(path) > 1 and problem.startswith(("no element", "unclosed", "partial")):
            problem = f"the file is cut off inside the <{path[-1].tag}> of line {path[-1].line}"
        raise InputError(f"{file}, line {error.lineno}: not valid XML: {problem}") from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(f"{file}, line 1: {error}; save the file as UTF-8") from None
    return path[0].children[0]
