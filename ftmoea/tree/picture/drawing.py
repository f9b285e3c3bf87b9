"""From a tree to a DOT file in which every node, line and gate symbol has its place.

Each subtree is a cluster of its own, which Graphviz packs into rows and columns, so lines never
cross. The gate symbols are then painted behind their nodes.
"""

import textwrap
from collections.abc import Iterable
from itertools import count

from ftmoea.errors import InputError
from ftmoea.tree.model import FaultTree, Kind
from ftmoea.tree.names import printable
from ftmoea.tree.picture import graphviz
from ftmoea.tree.picture.panels import panel_rows, stacks
from ftmoea.tree.picture.symbols import INK, SIDE, SYMBOLS, Point, Symbol, polyline

MAX_SYMBOLS = 20_000
MAX_NAME = 200  # characters
MAX_PIXELS = 8_000  # on a PNG's longer side

_DEFAULTS = f"""node [fontname="DejaVu Sans,Verdana,sans-serif" fontsize=12 color="{INK}"]
edge [dir=none color="{INK}"]"""
_GATE = f"shape=none fixedsize=true width={SIDE / 72:.3f} height={SIDE / 72:.3f} fontsize=10"
_EVENT = "shape=circle fixedsize=shape width={size} height={size}"
_HOUSE = "shape=house fixedsize=shape width=0.6 height=0.5 fontsize=9"
_TRANSFER = 'shape=triangle fixedsize=shape width=0.6 height=0.5 style=filled fillcolor="#eeeeee"'
_TITLE = 'shape=box width=0 height=0 margin="0.08,0.05"'
_CAPTION = 'shape=none width=0 height=0 margin="0.07,0.01"'
_SPACE = "style=invis shape=none fixedsize=true"
_LEVEL_GAP = 14


def draw(tree: FaultTree, form: str) -> bytes:
    """The tree as a picture of the given form: svg, png, pdf or dot."""
    symbols = 1 + sum(len(gate.inputs) for gate in tree.gates.values())
    if symbols > MAX_SYMBOLS:
        raise InputError(
            f"the picture would have {symbols:,} symbols, and the limit is {MAX_SYMBOLS:,}: "
            "draw one branch, with --top"
        )
    sketch = _Sketch(tree)
    boxes = graphviz.arrange(sketch.clusters)
    width = max(x + w // 2 for x, _, w, _ in boxes.values())
    height = max(y + h // 2 for _, y, _, h in boxes.values())
    source = sketch.pinned(boxes, width, height)
    if form == "dot":
        return source.encode()
    dpi = min(144, 72 * MAX_PIXELS / (max(width, height) + 24)) if form == "png" else 72
    return graphviz.render(source, form, dpi)


class _Sketch:
    """The nodes and lines of a picture. A part is a cluster's text and the node at its top."""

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
                mark = self.node(_TRANSFER, str(self.transfers[name]))
                panels[name] = self.crowned(mark, parts.pop(name))[0]
        whole = parts.get(tree.top) or self.leaf(tree.top)
        if not (self.named and tree.top in parts):
            whole = self.crowned(self.node(_TITLE, "Top event"), whole)
        panels[tree.top] = whole[0]
        page = self.column((self.row((panels[top] for top in row), 30) for row in rows), 0)
        declared = "\n".join(f"{node} [{look}]" for node, look in self.nodes.items())
        # A node belongs to the cluster that mentions it, whenever it was declared.
        self.clusters = f"digraph {{\npack=0\n{_DEFAULTS}\n{declared}\n{page}\n}}"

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
        part = self.column([node, self.space(0, _LEVEL_GAP), self.row(inputs, 0)], 0), node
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
                node = self.node(_TRANSFER, str(self.transfers[name]))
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
        return self.node(f"{_SPACE} width={width / 72:.3f} height={height / 72:.3f}")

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

    def pinned(self, boxes: dict[str, graphviz.Box], width: float, height: float) -> str:
        def reach(node: str) -> float:
            """How far its outline is from a node's centre, down or left, as a share of its box."""
            return 0.25 if self.nodes[node].startswith(_TRANSFER) else 0.5

        def outlet(node: str) -> Point:
            x, y, _, h = boxes[node]
            return x, y + (self.symbols[node].inlet if node in self.symbols else -h * reach(node))

        def edge(upper: str, lower: str, *way: Point) -> str:
            points = " ".join(f"{x:g},{y:g}" for x, y in polyline(outlet(upper), *way))
            return f'{upper} -> {lower} [pos="{points}"]'

        statements = [
            f'{node} [{look} pos="{boxes[node][0]:g},{boxes[node][1]:g}"]'
            for node, look in self.nodes.items()
            if not look.startswith(_SPACE)
        ]
        for upper, lower in self.lines:
            x, y, _, h = boxes[lower]
            top = y + h / 2
            x = boxes[upper][0] if abs(x - boxes[upper][0]) <= 2 else x  # no kink for a near miss
            if upper in self.symbols:
                bus = boxes[upper][1] - SIDE / 2 - _LEVEL_GAP / 2
                statements.append(edge(upper, lower, (boxes[upper][0], bus), (x, bus), (x, top)))
            else:
                statements.append(edge(upper, lower, (x, top)))
        for gate, leaf, first in self.side_lines:
            x, y, w, _ = boxes[leaf]
            bus = boxes[gate][1] - SIDE / 2 - _LEVEL_GAP / 2
            left = boxes[first][0] - boxes[first][2] // 2 - 8
            way = (boxes[gate][0], bus), (left, bus), (left, y), (x - w * reach(leaf), y)
            statements.append(edge(gate, leaf, *way))
        paint = " ".join(symbol.xdot(boxes[node][:2]) for node, symbol in self.symbols.items())
        # A quoted string holds 16,384 bytes, and joining many short ones is slow.
        pieces = (f'"{paint[start : start + 16_000]}"' for start in range(0, len(paint), 16_000))
        background = " +\n".join(pieces) or '"c 4 -none"'
        return "\n".join(
            [
                'digraph "Fault tree" {',
                "// Without the next two statements, dot lays out the nodes afresh.",
                f'graph [layout=nop2 pad=0.125 bb="0,0,{width:g},{height:g}"]',
                f"graph [_background={background}]",
                _DEFAULTS,
                *statements,
                "}\n",
            ]
        )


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
