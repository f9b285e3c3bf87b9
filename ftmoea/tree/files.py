"""Reading and writing trees, in the format that a file's suffix names."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ftmoea.errors import InputError
from ftmoea.output import PathLike, atomic, check_writable
from ftmoea.tree.definitions import Definitions
from ftmoea.tree.model import FaultTree

MAX_BYTES = 32_000_000

_EXPRESSION, _GALILEO, _OPENPSA = "an expression", "Galileo", "Open-PSA"
_READABLE = {".ft": _EXPRESSION, ".txt": _EXPRESSION, ".dft": _GALILEO, ".xml": _OPENPSA}
_PICTURES = (".svg", ".png", ".pdf", ".dot")


def read_tree(path: PathLike, *more_paths: PathLike, top: str | None = None) -> FaultTree:
    """The tree in a .ft, .dft or .xml file, or in an expression given in place of the path.

    Further files hold the rest of the model, such as its probabilities. `top` names the gate to
    take as the top event, and is needed where several gates are inputs of no other.
    """
    is_text = _is_expression(path)
    if not is_text and _format(path) != _EXPRESSION:
        definitions = _definitions([path, *more_paths])
        try:
            return definitions.tree(top)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    from ftmoea.tree.expression import parse_expression

    if top is not None:
        raise InputError("the gates of an expression have no names, so leave out --top")
    text = str(path) if is_text else _text(path)
    try:
        tree = parse_expression(text)
    except InputError as error:
        raise InputError(f"{'the expression' if is_text else path}, {error}") from None
    if not more_paths:
        return tree
    values = _definitions(more_paths)
    if clash := [event for event in tree.events if event in values.gates]:
        raise InputError(
            f"{clash[0]!r} is defined as a gate or house event, "
            "but beside an expression a file can only give probabilities"
        )
    return replace(tree, probabilities=values.probabilities, rates=values.rates)


def check_tree_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, a path to which `write_tree` could not or should not write."""
    check_writable(path, inputs)
    suffix = Path(path).suffix.lower()
    if suffix in _PICTURES:
        from ftmoea.tree.picture.graphviz import load

        load()
    elif suffix not in _READABLE:
        raise InputError(
            f"cannot write {path}: the name must end in .ft (an expression), .dft (Galileo), "
            ".xml (Open-PSA), or .svg, .png, .pdf or .dot (a picture)"
        )


def write_tree(tree: FaultTree, path: PathLike) -> None:
    """Write the tree, or a picture of it, whole or not at all. A .ft holds no probabilities."""
    check_tree_output(path)
    data = _encode(tree, Path(path).suffix.lower())
    with atomic(path) as draft:
        draft.write_bytes(data)


def _encode(tree: FaultTree, suffix: str) -> bytes:
    if suffix in _PICTURES:
        from ftmoea.tree.picture import draw

        return draw(tree, suffix[1:])
    if _READABLE[suffix] == _OPENPSA:
        from ftmoea.tree.openpsa.write import format_openpsa

        return format_openpsa(tree).encode()
    if _READABLE[suffix] == _GALILEO:
        from ftmoea.tree.galileo import format_galileo

        return format_galileo(tree).encode()
    return f"{tree}\n".encode()


def _is_expression(path: PathLike) -> bool:
    """A bare word is not taken for a tree of one event: it is more likely a mistyped file name."""
    return (
        isinstance(path, str)
        and re.match(r'\s*("|\w+\s*\()', path) is not None
        and Path(path).suffix.lower() not in _READABLE
        and not os.path.exists(path)  # noqa: PTH110 (Path.exists fails on a very long name)
    )


def _definitions(paths: Sequence[PathLike]) -> Definitions:
    formats = {_format(path) for path in paths}
    if formats == {_OPENPSA}:
        from ftmoea.tree.openpsa.read import read_openpsa

        return read_openpsa({str(path): _bytes(path) for path in paths})
    if formats == {_GALILEO}:
        from ftmoea.tree.galileo import read_galileo

        return read_galileo({str(path): _text(path) for path in paths})
    files = ", ".join(map(str, paths))
    raise InputError(f"{files}: the files of one model must be all .xml or all .dft")


def _format(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in _READABLE:
        raise InputError(
            f"{path}: cannot tell the format of the tree: "
            "the name must end in .ft (an expression), .dft (Galileo) or .xml (Open-PSA); "
            "or type the tree itself, as in 'OR(a,b)' or '\"one event\"'"
        )
    return _READABLE[suffix]


def _bytes(path: PathLike) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, the limit for a tree's file")
    if not data.strip():
        raise InputError(f"{path} is empty")
    return data


def _text(path: PathLike) -> str:
    try:
        text = _bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
