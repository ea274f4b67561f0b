"""What check.clj says of one run, and what the judge makes of it."""

import hashlib
from dataclasses import dataclass

import msgspec

from generator.core.evidence import Reading
from generator.core.outcome import Outcome

_MARK = b"smith-result "
_LABEL = 80
_REFUSALS = {
    "nested": "has a for-all that would pass unchecked: make it the value of the outer body, or draw both with gen/let",
    "function": "gives a function, which would pass unchecked: bind names, as in (for-all [x gen/nat] (<= 0 x))",
    "fixture": "was not run by its fixture: call the fixture's argument",
}


class _Line(msgspec.Struct, frozen=True, tag=True, rename="camel"):
    pass


class File(_Line, frozen=True):
    version: str
    class_path: tuple[str, ...]
    names: tuple[str, ...]
    unchecked: tuple[int, ...] = ()
    """The lines of the `deftest`s that hold a property."""
    unloadable: str = ""


class Started(_Line, frozen=True):
    name: str
    line: int
    last_line: int


class Stuck(_Line, frozen=True):
    input: tuple[str, ...]


class Finished(_Line, frozen=True):
    passed: int | None = None
    """Of the request's `seeds`. A stored runner has its own copy of check.clj, which may know nothing of those."""


class Failure(msgspec.Struct, frozen=True):
    size: int
    input: tuple[str, ...]
    smallest: tuple[str, ...]
    literal: bool
    """The smallest input fails too when it is read back from its text."""
    nodes: int
    depth: int


class Checked(Started, frozen=True):
    tests: int = 0
    failure: Failure | None = None
    error: str = ""
    """The class of what was thrown: by the body if there is a failure, and otherwise by a generator or a fixture."""
    trace: str = ""
    refused: str = ""

    @property
    def verdict(self) -> str:
        """What follows the property's name in a title. Empty if it holds."""
        if self.refused:
            return _REFUSALS[self.refused]
        if self.failure:
            return f"{f'throws {self.error}' if self.error else 'fails'} for {_short(as_vector(self.failure.smallest))}"
        return f"throws {self.error} outside its body" if self.error else ""


def as_vector(arguments: tuple[str, ...]) -> str:
    return f"[{' '.join(arguments)}]"


def _short(text: str) -> str:
    if len(text) <= _LABEL:
        return text
    return f"{text[: _LABEL - 10]}… {hashlib.sha256(text.encode()).hexdigest()[:8]}"


_decode = msgspec.json.Decoder(File | Started | Stuck | Checked | Finished).decode


@dataclass
class Report:
    checked: list[Checked]
    file: File | None = None
    unfinished: Started | None = None
    """The property that was running when the run ended."""
    stuck: tuple[str, ...] = ()
    """The input that it sat on."""
    finished: Finished | None = None

    @classmethod
    def of(cls, outcome: Outcome) -> "Report":
        report = cls([])
        for text in outcome.last.stdout.kept.split(b"\n"):
            try:
                line = _decode(text.partition(_MARK)[2])
            except msgspec.DecodeError:  # Someone else printed it, or the run was cut off in the middle of it.
                continue
            match line:
                case Checked():
                    report.checked.append(line)
                    report.unfinished, report.stuck = None, ()
                case Started():
                    report.unfinished = line
                case Stuck():
                    report.stuck = line.input
                case File():
                    report.file = line
                case Finished():
                    report.finished = line
        return report

    @property
    def failing(self) -> list[Checked]:
        return [each for each in self.checked if each.verdict]

    def headline(self, seed: int) -> Checked | None:
        """The failure that the case goes by. Seeds take turns, so that a common failure cannot hide a rare one."""
        failing = self.failing
        return failing[seed % len(failing)] if failing else None


def reading(outcome: Outcome, seed: int) -> Reading:
    report = Report.of(outcome)
    if report.file and report.file.unloadable:
        return Reading(trouble="the file does not load")
    if not (outcome.last.succeeded and report.finished) or outcome.last.stdout.digest:
        how = outcome.trouble if not outcome.last.succeeded else "an incomplete report"
        return Reading(trouble=f"{how} in {report.unfinished.name}" if report.unfinished else how)
    headline = report.headline(seed)
    if headline is None:
        return Reading()
    label = f"{headline.name} {headline.verdict}"
    return Reading(trouble=label) if headline.refused else Reading(complaint=label)
