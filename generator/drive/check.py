"""Takes programs to verdicts that can be trusted."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from generator.core.errors import Unreadable
from generator.core.options import Options
from generator.core.outcome import Ending, Outcome
from generator.core.program import Program
from generator.drive.bounded import bounded
from generator.drive.case import Batch, Case, Key, Usage
from generator.drive.share import Share
from generator.drive.source import Source
from generator.drive.steady import Unjudged, run_steadily
from generator.drive.sweep import Sweeper
from generator.judge.signature import Kind
from generator.judge.verdict import judge, wavering
from generator.run.panel import Panel

BATCH_SECONDS = 0.2
COLD_SHARE = 0.02
STATISTICS_SHARE = 0.005
_MAX_EXCUSES = 32
_HISTORY = 50


class Checker:
    """Keep one for as long as a campaign runs in this process: it remembers which signatures it has confirmed."""

    def __init__(self, panel: Panel, *, known: bool = True, confirmed: Iterable[str] = ()) -> None:
        """`known` excuses known divergences. `confirmed` holds the keys of signatures confirmed elsewhere."""
        self.panel, self.language, self._excusing = panel, panel.language, known
        self._confirmed = set(confirmed)
        self._doubted: set[str] = set()
        self._recent: deque[Key] = deque(maxlen=_HISTORY)
        self._cold_sample = Share(COLD_SHARE, owed=0.5)
        self._statistics = Share(STATISTICS_SHARE)
        self._sweeper = Sweeper(panel)

    def batches(self, source: Source, options: Options, stop: Callable[[], bool] = lambda: False) -> Iterator[Batch]:
        """Check the source in order until `stop`. A failure ends its batch, so it is never held back.

        Raises `BuildChanged` in place of a batch that a rebuilt runner may have touched.
        """
        batch, began = Batch(), time.monotonic()
        self.panel.check_builds()
        for case, program in self._cases(source, options):
            if program:
                self._count(program, case, batch.usage)
            batch.cases.append(case)
            if stop():
                break
            if case.signature or time.monotonic() - began > BATCH_SECONDS:
                self.panel.check_builds()
                yield batch
                batch, began = Batch(), time.monotonic()
        if batch.cases:
            self.panel.check_builds()
            yield batch

    def _cases(self, source: Source, options: Options) -> Iterator[tuple[Case, Program | None]]:
        for swept, rest, seen in self._sweeper.stretches(source, options):
            self._recent.extend(case.key for case in swept)
            self._cold_sample.earn(sum(case.seconds for case in swept))
            yield from ((case, None) for case in swept)
            for key, program in bounded(rest, self.language, options):
                if isinstance(program, Unreadable):
                    yield Case.set_aside(key, str(program)), None
                else:
                    case, seen = self.check(key, program, seen=seen), ()
                    self._sweeper.note(case)
                    yield case, program

    def check(self, key: Key, program: Program, *, confirm: bool = True, seen: Iterable[Outcome] = ()) -> Case:
        """Without `confirm` nothing runs cold, which is for a caller that confirms what it makes of a failure.

        Outcomes that a sweep has `seen` count instead of the new ones, since a failure need not come back.
        """
        start, earlier = time.monotonic(), {outcome.runner: outcome for outcome in seen}
        try:
            outcomes = tuple(earlier.get(each.runner, each) for each in run_steadily(self.panel, program))
            case = self._judge(key, program, outcomes)
            case = self._vet(case, program, outcomes) if confirm else case
        except Unjudged as error:
            case = Case.set_aside(key, error.reason)
        self._recent.append(key)
        return replace(case, seconds=time.monotonic() - start)

    def excuse(self, program: Program, outcomes: tuple[Outcome, ...]) -> tuple[str, ...]:
        """The known divergences that account for all of a failure, if they do."""
        try:
            case = self._judge("", program, outcomes) if self._excusing and outcomes else Case("")
        except Unjudged:
            return ()
        return case.known if case.excused else ()

    def attribute(self, program: Program, outcomes: tuple[Outcome, ...]) -> str:
        """The known divergence that is all of a failure, where those are reported and not excused."""
        return "" if self._excusing else self.language.attribute(program, outcomes, self.panel.run)

    def _vet(self, case: Case, program: Program, outcomes: tuple[Outcome, ...]) -> Case:
        """Confirm the first failure of each signature, and a sample of what passes."""
        if case.signature:
            trusted = case.signature.key in self._confirmed and case.signature.key not in self._doubted
            return case if trusted or case.signature.kind is Kind.UNSTABLE else self._confirm(case)
        self._cold_sample.earn(sum(outcome.seconds for outcome in outcomes))
        if not case.known and not case.aside and self._cold_sample.due and any(each.warm for each in outcomes):
            with self._cold_sample.spending():
                return self._confirm(replace(case, program=program, outcomes=outcomes))
        return case

    def _judge(self, key: Key, program: Program, outcomes: tuple[Outcome, ...], *, cold: bool = False) -> Case:
        """Judge, making known divergences harmless until only what is new remains."""
        first = signature = judge(self.language, program, outcomes)
        if signature and (reason := self.language.aside(program, outcomes, self.panel.run)):
            return Case.set_aside(key, reason)
        known: dict[str, None] = {}
        for _ in range(_MAX_EXCUSES):
            excuse = self.language.excuse(program, outcomes, self.panel.run) if signature and self._excusing else None
            if excuse is None:
                break
            known.update(dict.fromkeys(excuse.known))
            if excuse.remainder is None:
                signature = None
                break
            program = excuse.remainder
            outcomes = run_steadily(self.panel, program, cold=cold)
            signature = judge(self.language, program, outcomes)
        if signature:
            return Case(key, signature.kind.verdict, signature, program.stored(), outcomes, known=tuple(known))
        return Case(key, first.kind.verdict, known=tuple(known)) if first else Case(key)

    def _confirm(self, case: Case) -> Case:
        """Run it again, cold. Where the two runs differ, a third tells a wrong host from a runner that wavers."""
        program = case.program
        assert program
        if any(outcome.last.ending is Ending.TIMEOUT for outcome in case.outcomes):
            return replace(case, confirmed=True)  # It has been through a cold rerun and a control already.
        cold = run_steadily(self.panel, program, cold=True)
        if not (unstable := wavering(self.language, program, case.outcomes, cold)):
            if case.signature is None:
                return Case(case.key)
            self._confirmed.add(case.signature.key)
            return replace(case, confirmed=True)
        self.panel.end_hosts()
        if case.signature:
            self._doubted.add(case.signature.key)
        if any(outcome.warm for outcome in case.outcomes):
            truth = self._judge(case.key, program, cold, cold=True)
            if truth.signature:
                return self._confirm(replace(truth, known=case.known + truth.known))
            if truth.excused and case.signature is None:  # A known divergence that strikes now and then.
                return truth
        return replace(
            case, verdict=unstable.kind.verdict, signature=unstable, program=program.stored(), history=(*self._recent,)
        )

    def _count(self, program: Program, case: Case, usage: Usage) -> None:
        if program.features:
            usage.features.update(program.features)
        if not program.operations:
            return
        usage.generated.update(program.operations)
        self._statistics.earn(case.seconds)
        if self._statistics.due and case.signature is None and not case.aside:
            with self._statistics.spending():
                ran = self.language.ran(program, self.panel.run)
            if ran is not None:
                usage.sampled.update(program.operations)
                usage.ran.update(ran)
