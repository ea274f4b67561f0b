"""Recognises known divergences in a failure, and gives back the rest of the program to be checked."""

from collections.abc import Sequence
from dataclasses import replace

from generator.core.errors import Unreadable
from generator.core.evidence import Blame, Excuse, Reading, Run
from generator.core.outcome import Ending, Outcome
from generator.core.program import Program
from generator.core.tree import Node, Path, transform, walk
from generator.languages.clojure import forms, printer
from generator.languages.clojure.catalogue.vocabulary import symbols_in
from generator.languages.clojure.known.catalogue import Divergence, divergences
from generator.languages.clojure.outcomes import Mismatch, mismatches, read, twin_forms
from generator.languages.clojure.parser import parse

_RESULT = forms.symbol("result")


def excuse(program: Program, outcomes: Sequence[Outcome], run: Run) -> Excuse | None:
    try:
        tree = program.tree or parse(program.text, remarks=False)
    except Unreadable:
        return None
    agreed = _agree([read(program, outcome)._replace(complaint="") for outcome in outcomes])
    found = _excuse_twins(program, tree, outcomes, agreed)
    return found or (None if agreed else _excuse_by_repair(program, tree, outcomes, run))


def attribute(program: Program, outcomes: Sequence[Outcome], run: Run) -> str:
    """By its repair. Twins are named by `concluded`, with no run."""
    twins = any(mismatches(outcome.last.stdout.text) for outcome in outcomes)
    found = None if twins else excuse(program, outcomes, run)
    return found.known[0] if found and len(found.known) == 1 and not found.remainder else ""


def concluded(program: Program, outcomes: Sequence[Outcome], blame: Blame) -> Blame:
    """The blame, under the name of the known divergence if it falls on twins that show one.

    One cause shows in many operations and under many rules, and would otherwise make a finding of each.
    """
    blamed = parse(program.text[blame.span.start : blame.span.stop], remarks=False).children[0]
    names = {
        _name_of(mismatch, first, outcome.version)
        for outcome in outcomes
        for mismatch in mismatches(outcome.last.stdout.text)
        if (first := next(twin_forms(blamed, mismatch.label), None))
    }
    return replace(blame, operation=names.pop(), conclusive=True) if len(names) == 1 and all(names) else blame


def _agree(readings: Sequence[Reading]) -> bool:
    return set(readings) == {Reading(readings[0].answer)}


def _excuse_twins(program: Program, tree: Node, outcomes: Sequence[Outcome], otherwise_well: bool) -> Excuse | None:
    """Twins report all that is needed, so nothing runs. One is excused only if it is known wherever it differs."""
    reports = [(each.version, mismatch) for each in outcomes for mismatch in mismatches(each.last.stdout.text)]
    places = _places(tree, {mismatch.label for _, mismatch in reports}) if reports else {}
    names: dict[str, list[str]] = {}
    for version, mismatch in reports:
        place = places.get(mismatch.label)
        names.setdefault(mismatch.label, []).append(_name_of(mismatch, place[1], version) if place else "")
    excused = {label: each for label, each in names.items() if all(each)}
    if not excused:
        return None
    met = tuple(dict.fromkeys(name for each in excused.values() for name in each))
    if otherwise_well and len(excused) == len(names):
        return Excuse(met)
    text = program.text
    for path, first in sorted((places[label] for label in excused), reverse=True):
        span = printer.locate(tree, path, program.text)
        text = text[: span.start] + printer.flat(first) + text[span.stop :]
    return Excuse(met, replace(program, text=text, tree=None))


def _places(tree: Node, labels: set[str]) -> dict[str, tuple[Path, Node]]:
    """Where each of these twins stands, and its first form."""
    lists = ((path, node) for path, node in walk(tree) if node.kind == forms.LIST)
    found = ((label, path, next(twin_forms(node, label), None)) for path, node in lists for label in labels)
    return {label: (path, first) for label, path, first in found if first}


