import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ftmoea.errors import InputError
from ftmoea.tree import FaultTree, Gate, Kind, expression
from ftmoea.tree.expression import parse_expression
from tests.oracles import equivalent
from tests.strategies import names, trees


@given(trees(negation=True, xor=True, constants=True, twice=True, names=names))
def test_an_expression_round_trips_on_one_printable_line(tree):
    text = str(tree)
    again = parse_expression(text)
    assert text.isprintable()
    assert (str(again), again.size) == (text, tree.size)
    assert equivalent(again, tree)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" or ( And(a , b),\n\tvot2 (c,d,e) )\n", "OR(AND(a,b),VOT2(c,d,e))"),
        ("# cooling\nOR(a, # the pump\n b)", "OR(a,b)"),
        ("# ftmoea format 1\nOR(a,b)", "OR(a,b)"),
        ("OR(насос,\u00a0泵, पंप)", "OR(насос,泵,पंप)"),
        ('AND(OR, "AND", vot2, G1)', "AND(OR,AND,vot2,G1)"),
        ("OR(P-101.a,7)", 'OR("P-101.a","7")'),
        ("OR(“pump A”, 'pump (B)', ‘pump C’)", 'OR("pump A","pump (B)","pump C")'),
        ("OR(a,A)", "OR(a,A)"),
        ("pump", "pump"),
        ("and( )", "AND()"),
    ],
)
def test_it_is_read_as_people_type_it(typed, clean):
    assert str(parse_expression(typed)) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: there is no expression"),
        ("OR(a,\n  AND(b,c", "line 2, column 3: the text ends before AND( is closed"),
        ("OR(a,b))", "column 8: expected the end, but found )"),
        ("OR(a,,b)", "column 6: expected a name or a gate, but found ,"),
        ("OR(a,b,)", "column 8: expected a name or a gate, but found )"),
        ("OR(pump A,b)", "column 9: expected a comma or ), but found A; write gates"),
        ("OR(a,b)\nOR(c,d)", "line 2, column 1: expected the end"),
        ("a,b", "expected the end"),
        ("a+b", "cannot read a+b"),
        ("OR(a;b)", "cannot read a;b"),
        ("PAND(a,b)", "PAND is not a gate"),
        ("OR(pump(A),b)", "column 4: pump is not a gate"),
        ("OR(a,VOT3(b,c))", "column 6: the gate votes 3 of 2"),
        ("VOT0(a)", "votes 0 of 1"),
        ("NOT(a,b)", "takes one input"),
        ('OR(a,"b)', "column 6: this quote is not closed"),
        (r'OR(a,"c:\pump")', r"write \ as \\"),
        ("# ftmoea format 2\nOR(a,b)", "format 2: upgrade"),
    ],
)
def test_a_slip_is_named_with_its_position(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_expression(text)


@given(st.lists(st.sampled_from([*'(),"#\\ \n', "OR(", "VOT2(", "NOT(", "a", "'"])).map("".join))
def test_any_text_is_refused_or_round_trips(text):
    with contextlib.suppress(InputError):
        tree = parse_expression(text)
        assert parse_expression(str(tree)) == tree


def test_sharing_that_expands_without_bound_is_refused():
    gates = {f"g{i}": Gate(Kind.OR, (f"g{i + 1}",) * 2) for i in range(5_000)}
    with pytest.raises(InputError, match=r"write it as \.xml"):
        str(FaultTree("g0", gates))


def test_whatever_can_be_written_can_be_read_and_no_more(monkeypatch):
    monkeypatch.setattr(expression, "MAX_SIZE", 5)
    assert str(parse_expression("OR(a,b,AND(c))")) == "OR(a,b,AND(c))"
    with pytest.raises(InputError, match="over 5 nodes"):
        parse_expression("OR(a,b,AND(c,d))")
