"""Passes over many quick seeds in one run, where the language can."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.core.evidence import Sweep
from generator.core.options import Options
from generator.core.outcome import Outcome
from generator.drive.case import Case
from generator.drive.source import Generated, Source
from generator.judge.signature import Verdict
from generator.run.panel import Panel

SECONDS = 0.15
"""What a sweep is cut to take."""
TIMEOUT = 3.0
"""A sweep that passes it says nothing. Its seeds then run one by one, with their full time."""
_CAUTION = 4
"""A sweep holds one seed for this many that have passed in a row, since a failure wastes part of it."""


class Stretch(NamedTuple):
    swept: list[Case]
    rest: Source
    """What follows them, to be checked one by one."""
    seen: tuple[Outcome, ...] = ()
    """Of the first of the rest, on the runners where it has just failed."""


class Sweeper:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._in_a_row, self._seconds_each = 0, SECONDS

    def note(self, case: Case) -> None:
        """Take in a case that was checked alone."""
        self._in_a_row = self._in_a_row + 1 if case.verdict is Verdict.OK else 0
        self._seconds_each = min(self._seconds_each, case.seconds)

    def stretches(self, source: Source, options: Options) -> Iterator[Stretch]:
        """All of the source, in order. Each stretch ends in a seed that runs alone, which the cold sample needs."""
        sweep = self._panel.language.sweep(options)
        if not (sweep and self._panel.warm and isinstance(source, Generated)):
            yield Stretch([], source)
            return
        start = 0
        while start < len(source):
            size = min(self._in_a_row // _CAUTION, int(SECONDS / self._seconds_each))
            part = source.part(start, start + size + 1)
            start += len(part)
            yield self._sweep(sweep, part) if len(part) > 2 else Stretch([], part)

    def _sweep(self, sweep: Sweep, part: Generated) -> Stretch:
        *seeds, _ = part.seeds
        outcomes = self._panel.run(sweep.program(seeds), timeout=min(TIMEOUT, self._panel.limits.timeout))
        self._seconds_each = sum(outcome.seconds for outcome in outcomes) / len(seeds)
        counts = list(map(sweep.passed, outcomes))
        passed = min(count or 0 for count in counts)
        self._in_a_row += passed
        return Stretch(
            [Case(seed, seconds=self._seconds_each) for seed in seeds[:passed]],
            part.part(passed, len(part)),
            tuple(outcome for outcome, count in zip(outcomes, counts, strict=True) if count == passed < len(seeds)),
        )
