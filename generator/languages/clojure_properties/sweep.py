"""Many seeds in one request: a property of one line passes its hundred tests in about a millisecond."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.languages.clojure_properties.report import Report
from generator.languages.clojure_properties.request import Request


@dataclass(frozen=True)
class ManySeeds:
    source: str
    request: Request

    def program(self, seeds: Sequence[int]) -> Program:
        return replace(self.request, seeds=tuple(seeds)).program(self.source)

    def passed(self, outcome: Outcome) -> int | None:
        finished = Report.of(outcome).finished
        return finished.passed if finished and outcome.last.succeeded else None
