"""Tells the failures that are no news: a file that is itself broken, and the faults that we know."""

from collections.abc import Sequence

from generator.core.errors import SmithError, Unreadable
from generator.core.evidence import Excuse, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.languages.clojure_syntax import kondo, runners
from generator.languages.clojure_syntax.known import DIVERGENCES
from generator.languages.clojure_syntax.reader import read
from generator.languages.clojure_syntax.result import result
from generator.languages.clojure_syntax.syntax import ReaderSyntax


def aside(program: Program, outcomes: Sequence[Outcome], run: Run) -> str:
    generated = bool(program.features)
    if generated or not _failed(program, outcomes) or not (why := _why_broken(program.text, run)):
        return ""
    hint = kondo.message(program.text)
    return f"the file is broken: {why}" + (f"; clj-kondo says: {hint}" if hint else "")


def excuse(program: Program, outcomes: Sequence[Outcome], run: Run) -> Excuse | None:
    failed = _failed(program, outcomes)
    return _known(program, failed, run) if failed else None


def sole_cause(program: Program, outcomes: Sequence[Outcome], run: Run) -> str:
    """The name of the known divergence without which no parser fails, whatever its symptom. Empty if there is none."""
    failed = _failed(program, outcomes)
    try:
        tree = read(program.text)
    except Unreadable:
        return ""
    for trigger in dict.fromkeys(each.trigger for each in DIVERGENCES):
        alike = [each for each in DIVERGENCES if each.trigger == trigger]
        theirs = [next((each for each in alike if outcome.version.startswith(each.parser)), None) for outcome in failed]
        if not all(theirs) or (harmless := trigger.defused(tree)) == tree:
            continue
        remainder = ReaderSyntax().admit(harmless, program)
        if remainder and not _failed(remainder, run(remainder, only=[outcome.runner for outcome in failed])):
            return min(each.known.name for each in theirs if each)
    return ""


def _failed(program: Program, outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if result(program, outcome).complaint]


def _why_broken(text: str, run: Run) -> str:
    """What Clojure's reader objects to. Where it cannot be had or gives no answer, our model of it decides."""
    program = Program(text)
    try:
        said = result(program, run(program, on=runners.runner("reader"))[0])
    except SmithError:
        said = None
    if said and not said.trouble:
        line = said.span.line(text) if said.span else 1
        return f"Clojure's reader rejects it too (line {line}: {said.detail})" if said.rejected else ""
    try:
        read(text)
    except Unreadable as error:
        return str(error)
    return ""


def _known(program: Program, failed: Sequence[Outcome], run: Run) -> Excuse | None:
    suspects = [each for each in DIVERGENCES if any(outcome.version.startswith(each.parser) for outcome in failed)]
    try:
        tree = harmless = read(program.text)
    except Unreadable:
        return None
    hit = [each for each in suspects if each.trigger.defused(tree) != tree]
    for divergence in hit:
        harmless = divergence.trigger.defused(harmless)
    remainder = ReaderSyntax().admit(harmless, program) if hit else None
    if remainder is None:
        return None
    # A parser that is not known to have the fault, but is cured by the same change, has it too. That is news.
    others = [outcome.runner for outcome in failed if not outcome.version.startswith(tuple(e.parser for e in hit))]
    if others and not all(result(remainder, outcome).complaint for outcome in run(remainder, only=others)):
        return None
    return Excuse(tuple(divergence.known.name for divergence in hit), remainder)
