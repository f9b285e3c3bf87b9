"""Hypothesis strategies for small fault trees."""

from dataclasses import replace

from hypothesis import strategies as st

from ftmoea.tree import FaultTree, Kind


@st.composite
def trees(
    draw,
    max_events=6,
    max_gates=6,
    *,
    sharing=True,
    voting=True,
    negation=False,
    xor=False,
    constants=False,
    twice=False,
    names=None,
):
    """A tree whose events all have probabilities, and may repeat under different gates.

    `sharing` lets a gate feed several others, `constants` adds house events, `twice` lets a gate
    list an input twice, and `names` is a strategy for the events' names (e0, e1, ... otherwise).
    """
    if names is None:
        events = [f"e{i}" for i in range(draw(st.integers(2, max_events)))]
    else:
        events = draw(st.lists(names, min_size=2, max_size=max_events, unique=True))
    kinds = [Kind.AND, Kind.OR] + [Kind.VOT] * voting + [Kind.NOT] * negation + [Kind.XOR] * xor
    drafts = [(Kind.AND, [], 0), (Kind.OR, [], 0)] if constants else []
    offered = [*events, *range(len(drafts))]
    loose = []  # gates that nothing uses yet; the top takes them, so that none is wasted
    for left in reversed(range(draw(st.integers(1, max_gates)))):
        kind = draw(st.sampled_from(kinds))
        fewest, most = (1, 1) if kind is Kind.NOT else (2, 4)
        choice = st.sampled_from([*reversed(loose), *offered])
        inputs = draw(st.lists(choice, min_size=fewest, max_size=most, unique=not twice))
        if not left and kind is not Kind.NOT:
            inputs += [gate for gate in loose if gate not in inputs]
        if sharing:
            offered += [gate for gate in loose if gate in inputs]
        loose = [gate for gate in loose if gate not in inputs] + [len(drafts)]
        threshold = draw(st.integers(1, len(inputs))) if kind is Kind.VOT else 0
        drafts.append((kind, inputs, threshold))
    tree = FaultTree.assemble(len(drafts) - 1, drafts)
    return replace(tree, probabilities={e: draw(st.integers(1, 99)) / 100 for e in tree.events})


# Names that break careless writers: markup, comment signs, keywords, control characters, and
# several that become the same once made safe.
AWKWARD_NAMES = [
    *("pump (A)", "pump A", "pump_A", "pump_A_2", "pump.A", " pump A", "2 valves", "1", "a--b"),
    *("насос 1", "насос", "泵", "阀 门", "مضخة", "पंप", "µ", "🔥", "e\u0301", "a\u202eb"),
    *('say "no"', "it's", "back\\slash\\", "\\N", "<b>&amp;</b>", "]]>", "a;b", "a=b", "#1"),
    *("// x", "/* x", "x */", "two\nlines", "a\rb", "tab\t", "\x00", "\x1b[31m", "\ud800", " "),
    *("AND", "or", "vot2", "toplevel", "param", "top", "again", "G1", "FaultTree", "e", "-"),
    *("a", "a_pdep", "constantBeTrigger"),
]
names = st.sampled_from(AWKWARD_NAMES) | st.text(min_size=1, max_size=6)
