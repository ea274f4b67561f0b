"""Spreads a source, and the triage of its failures, over worker processes."""

import time
from collections import Counter, deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from math import inf
from multiprocessing.connection import wait
from statistics import fmean

from generator.core.errors import SmithError
from generator.drive.backlog import Backlog
from generator.drive.campaign import Campaign
from generator.drive.case import Batch, Case, Key
from generator.drive.cause import Cause, unexplained
from generator.drive.share import Share
from generator.drive.source import Source
from generator.drive.worker import Check, Crash, Explain, Message, Unfinished, Worker

CHUNK_SECONDS = 1.0
TRIAGE_SHARE = 0.5
"""Seconds of triage for each second of checking, while seeds remain."""
GRACE = 0.25
"""The part of a time budget that triage may run on past its end."""
TURN_SECONDS = 45
"""For the triage of one case while others wait. Each later turn is twice as long."""
_RECENT = 20
"""How many of the latest cases tell how long triage takes."""


@dataclass
class _Slot:
    """A worker and what it is doing."""

    worker: Worker
    left: range = range(0)
    """The positions in its chunk that it has not reported."""
    suspect: bool = False
    """Its one program may have killed a worker before."""
    case: Case | None = None
    busy: bool = False
    began: float = 0.0
    asked: int = 0
    size: int = 1


@dataclass
class Pool:
    source: Source
    jobs: int
    seconds: float | None = None
    triage: bool = False
    backlog: Backlog = field(default_factory=Backlog)

    def __post_init__(self) -> None:
        self._deadline = time.time() + (self.seconds or float("inf"))
        self._triage_deadline = self._deadline + max(30, GRACE * (self.seconds or 0))
        self._todo = deque([(range(len(self.source)), False)])
        self._share = Share(TRIAGE_SHARE)
        self._seen: set[str] = set()
        self._put_back: Counter[Key] = Counter()
        self._promised: dict[str, Key] = {}
        """Findings that have a name but no reproducer yet, each with the case that is to give it one."""
        self._triage_seconds: deque[float] = deque(maxlen=_RECENT)

    def events(self, campaign: Campaign) -> Generator[Batch | list[Cause], None, None]:
        """Each case once, and then its causes if it failed. After `BuildChanged`, call it again to go on."""
        slots = [_Slot(Worker(campaign)) for _ in range(min(self.jobs, len(self.source)))]
        try:
            while busy := [slot for slot in slots if slot.busy or self._assign(slot, len(slots))]:
                ready = wait([slot.worker.connection for slot in busy])
                for slot in (slot for slot in busy if slot.worker.connection in ready):
                    try:
                        message: Message = slot.worker.connection.recv()
                    except (EOFError, ConnectionError):
                        slot.worker.join()
                        slot.worker = Worker(campaign)
                        yield from self._recover(slot, "checking it ended the worker twice")
                    else:
                        yield from self._receive(slot, message)
        finally:
            for slot in slots:
                slot.worker.interrupt()
                if slot.left:
                    self._todo.appendleft((slot.left, slot.suspect))
                if slot.case:
                    self.backlog.add(slot.case)
            for slot in slots:
                slot.worker.join()

    def leftovers(self) -> Iterator[list[Cause]]:
        """The failures that triage did not reach, by their signatures alone."""
        while self.backlog:
            if (case := self.backlog.take()).key not in self._promised.values():
                yield [unexplained(case)]
        self.backlog.close()

    def first_unchecked(self) -> Key | None:
        start = min((positions.start for positions, _ in self._todo if positions), default=None)
        return None if start is None else next(self.source.part(start, start + 1).keys())

    def _assign(self, slot: _Slot, workers: int) -> bool:
        can_check = bool(self._todo) and time.time() < self._deadline
        # Under a time budget, checking waits once triage needs all that is left: an unreduced failure helps nobody.
        needed = len(self.backlog) * fmean(self._triage_seconds or [0]) / workers
        pressing = self._share.due or needed > self._deadline - time.time()
        if self.backlog and time.time() < self._triage_deadline and (pressing or not can_check):
            slot.case = self.backlog.take()
            self._explain(slot.worker, slot.case, alone=not (self.backlog or can_check))
        elif can_check:
            positions, slot.suspect = self._todo.popleft()
            slot.asked = 1 if slot.suspect else min(slot.size, max(1, len(positions) // workers))
            slot.left = positions[: slot.asked]
            if positions[slot.asked :]:
                self._todo.appendleft((positions[slot.asked :], slot.suspect))
            slot.worker.send(Check(self.source.part(slot.left.start, slot.left.stop), self._deadline))
        else:
            return False
        slot.busy, slot.began = True, time.monotonic()
        return True

    def _explain(self, worker: Worker, case: Case, *, alone: bool) -> None:
        turn = inf if alone else TURN_SECONDS * 2 ** self._put_back[case.key]
        promised = {key for key, by in self._promised.items() if by != case.key}
        worker.send(Explain(case, frozenset(self._seen | promised), min(time.time() + turn, self._triage_deadline)))

    def _settle(self, case: Case, answer: list[Cause] | Unfinished) -> list[Cause]:
        """The causes to report. A case that used up its turn waits for a longer one, so that it holds up no other."""
        causes = answer.causes if isinstance(answer, Unfinished) else answer
        if isinstance(answer, Unfinished) and time.time() < self._triage_deadline:
            self._put_back[case.key] += 1
            self.backlog.add(case)
            causes = [cause for cause in causes if cause.key != cause.signature.key]
            self._promised.update((cause.key, case.key) for cause in causes if cause.key not in self._promised)
        self._seen.update(cause.key for cause in causes if cause.reproducer and cause.reproducer.confirmed)
        return causes

    def _receive(self, slot: _Slot, message: Message) -> Iterator[Batch | list[Cause]]:
        if isinstance(message, SmithError):
            raise message
        seconds = time.monotonic() - slot.began
        if isinstance(message, Crash):
            yield from self._recover(slot, f"it met a bug in Smithweb; please report it.\n{message.error}")
        elif isinstance(message, Batch):
            slot.left = slot.left[len(message.cases) :]
            failures = [case for case in message.cases if case.signature]
            yield message
            for case in failures:
                if self.triage:
                    self.backlog.add(case)
                else:
                    yield [unexplained(case)]
        elif message is not None:
            assert slot.case
            causes = self._settle(slot.case, message)
            slot.case, slot.asked = None, 0
            self._share.spend(seconds)
            self._triage_seconds.append(seconds)
            if causes:
                yield causes
        else:
            slot.busy = False
            if slot.asked:
                self._share.earn(seconds)
                slot.size = max(1, min(int(slot.asked * CHUNK_SECONDS / seconds), 8 * slot.asked))
            if slot.left:  # Time ran out.
                self._todo.appendleft((slot.left, slot.suspect))
                slot.left = range(0)

    def _recover(self, slot: _Slot, reason: str) -> Iterator[Batch | list[Cause]]:
        """Retry what a failed task had left, a program at a time. One that fails a second task is set aside."""
        case, left = slot.case, slot.left
        slot.busy, slot.case, slot.left = False, None, range(0)
        if case:
            yield [replace(unexplained(case), unreduced=reason)]
        elif left and slot.suspect:
            yield Batch([Case.set_aside(next(self.source.part(left.start, left.stop).keys()), reason)])
        elif left:
            self._todo.appendleft((left, True))
