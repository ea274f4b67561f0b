"""Tells a difference that is no bug: an object's address, or what dialects do in their own ways."""

import re
from collections.abc import Iterable, Sequence
from math import inf

from generator.core.evidence import Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.tree import Node, nodes
from generator.languages.clojure import forms
from generator.languages.clojure.forms import head
from generator.languages.clojure.parser import parse
from generator.languages.clojure.reduction import values
from generator.languages.clojure.reduction.descent import pattern
from generator.languages.clojure.reduction.fault import find_fault, operands
from generator.languages.clojure.reduction.screen import Screen
from generator.languages.clojure.reduction.trace import Frame

ADDRESS = re.compile(rb"#object\[|\$\w+@[0-9a-f]{4,8}\b")
"""How an object prints its address."""


def shows_addresses(outcomes: Sequence[Outcome], frames: Iterable[Frame]) -> bool:
    """An address may also hide in a checksum, and then the values of the program's evaluations have to give it away."""
    if any(ADDRESS.search(outcome.last.stdout.head) for outcome in outcomes):
        return True
    return any(ADDRESS.search(frame.value.encode()) or _hashes_an_object(frame) for frame in frames)


def differs_by_design(program: Program, run: Run, screen: Screen) -> bool:
    """Dialects print values in their own ways, and walk maps and sets in their own orders."""
    if fault := find_fault(program, run):
        return any(values.is_unordered(data) if data else has_order(node) for node, data in operands(fault.frames[0]))
    # With probes they agree. Either those hide the fault, or it is only that one value is printed in two ways.
    tree = parse(program.text, remarks=False)
    if head(tree.children[-1]) != "prn":
        return False
    return any(len(set(pattern(results, mixed=True))) == 1 for *_, results in screen.results([(tree, None)]))


def has_order(tree: Node) -> bool:
    return any(len(node.children) > {forms.SET: 1, forms.MAP: 2}.get(node.kind, inf) for node in nodes(tree))


def _hashes_an_object(frame: Frame) -> bool:
    hashes = frame.site and head(frame.site.node) in ("hash", ".hashCode")
    return bool(hashes) and not all(
        values.prints_plainly(data) and (data or not _is_code(node)) for node, data in operands(frame)
    )


def _is_code(node: Node) -> bool:
    return node.kind in (forms.SYMBOL, forms.LAMBDA) or head(node) == "fn"
