"""Runs candidates and probes on a panel: never twice, counted, and within a time that suits the program."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil, inf
from typing import Any

from generator.core.outcome import Ending, Outcome
from generator.core.program import Program
from generator.core.runner import Runner
from generator.reduce.search import Stopped
from generator.run.panel import Panel

MAX_BYTES = 64 * 2**20
SLOWDOWN = 10
"""How many times longer than the healthy run a candidate may take."""
SECONDS_FLOOR = 5
HANG_SECONDS_FLOOR = 2
"""Lower, because every candidate that still hangs takes this long."""

_Key = tuple[Program, str, str, bool, bool, bool, int]


class Cache:
    """Outcomes, by program and build. Reductions on one panel may share one, from any thread."""

    def __init__(self) -> None:
        self._outcomes: OrderedDict[_Key, Outcome] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: _Key) -> Outcome | None:
        with self._lock:
            if key in self._outcomes:
                self._outcomes.move_to_end(key)
            return self._outcomes.get(key)

    def put(self, key: _Key, outcome: Outcome) -> None:
        with self._lock:
            if key in self._outcomes:
                self._bytes -= _weight(key, self._outcomes.pop(key))
            self._outcomes[key] = outcome
            self._bytes += _weight(key, outcome)
            while self._bytes > MAX_BYTES:
                self._bytes -= _weight(*self._outcomes.popitem(last=False))


def _weight(key: _Key, outcome: Outcome) -> int:
    streams = (stream for step in outcome.steps for stream in (step.stdout, step.stderr, step.artifact))
    return 1000 + len(key[0].text) + sum(len(stream.head) for stream in streams)


def hung(outcome: Outcome) -> bool:
    return outcome.last.ending is Ending.TIMEOUT


class Runs:
    """One reduction's use of a panel. Calling it is the `Run` that its language probes with."""

    def __init__(self, panel: Panel, cache: Cache | None = None, *, together: bool = False) -> None:
        self.panel, self.count = panel, 0
        self.timeout = panel.limits.timeout
        self.cold = False
        """The hosts have misled this reduction, so it goes on without them."""
        self.stop: Callable[[], bool] = lambda: False
        self._cache, self._together = cache or Cache(), together
        self._hanging: Sequence[str] = ()
        self._controls: tuple[Outcome, ...] = ()
        self._lock = threading.Lock()

    def __call__(
        self, program: Program, *, only: Sequence[str] | None = None, on: Runner | None = None, whole: bool = False
    ) -> tuple[Outcome, ...]:
        if self.stop():
            raise Stopped
        return self._counted(self.panel.run(program, on=on)) if on else self.each(program, only, whole=whole)

    def each(self, program: Program, only: Sequence[str] | None = None, **how: Any) -> tuple[Outcome, ...]:
        names = [name for name in self.panel.names if only is None or name in only]
        ending = [name for name in names if name not in self._hanging]
        if not ending or ending == names:
            return self._all(program, names, **how)
        # Each hang costs its whole timeout, so that follows the time which this very program takes elsewhere.
        ended = self._all(program, ending, **how)
        timeout = self._derived([*ended, *self._controls])
        hanging = self._all(program, [name for name in names if name not in ending], timeout=timeout, **how)
        return tuple(sorted((*ended, *hanging), key=lambda outcome: names.index(outcome.runner)))

    def _all(self, program: Program, names: Sequence[str], **how: Any) -> tuple[Outcome, ...]:
        if not self._together or len(names) < 2:
            return tuple(self.one(program, name, **how) for name in names)
        with ThreadPoolExecutor(len(names)) as threads:
            return tuple(threads.map(lambda name: self.one(program, name, **how), names))

    def one(
        self,
        program: Program,
        name: str,
        *,
        cold: bool = False,
        twice: bool = False,
        whole: bool = False,
        attempt: int = 0,
        patience: int = 1,
        timeout: float = inf,
    ) -> Outcome:
        """Another `attempt` is another run. `patience` multiplies the timeout."""
        cold, timeout = cold or self.cold, min(timeout, self.timeout) * patience
        build = self.panel.builds[self.panel.names.index(name)]
        key = (program.stored(), name, build.digest, cold, twice, whole, attempt)
        outcome = self._cache.get(key)
        if outcome is None or (hung(outcome) and outcome.seconds < timeout):
            ran = self.panel.run(program, only=[name], cold=cold, timeout=timeout, twice=twice, whole=whole)
            (outcome,) = self._counted(ran)
            self._cache.put(key, outcome)
        return outcome

    def _counted(self, outcomes: tuple[Outcome, ...]) -> tuple[Outcome, ...]:
        with self._lock:
            self.count += len(outcomes)
        return outcomes

    def pace(self, ended: Sequence[Outcome], hanging: Sequence[str]) -> None:
        """Derive the timeout from the runs that ended, and from a trivial program on the runners that hang."""
        self.timeout, self._hanging = self.panel.limits.timeout, hanging
        self._controls = self.each(self.panel.language.control, hanging)
        self.timeout = min(self._derived([*ended, *self._controls]), self.timeout)

    def _derived(self, healthy: Sequence[Outcome]) -> float:
        slowest = max(outcome.seconds for outcome in healthy)
        return max(ceil(SLOWDOWN * slowest), HANG_SECONDS_FLOOR if self._hanging else SECONDS_FLOOR)
