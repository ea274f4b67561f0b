"""Decides whether a candidate still shows one failure, and no other."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.core.evidence import Blame
from generator.core.outcome import Ending, Outcome
from generator.core.program import Program
from generator.core.syntax import Guide
from generator.judge.signature import Kind, Signature
from generator.judge.verdict import judge, wavering
from generator.reduce.result import Sighting
from generator.reduce.runs import Runs

MAX_OTHERS = 16


class Seen(NamedTuple):
    outcomes: tuple[Outcome, ...]
    signature: Signature | None


class FailureOracle:
    def __init__(self, runs: Runs, signature: Signature) -> None:
        self.signature = signature
        self.guide = Guide()
        self.outcomes: tuple[Outcome, ...] = ()
        self.blame: Blame | None = None
        """Like the signature and the outcomes, of the last candidate that was accepted."""
        self.attempts = 1
        """How often a candidate may try to show the failure. More than once only if that is flaky."""
        self.others: dict[tuple[str, str], Sighting] = {}
        self._runs, self._language = runs, runs.panel.language

    def look(self, program: Program, *, cold: bool = False, attempt: int = 0, patience: int = 1) -> Seen:
        """Run on every runner, and a second time if the failure is that a runner differs from itself."""
        unstable = self.signature.kind is Kind.UNSTABLE
        outcomes = self._runs.each(program, cold=cold, twice=unstable, attempt=attempt, patience=patience)
        signature = judge(self._language, program, outcomes)
        if unstable and (signature is None or signature.kind is not Kind.UNSTABLE):
            again = self._runs.each(program, cold=True, twice=True, attempt=-1 - attempt, patience=patience)
            signature = wavering(self._language, program, outcomes, again) or signature
        return Seen(outcomes, signature)

    def shows(self, seen: Seen, shortcut: bool = False) -> bool:
        if seen.signature is None or not shortcut or not self.signature.kind.diverges:
            return seen.signature == self.signature
        splits = [_split(self.signature), _split_of_values(self.guide.blame)]
        return seen.signature.kind.diverges and _split(seen.signature) in splits

    def observe(self, program: Program, shortcut: bool) -> Seen:
        for attempt in range(self.attempts):
            hopeless = not shortcut and self._ruled_out_early(program, attempt)
            seen = Seen((), None) if hopeless else self.look(program, attempt=attempt)
            if self.shows(seen, shortcut):
                break
        return seen

    def _ruled_out_early(self, program: Program, attempt: int) -> bool:
        """With many runners, one from each side is enough to show that most candidates pass, or are broken."""
        if self.signature.kind is Kind.UNSTABLE or not self.signature.kind.diverges:
            return False
        outcomes = self._runs.each(program, [side.runners[0] for side in self.signature.sides], attempt=attempt)
        found = judge(self._language, program, outcomes)
        return found is None or not found.kind.diverges

    def accepts(self, program: Program, seen: Seen, shortcut: bool) -> bool:
        if seen.signature is None or not (seen.signature.kind.diverges or self.shows(seen)):
            return False
        if not self.guide.trusts(program, seen.outcomes):
            return False
        if not self.shows(seen, shortcut):
            self._note(program, seen)
            return False
        blame = self._language.blame(program, seen.outcomes, self._runs) if self.guide.blame else None
        if not self.guide.keeps(blame):
            if blame:
                self._note(program, seen, blame.operation)
            return False
        self.signature, self.outcomes, self.blame = seen.signature, seen.outcomes, blame
        return True

    def _note(self, program: Program, seen: Seen, operation: str = "") -> None:
        """Keep the smallest program for each other failure. A run that our own limits cut short shows none."""
        assert seen.signature
        key = (seen.signature.key, operation)
        cut_short = any(outcome.last.ending is not Ending.EXITED for outcome in seen.outcomes)
        if self.guide.sightings and not cut_short and (key in self.others or len(self.others) < MAX_OTHERS):
            self.others[key] = Sighting(program.stored(), seen.signature, seen.outcomes)


def _split(signature: Signature) -> Sequence[tuple[str, ...]]:
    return sorted(side.runners for side in signature.sides)


def _split_of_values(blame: Blame | None) -> Sequence[tuple[str, ...]]:
    """A program with several faults splits its runners more finely than the blamed one does alone."""
    values = sorted(blame.values) if blame else []
    return sorted({tuple(name for name, other in values if other == value) for _, value in values})