def _name_of(mismatch: Mismatch, first: Node, version: str) -> str:
    form = printer.flat(first)
    affecting = (each for each in divergences() if each.affects(version))
    return next(
        (each.known.name for each in affecting if any(sign.shows_in(mismatch, form) for sign in each.signs)), ""
    )


def _excuse_by_repair(program: Program, tree: Node, outcomes: Sequence[Outcome], run: Run) -> Excuse | None:
    """Repair every divergence that could be at work. Those whose repair changes what happens were at work."""
    suspects = _suspects(tree, outcomes)
    if not suspects or any(each.last.ending is Ending.TIMEOUT for each in outcomes):  # Each try might take as long.
        return None
    repaired = _repaired(program, tree, suspects)
    after = run(repaired)
    if any(old.last.succeeded and not new.last.succeeded for old, new in zip(outcomes, after, strict=True)):
        return None
    readings = {each.runner: read(repaired, each) for each in after}
    if all(read(program, each) == readings[each.runner] for each in outcomes):
        return None

    def at_work(suspect: Divergence) -> bool:
        without = _repaired(program, tree, [each for each in suspects if each is not suspect])
        affected = [each.runner for each in outcomes if suspect.affects(each.version)]
        return any(read(without, each) != readings[each.runner] for each in run(without, only=affected))

    met = tuple(each.known.name for each in suspects if len(suspects) == 1 or at_work(each))
    return Excuse(met, None if _agree(list(readings.values())) else repaired) if met else None


def _suspects(tree: Node, outcomes: Sequence[Outcome]) -> list[Divergence]:
    """A divergence that all the runners have cannot set them apart; it can only make them all fail."""
    used = set[str]().union(*(symbols_in(form) for form in tree.children if not _is_ours(form)))
    all_fail = not any(each.last.succeeded for each in outcomes)

    def may_matter(divergence: Divergence) -> bool:
        affected = {divergence.affects(each.version) for each in outcomes}
        return True in affected and (False in affected or all_fail)

    return [each for each in divergences() if may_matter(each) and each.can_repair(used)]


def _is_ours(form: Node) -> bool:
    """A helper of the checksum, or a repair that is in place already."""
    return len(form.children) > 1 and form.children[1].text.startswith("smith-")


def _repaired(program: Program, tree: Node, suspects: Sequence[Divergence]) -> Program:
    """The program with each faulty name replaced by that of its repair. Two repairs of one name call one another."""
    required = [form for form in tree.children if forms.head(form) in ("ns", "require")]
    body = [(form, _is_ours(form)) for form in tree.children if form not in required]
    for suspect in suspects:
        if suspect.in_order:
            body = [(form if kept else _in_order(form, suspect), kept) for form, kept in body]
        for repair in suspect.repairs:
            definer, name, *rest = repair.children
            new = forms.symbol(f"smith-{suspect.known.name}-{name.text.replace('/', '-')}")
            renamed = [(form if kept else _renamed(form, name.text, new), kept) for form, kept in body]
            if renamed != body:
                body = [(forms.form(definer, new, *rest), False), *renamed]
    text = printer.render(tree.with_children([*required, *(form for form, _ in body)]))
    return replace(program, text=text, tree=None)


def _renamed(form: Node, name: str, new: Node) -> Node:
    return transform(form, lambda node: new if node.kind == forms.SYMBOL and node.text == name else node)


def _in_order(form: Node, suspect: Divergence) -> Node:
    """(f-1 x) -> (let [result (f-1 x)] result), everywhere below the top level."""

    def bound(node: Node) -> Node:
        if node.kind not in (forms.LIST, forms.DEREF) or not any(
            suspect.orders(each.text) for each in node.children[:2]
        ):
            return node
        return forms.call("let", forms.vector(_RESULT, node), _RESULT)

    return form.with_children(transform(child, bound) for child in form.children)
