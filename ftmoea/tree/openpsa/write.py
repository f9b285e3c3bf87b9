"""Writing Open-PSA files, with flat formulas and plain names, as SCRAM requires."""

import re
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, indent, tostring

from ftmoea.tree.model import FaultTree, Kind
from ftmoea.tree.names import printable, quote, safe_names
from ftmoea.tree.openpsa import OWN_NAME
from ftmoea.tree.portable import portable


def format_openpsa(tree: FaultTree) -> str:
    tree = portable(tree)
    safe = safe_names([*tree.gates, *tree.events], _is_identifier)
    tags = dict.fromkeys(tree.events, "basic-event")
    tags |= {name: "gate" if gate.inputs else "house-event" for name, gate in tree.gates.items()}
    root = Element("opsa-mef")
    logic = SubElement(root, "define-fault-tree", name="FaultTree")
    data = SubElement(root, "model-data")

    def define(parent: Element, name: str) -> Element:
        element = SubElement(parent, f"define-{tags[name]}", name=safe[name])
        if safe[name] != name:
            SubElement(element, "label").text = printable(name) if name.strip() else quote(name)
            notes = SubElement(element, "attributes")
            SubElement(notes, "attribute", name=OWN_NAME, value=quote(name))
        return element

    for name, gate in reversed(tree.gates.items()):
        if not gate.inputs:
            SubElement(define(data, name), "constant", value=str(gate.kind is Kind.AND).lower())
            continue
        formula = define(logic, name)
        if gate.kind is Kind.VOT:
            formula = SubElement(formula, "atleast", min=str(gate.threshold))
        elif gate.kind is Kind.NOT or len(gate.inputs) > 1:
            formula = SubElement(formula, gate.kind.lower())
        for child in gate.inputs:
            SubElement(formula, tags[child], name=safe[child])
    for name in tree.events:
        event = define(data, name)
        if name in tree.probabilities:
            SubElement(event, "float", value=repr(tree.probabilities[name]))
        elif name in tree.rates:
            exponential = SubElement(event, "exponential")
            SubElement(exponential, "float", value=repr(tree.rates[name]))
            SubElement(exponential, "system-mission-time")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _is_identifier(name: str) -> bool:
    """Whether it is an XML name with no dot, and hyphens only singly and inside."""
    try:
        return bool(re.fullmatch(r"\w+(-\w+)*", name)) and fromstring(f"<{name}/>").tag == name
    except ParseError:
        return False
