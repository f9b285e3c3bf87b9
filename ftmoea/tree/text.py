"""A tree as indented text, for terminals."""

from collections import Counter

from ftmoea.tree.model import FaultTree, Gate, Kind
from ftmoea.tree.names import printable, quote


def outline(tree: FaultTree, max_lines: int = 200) -> str:
    """One line for each gate and event. A shared gate is spelt out once, and named after that."""
    uses = Counter(child for gate in tree.gates.values() for child in gate.inputs)
    named = tree.has_gate_names
    lines: list[str] = []
    seen: set[str] = set()
    todo = [(tree.top, "", "")]
    while todo and len(lines) < max_lines:
        name, branch, indent = todo.pop()
        if name not in tree.gates:
            lines.append(branch + (printable(name) if name.strip() else quote(name)))
            continue
        gate = tree.gates[name]
        title = f"{_meaning(gate)}  [{printable(name)}]" if named or uses[name] > 1 else None
        again = name in seen and bool(gate.inputs)
        lines.append(branch + (title or _meaning(gate)) + " (as above)" * again)
        if gate.inputs and not again:
            *others, last = gate.inputs
            todo.append((last, f"{indent}└── ", f"{indent}    "))
            below = f"{indent}├── ", f"{indent}│   "
            todo += [(child, *below) for child in reversed(others)]
        seen.add(name)
    if todo:
        lines.append(f"... and {1 + uses.total() - len(lines):,} more lines")
    return "\n".join(lines)


def _meaning(gate: Gate) -> str:
    if not gate.inputs:
        return "TRUE" if gate.kind is Kind.AND else "FALSE"
    if gate.kind is Kind.VOT:
        return f"{gate.label} (at least {gate.threshold} of {len(gate.inputs)})"
    return gate.label
