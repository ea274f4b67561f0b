"""Blames one expression for a failure, and makes it harmless."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from generator.core.errors import Unreadable
from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.tree import walk
from generator.languages.clojure.forms import head
from generator.languages.clojure.outcomes import mismatches, read
from generator.languages.clojure.parser import parse, span_at
from generator.languages.clojure.printer import flat
from generator.languages.clojure.reduction import values
from generator.languages.clojure.reduction.fault import Fault, cut_short, find_fault, operands
from generator.languages.clojure.reduction.harmless import harmless
from generator.languages.clojure.reduction.trace import Frame
from generator.languages.clojure.reduction.twin import Twin, find_twin

_LONGEST_ARGUMENT = 400


def blame(program: Program, outcomes: Sequence[Outcome], run: Run) -> Blame | None:
    """It takes one run on each runner, or two if the expression is evaluated very often."""
    try:
        twin = find_twin(parse(program.text, remarks=False), outcomes)
    except Unreadable:
        return None
    readings = {read(program, outcome) for outcome in outcomes}
    if not twin or len(readings) > 1:
        fault = find_fault(program, run)
        if fault and fault.traces.cut_short - cut_short(outcomes):
            return None  # The probes took too long or said too much, and where they stopped is chance.
        if fault or len({reading._replace(complaint="") for reading in readings}) > 1:
            return _blame_fault(program, fault) if fault else None
    return _blame_twin(program, twin, outcomes) if twin else None


def _blame_twin(program: Program, twin: Twin, outcomes: Sequence[Outcome]) -> Blame:
    """The program has said which twin it is, so nothing has to run."""

    def result(outcome: Outcome) -> str:
        own = (each for each in mismatches(outcome.last.stdout.text) if each.label == twin.mismatch.label)
        return next((f"{each.first} against {each.second}" for each in own), "twins agree")

    return Blame(
        twin.mismatch.operation or "twins",
        span_at(program.text, twin.path),
        () if twin.mismatch.inputs in ("", "[]") else (twin.mismatch.inputs,),
        tuple((outcome.runner, result(outcome)) for outcome in outcomes),
        flat(twin.first),
    )


def blames_twins(blame: Blame, program: Program) -> bool:
    return program.text.startswith(("(smith-twin", "(prn :twins"), blame.span.start)


def _blame_fault(program: Program, fault: Fault) -> Blame:
    arguments = (values.shown(data) if data else flat(node) for node, data in operands(fault.frames[fault.reference]))
    return Blame(
        fault.operation,
        span_at(program.text, fault.site.path),
        tuple(each if len(each) <= _LONGEST_ARGUMENT else each[:_LONGEST_ARGUMENT] + "…" for each in arguments),
        tuple(zip(fault.traces.runners, _results(fault), strict=True)),
        harmless(fault),
    )


def defuse(program: Program, blame: Blame) -> Program | None:
    if not blame.harmless:
        return None
    text = program.text[: blame.span.start] + blame.harmless + program.text[blame.span.stop :]
    return replace(program, text=_untwinned(text, blame.span.start), tree=None)


def _untwinned(text: str, position: int) -> str:
    """The twin around a position gives way to its first form: a stand-in holds a guess, which may set the two apart."""
    earlier = text.count("(smith-twin ", 0, position)
    if not earlier:
        return text
    tree = parse(text, remarks=False)
    twins = (path for path, node in walk(tree) if head(node) == "smith-twin" and node.children[4:])
    path = next(islice(twins, earlier - 1, None), None)
    if path is None or position >= (whole := span_at(text, path)).stop:
        return text
    first = span_at(text, (*path, 3))
    return text[: whole.start] + text[first.start : first.stop] + text[whole.stop :]


def _results(fault: Fault) -> list[str]:
    """Runners that agree get the same words, however their dialects print the value."""
    mixed, first = fault.traces.mixed, fault.frames[0]
    with_state = all(values.same(first.value, frame.value, mixed) for frame in fault.frames)
    words: dict[object, str] = {}

    def result(frame: Frame) -> str:
        state = frame.state if with_state else ""
        text = values.shown(frame.value) + (f", leaving {values.shown(state)}" if state else "")
        return words.setdefault((values.meaning(frame.value, mixed), values.meaning(state, mixed)), text)

    return [result(frame) for frame in fault.frames]
