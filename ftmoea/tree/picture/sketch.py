"""The nodes and lines of a picture, before they have places.

Each subtree is a cluster of its own, which Graphviz packs into rows and columns, so lines never
cross.
"""

import textwrap
from collections.abc import Iterable
from itertools import count

from ftmoea.tree.model import FaultTree, Kind
from ftmoea.tree.names import printable
from ftmoea.tree.picture.panels import panel_rows, stacks
from ftmoea.tree.picture.symbols import INK, SIDE, SYMBOLS, Symbol

MAX_NAME = 200  # characters
DEFAULTS = f"""node [fontname="DejaVu Sans,Verdana,sans-serif" fontsize=12 color="{INK}"]
edge [dir=none color="{INK}"]"""
_GATE = f"shape=none fixedsize=true width={SIDE / 72:.3f} height={SIDE / 72:.3f} fontsize=10"
_EVENT = "shape=circle fixedsize=shape width={size} height={size}"
_HOUSE = "shape=house fixedsize=shape width=0.6 height=0.5 fontsize=9"
TRANSFER = 'shape=triangle fixedsize=shape width=0.6 height=0.5 style=filled fillcolor="#eeeeee"'
_TITLE = 'shape=box width=0 height=0 margin="0.08,0.05"'
_CAPTION = 'shape=none width=0 height=0 margin="0.07,0.01"'
SPACE = "style=invis shape=none fixedsize=true"
LEVEL_GAP = 14


class Sketch:
    """`clusters` is the DOT text to lay out. A part is a cluster's text and the node at its top."""

    def __init__(self, tree: FaultTree) -> None:
        self.tree = tree
        self.nodes: dict[str, str] = {}
        self.symbols: dict[str, Symbol] = {}
        self.lines: list[tuple[str, str]] = []
        self.side_lines: list[tuple[str, str, str]] = []  # gate, leaf, first leaf of its stack
        self.numbers = count()
        self.named = tree.has_gate_names
        self.names_fit = all(len(e) <= 4 and e.isascii() and e.isalnum() for e in tree.events)

        rows = [[panel.top for panel in row] for row in panel_rows(tree)]
        self.transfers = {top: n for n, top in enumerate(top for row in rows for top in row) if n}
        parts: dict[str, tuple[str, str]] = {}
        panels: dict[str, str] = {}
        for name, gate in tree.gates.items():
            if gate.inputs:
                parts[name] = self.subtree(name, parts)
            if name in self.transfers:
                mark = self.node(TRANSFER, str(self.transfers[name]))
                panels[name] = self.crowned(mark, parts.pop(name))[0]
        whole = parts.get(tree.top) or self.leaf(tree.top)
        if not (self.named and tree.top in parts):
            whole = self.crowned(self.node(_TITLE, "Top event"), whole)
        panels[tree.top] = whole[0]
        page = self.column((self.row((panels[top] for top in row), 30) for row in rows), 0)
        declared = "\n".join(f"{node} [{look}]" for node, look in self.nodes.items())
        # A node belongs to the cluster that mentions it, whenever it was declared.
        self.clusters = f"digraph {{\npack=0\n{DEFAULTS}\n{declared}\n{page}\n}}"

    def subtree(self, name: str, parts: dict[str, tuple[str, str]]) -> tuple[str, str]:
        gate = self.tree.gates[name]
        voting = gate.kind is Kind.VOT
        look = f"{_GATE} labelloc=b" if gate.kind is Kind.NOT else _GATE
        node = self.node(look, f"{gate.threshold}/{len(gate.inputs)}" if voting else gate.kind)
        self.symbols[node] = SYMBOLS[gate.kind]
        columns = stacks([child for child in gate.inputs if child not in parts])
        inputs = [self.stack(node, column) for column in columns]
        for child in gate.inputs:
            if child in parts or not columns:
                cluster, top = parts.pop(child) if child in parts else self.leaf(child)
                inputs.append(cluster)
                self.lines.append((node, top))
        part = self.column([node, self.space(0, LEVEL_GAP), self.row(inputs, 0)], 0), node
        return self.crowned(self.node(_TITLE, *_wrapped(name)), part) if self.named else part

    def leaf(self, name: str) -> tuple[str, str]:
        node, caption = self.leaf_nodes(name, line_length=16)
        return self.column([node, *caption], 4), node

    def stack(self, gate: str, names: Iterable[str]) -> str:
        """Leaves one above the other, on a line down their left, with captions to the right."""
        leaves = [self.leaf_nodes(name, line_length=28) for name in names]
        self.side_lines += [(gate, node, leaves[0][0]) for node, _ in leaves]
        rows = [self.cluster([node, *caption], "u2", 2) for node, caption in leaves]
        return self.row([self.space(14, 0), self.cluster(rows, "ul1", 3)], 0)

    def leaf_nodes(self, name: str, line_length: int) -> tuple[str, list[str]]:
        """The symbol of an event, a house event or a transfer, and its caption if it needs one."""
        caption = _wrapped(name, line_length)
        if name in self.tree.gates:
            caption = caption if self.named else []
            if name in self.transfers:
                node = self.node(TRANSFER, str(self.transfers[name]))
            else:
                node = self.node(_HOUSE, str(self.tree.gates[name].kind is Kind.AND).lower())
        elif self.names_fit:
            node, caption = self.node(_EVENT.format(size=0.54), name), []
        else:
            node = self.node(_EVENT.format(size=0.36))
        if name in self.tree.probabilities:
            caption.append(f"{self.tree.probabilities[name]:.3g}")
        elif name in self.tree.rates:
            caption.append(f"{self.tree.rates[name]:.3g}/h")
        return node, [self.node(_CAPTION + _tooltip(name), *caption)] if caption else []

    def crowned(self, node: str, part: tuple[str, str]) -> tuple[str, str]:
        self.lines.append((node, part[1]))
        return self.column([node, self.space(0, 6), part[0]], 0), node

    def space(self, width: int, height: int) -> str:
        """A gap on one side only. A cluster's own gap is all round, and adds up with depth."""
        return self.node(f"{SPACE} width={width / 72:.3f} height={height / 72:.3f}")

    def node(self, look: str, *lines: str) -> str:
        label = "\\n".join(map(_escaped, lines))
        name = f"n{len(self.nodes)}"
        self.nodes[name] = f'{look} label="{label}"'
        return name

    def row(self, members: Iterable[str], gap: int) -> str:
        return self.cluster(members, "cut1", gap)

    def column(self, members: Iterable[str], gap: int) -> str:
        return self.cluster(members, "u1", gap)

    def cluster(self, members: Iterable[str], flags: str, gap: int) -> str:
        """Graphviz's array packing: by `sortv` (u), by column (c), at the top (t) or left (l)."""
        body = " ".join(
            f"{member[:-1]} sortv={i}}}" if member.endswith("}") else f"{member} [sortv={i}]"
            for i, member in enumerate(members)
        )
        number = next(self.numbers)
        return f"subgraph cluster{number} {{{body} packmode=array_{flags} pack={gap} margin=0}}"


def _wrapped(name: str, line_length: int = 16) -> list[str]:
    return textwrap.wrap(_shown(name), line_length, break_long_words=False, break_on_hyphens=False)


def _shown(name: str) -> str:
    return printable(name if len(name) <= MAX_NAME else f"{name[:MAX_NAME]}…")


def _tooltip(name: str) -> str:
    """The name in one piece, for those who point at it or search the file."""
    return f' tooltip="{_escaped(_shown(name))}"'


def _escaped(text: str) -> str:
    """Graphviz reads \\N and &amp; in any label, so both signs are escaped with the quote."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
