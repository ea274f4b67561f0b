"""Blames, reduces and names the faults in a failing case."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from generator.core.errors import Unreadable
from generator.core.evidence import Blame
from generator.core.program import Program
from generator.drive.case import Case
from generator.drive.cause import Cause, Reproducer, attributed, key_of, unexplained
from generator.drive.check import Checker
from generator.judge.likeness import likeness
from generator.judge.signature import Kind, Side, Signature
from generator.judge.title import title
from generator.reduce.failure import blame_failure, confirm_reduction, reduce_failure
from generator.reduce.result import Reduction
from generator.reduce.runs import Cache

MAX_CAUSES = 24
TRUST_AFTER = 3
"""Reductions of look-alike failures that must end in one finding before the next joins it unreduced."""


class _Looks(NamedTuple):
    """What can be told of a failure before it is reduced."""

    marks: tuple[str, ...]
    certain: bool
    """Failures that look like this are one fault, with no more proof."""


class Triage:
    """Keep one for as long as its checker: what it has learnt makes later cases cheap."""

    def __init__(self, checker: Checker) -> None:
        self._checker, self._panel, self._language = checker, checker.panel, checker.language
        self._cache = Cache()
        self._precedents: defaultdict[_Looks, deque[Cause]] = defaultdict(lambda: deque(maxlen=TRUST_AFTER))

    def causes(self, case: Case, seen: Container[str], stop: Callable[[], bool] = lambda: False) -> Iterator[Cause]:
        """One for each fault in the case, and at least one. `seen` holds the keys that have a confirmed reproducer."""
        found: set[str] = set()
        waiting = deque([case])
        for _ in range(MAX_CAUSES):
            cause, remainder, others = self._explain(waiting.popleft(), lambda key: key in seen or key in found, stop)
            waiting += others
            if cause.key not in found:
                found.add(cause.key)
                yield cause
            if remainder and remainder.signature:
                waiting.appendleft(remainder)
            if stop() or not waiting:
                return

    def _explain(
        self, case: Case, seen: Callable[[str], bool], stop: Callable[[], bool]
    ) -> tuple[Cause, Case | None, list[Case]]:
        """Its first cause, what remains of it without that one, and the other failures that its reduction met."""
        assert case.program
        name = self._checker.attribute(case.program, case.outcomes)
        known = attributed(self._language, case, name) if name else None
        if known and seen(known.key):
            return known, None, []
        blame = self._blame(case)
        remainder = self._remainder(case, blame)
        looks = self._looks(case, blame)
        if looks and (looks.certain or remainder) and (precedent := self._precedent(looks, seen)):
            cause, others = replace(precedent, case=case, blame=blame), list[Case]()
        else:
            cause, others = self._reduce(case, blame, seen, stop)
            if looks and cause.reproducer:
                self._precedents[looks].append(replace(cause, case=Case(0), reproducer=None))
        if cause.known and not remainder:  # The reduction may have slid off a new fault, and nothing would tell.
            cause = unexplained(case)
        return known if known and not cause.reproducer and stop() else cause, remainder, others

    def _blame(self, case: Case) -> Blame | None:
        assert case.program and case.signature
        if case.signature.kind is Kind.UNSTABLE:
            return None
        return blame_failure(self._panel, case.program, case.outcomes, cache=self._cache)

    def _remainder(self, case: Case, blame: Blame | None) -> Case | None:
        """The case with the blamed expression made harmless."""
        assert case.program and case.signature
        program = self._language.defuse(case.program, blame) if blame else None
        return None if program in (None, case.program) else self._divergence(case, program)

    def _divergence(self, origin: Case, program: Program | None) -> Case | None:
        """A program of our own making. If it fails on every runner, that is our doing and no finding."""
        assert program
        case = self._checker.check(origin.key, program, confirm=False)
        return None if case.aside or (case.signature and not case.signature.kind.diverges) else case

    def _looks(self, case: Case, blame: Blame | None) -> _Looks | None:
        assert case.program and case.signature
        if blame and blame.conclusive:
            return _Looks((blame.operation,), certain=True)
        if self._language.likeness(case.program, case.outcomes) == "":
            return _Looks((case.signature.key,), certain=True)
        if blame is None:
            return None
        values = dict(blame.values)
        sides = sorted(tuple(name for name in values if values[name] == value) for value in set(values.values()))
        split = str(sides) if len(sides) > 1 and case.signature.kind is not Kind.WRONG else case.signature.key
        tokens = self._language.syntax().tokens(case.program.text[blame.span.start : blame.span.stop])
        return _Looks((split, blame.operation, likeness(blame, tokens)), certain=False)

    def _precedent(self, looks: _Looks, seen: Callable[[str], bool]) -> Cause | None:
        earlier = self._precedents[looks]
        if len(earlier) < (1 if looks.certain else TRUST_AFTER) or len({each.key for each in earlier}) > 1:
            return None
        return earlier[0] if seen(earlier[0].key) or earlier[0].known else None

    def _reduce(
        self, case: Case, blame: Blame | None, seen: Callable[[str], bool], stop: Callable[[], bool]
    ) -> tuple[Cause, list[Case]]:
        """The cause, and the other failures that its reduction met."""

        def reduce(confirm: bool) -> Reduction:
            assert case.program and case.signature
            return reduce_failure(
                self._panel,
                case.program,
                case.signature,
                outcomes=case.outcomes,
                blame=blame,
                cache=self._cache,
                confirm=confirm,
                stop=stop,
            )

        try:
            reduction = reduce(confirm=False)
        except Unreadable:
            return unexplained(case), []
        if not reduction.minimal and stop():  # Half a reduction would name a finding that does not exist.
            return unexplained(case), []
        cause = self._cause(case, blame, reduction)
        if not cause.known and not seen(cause.key):
            reduction = confirm_reduction(self._panel, reduction, cache=self._cache)
            cause = self._cause(case, blame, reduction if reduction.confirmed else reduce(confirm=True))
            if cause.reproducer and not cause.reproducer.confirmed:
                return self._vanished(case), []
        others = (self._divergence(case, each.program) for each in reduction.others if each.signature.kind.diverges)
        return cause, [other for other in others if other and other.signature]

    def _vanished(self, case: Case) -> Cause:
        """A failure that no cold run shows is kept apart from those that are confirmed."""
        assert case.signature
        names = tuple(sorted(self._panel.names))
        signature = Signature(Kind.UNSTABLE, (Side(names, "a failure that did not come back"),))
        unstable = case.signature.kind is Kind.UNSTABLE
        return unexplained(case if unstable else replace(case, verdict=signature.kind.verdict, signature=signature))

    def _cause(self, case: Case, blame: Blame | None, reduction: Reduction) -> Cause:
        signature, program, outcomes = reduction.signature, reduction.program, reduction.outcomes
        assert signature
        operation = reduction.blame.operation if reduction.blame else ""
        reproducer = Reproducer(
            program,
            signature,
            outcomes,
            reduction.tokens,
            reduction.blame,
            reduction.confirmed,
            reduction.reproduced,
            reduction.attempts,
            reduction.runs,
        )
        key = key_of(self._language, signature, program, outcomes, reduction.blame)
        name = title(self._language, signature, reduction.blame, self._panel.names, program.text)
        if divergence := self._checker.attribute(program, outcomes):  # It may show in many operations.
            known = attributed(self._language, case, divergence)
            key, name = known.key, name if reduction.blame else known.title
        return Cause(key, name, signature, operation, case, blame, reproducer, self._checker.excuse(program, outcomes))
