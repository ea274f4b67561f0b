"""A process that checks chunks and triages cases for the command line."""

import multiprocessing
import signal
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from generator.core.errors import SmithError
from generator.drive.campaign import Campaign
from generator.drive.case import Batch, Case
from generator.drive.cause import Cause
from generator.drive.check import Checker
from generator.drive.source import Source
from generator.drive.triage import Triage
from generator.run.workspace import Workspace


@dataclass(frozen=True)
class Check:
    source: Source
    deadline: float


@dataclass(frozen=True)
class Explain:
    case: Case
    seen: frozenset[str]
    deadline: float


@dataclass(frozen=True)
class Unfinished:
    """An `Explain` reached its deadline."""

    causes: list[Cause]


@dataclass(frozen=True)
class Crash:
    """The task met a bug of ours. The worker and its hosts live on."""

    error: str


Message = Batch | list[Cause] | Unfinished | SmithError | Crash | None
"""The last three end a task."""


class Worker:
    def __init__(self, campaign: Campaign) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, campaign), daemon=True)
        self._process.start()
        theirs.close()

    def send(self, task: Check | Explain) -> None:
        with suppress(ConnectionError):  # The next read tells that it died.
            self.connection.send(task)

    def interrupt(self) -> None:
        self._process.terminate()

    def join(self) -> None:
        self.connection.close()
        self._process.join()


def _serve(connection: Connection, campaign: Campaign) -> None:
    # Ctrl-C is the parent's to handle. A handler, not SIG_IGN, which runners would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError), Workspace() as workspace:
        checker = Checker(campaign.panel(workspace), known=campaign.known)
        triage = Triage(checker)
        while True:
            task = connection.recv()
            try:
                _perform(task, connection, campaign, checker, triage)
            except SmithError as error:
                connection.send(error)
            except Exception as error:
                connection.send(Crash("".join(traceback.format_exception(error, limit=-3))))
            else:
                connection.send(None)


def _perform(
    task: Check | Explain, connection: Connection, campaign: Campaign, checker: Checker, triage: Triage
) -> None:
    def late() -> bool:
        return time.time() > task.deadline

    if isinstance(task, Explain):
        causes = list(triage.causes(task.case, task.seen, late))
        checker.panel.check_builds()
        connection.send(Unfinished(causes) if late() else causes)
    else:
        for batch in checker.batches(task.source, campaign.options, late):
            connection.send(batch)
