"""Keeps a generator or a parser that never ends from holding a worker. Runs have timeouts, but these are our code."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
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


def bounded(source: Source, language: Language[Any], options: Options) -> Iterator[tuple[Key, Program | Unreadable]]:
    """The source's programs, with an error for each that takes too long to make. It works on the main thread only."""
    programs = source.programs(language, options)
    for position, key in enumerate(source.keys()):
        try:
            with _cpu_limit():
                made = next(programs)
        except _Overrun:
            made = key, Unreadable(f"{NEVER_MADE} in {CPU_SECONDS:g} seconds. Ask for smaller ones.")
            programs = source.part(position + 1, len(source)).programs(language, options)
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
