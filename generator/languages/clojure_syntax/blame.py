"""Finds the form that a parser gets wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from generator.core.errors import Unreadable
from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program, Span
from generator.languages.clojure import forms
from generator.languages.clojure_syntax import kondo
from generator.languages.clojure_syntax.compare import Tree
from generator.languages.clojure_syntax.excuse import sole_cause
from generator.languages.clojure_syntax.layout import Layout
from generator.languages.clojure_syntax.neutral import Form
from generator.languages.clojure_syntax.reader import read
from generator.languages.clojure_syntax.result import result
from generator.languages.clojure_syntax.syntax import ReaderSyntax

_SPELLING = 200


def blame(program: Program, outcomes: Sequence[Outcome], run: Run) -> Blame | None:
    found = _wrong_form(program, outcomes, run)
    known = found and sole_cause(program, outcomes, run)
    return replace(found, operation=known, conclusive=True) if found and known else found


def _wrong_form(program: Program, outcomes: Sequence[Outcome], run: Run) -> Blame | None:
    results = {outcome.runner: result(program, outcome) for outcome in outcomes}
    runner = min((name for name, each in results.items() if each.complaint), default=None)
    if runner is None:
        return None
    values = [(name, each.detail or each.complaint or each.trouble or "as expected") for name, each in results.items()]
    wrong = results[runner]
    if wrong.difference:
        kind, span = wrong.difference.form.kind, wrong.span or Span(0, 0)
        # Findings go by a blame's arguments where it has any, and what stands beside a leaf is chance.
        spelling = (program.text[span.start : span.stop][:_SPELLING],) if kind in forms.LEAVES else ()
        return Blame(kind, span, spelling, tuple(values))

    def rejects(text: str) -> bool:
        try:
            read(text)
        except Unreadable:
            return False
        return result(Program(text), run(Program(text), only=[runner])[0]).rejected

    try:
        form = _smallest_rejected(program.text, Layout(read(program.text)).forms, rejects)
    except Unreadable:
        form = None
    if not program.features and (objection := kondo.message(program.text)):
        values.append(("clj-kondo", objection))
    if form and form.extent:
        return Blame(form.kind, form.extent, values=tuple(values))
    return Blame(forms.FILE, wrong.span, values=tuple(values)) if wrong.span else None


def alone(program: Program, blame: Blame) -> Program | None:
    return _edited(program, program.text[blame.span.start : blame.span.stop])


def without(program: Program, blame: Blame) -> Program | None:
    """A corpus file less the top-level form that holds the blame. A seed's other faults show in other seeds."""
    if program.features:
        return None
    text = program.text
    extents = filter(None, (form.extent for form in Layout(read(text)).forms))
    holder = next((extent for extent in extents if extent.start <= blame.span.start < extent.stop), None)
    return _edited(program, f"{text[: holder.start]} {text[holder.stop :]}") if holder else None


def _edited(origin: Program, text: str) -> Program | None:
    try:
        return ReaderSyntax().admit(read(text), origin)
    except Unreadable:
        return None


def _smallest_rejected(text: str, siblings: Tree, rejects: Callable[[str], bool]) -> Form | None:
    """The innermost form that is rejected by itself, found by halving. A parser's own position may be far off."""
    if len(siblings) == 1:
        (form,) = siblings
        if not rejects(text[form.start : form.stop]):
            return None
        return _smallest_rejected(text, form.children, rejects) or form
    middle = len(siblings) // 2
    for half in filter(None, (siblings[:middle], siblings[middle:])):
        if (len(half) == 1 or rejects(text[half[0].start : half[-1].stop])) and (
            found := _smallest_rejected(text, half, rejects)
        ):
            return found
    return None
