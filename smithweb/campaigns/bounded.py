"""Keeps a generator or a parser that never ends from holding a worker. Runs have timeouts, but these are our code."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from generator.core.errors import Unreadable
from generator.core.language import Language
from generator.core.options import Options
from generator.core.program import Program
from generator.drive.case import Key
from generator.drive.source import Source

CPU_SECONDS = 120.0
"""For one program. Processor time, so that a machine which stalls sets nothing aside."""
NEVER_MADE = "Smithweb could not make this program"


class _Overrun(BaseException):
    """Not an `Exception`, which the code that it interrupts may catch."""


@dataclass(frozen=True)
class Bounded:
    """A source whose programs are set aside if they take too long to make. It works on the main thread only."""

    source: Source

    def __len__(self) -> int:
        return len(self.source)

    def keys(self) -> Iterator[Key]:
        return self.source.keys()

    def part(self, start: int, stop: int) -> "Bounded":
        return Bounded(self.source.part(start, stop))

    def programs(self, language: Language[Any], options: Options) -> Iterator[tuple[Key, Program | Unreadable]]:
        programs = self.source.programs(language, options)
        for position, key in enumerate(self.keys()):
            try:
                with _cpu_limit():
                    made = next(programs)
            except _Overrun:
                made = key, Unreadable(f"{NEVER_MADE} in {CPU_SECONDS:g} seconds. Ask for smaller ones.")
                programs = self.source.part(position + 1, len(self)).programs(language, options)
            yield made


@contextmanager
def _cpu_limit() -> Iterator[None]:
    def overrun(*_: object) -> None:
        raise _Overrun

    signal.signal(signal.SIGVTALRM, overrun)  # SIGALRM is django-q2's.
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
