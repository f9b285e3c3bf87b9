"""The expression format: `OR(AND(BE1,BE2),VOT2(BE3,BE4,"pump A"))`."""

import json

from ftmoea.tree.model import FaultTree, Kind


def format_expression(tree: FaultTree) -> str:
    """The tree on one line, with shared gates written out."""
    parts: list[str] = []
    todo: list[tuple[str, str | None]] = [("", tree.top)]
    while todo:
        before, name = todo.pop()
        parts.append(before)
        if name in tree.gates:
            gate = tree.gates[name]
            parts.append(f"{gate.kind}{gate.threshold if gate.kind is Kind.VOT else ''}(")
            todo.append((")", None))
            todo += reversed([("," * bool(i), child) for i, child in enumerate(gate.inputs)])
        elif name is not None:
            parts.append(name if name.isidentifier() else json.dumps(name, ensure_ascii=False))
    return "".join(parts)
