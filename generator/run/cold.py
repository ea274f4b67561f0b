"""Runs a runner's steps, each in a new process."""

import re
import secrets
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from generator.core.outcome import EMPTY, StepOutcome, Stream
from generator.core.program import Program
from generator.core.runner import Runner, Step
from generator.run.confine import confinement
from generator.run.limits import Limits
from generator.run.process import execute

_STDIN = ".stdin"
_PLACEHOLDER = re.compile(r"\{(?:dir)?\}")
_PIECE = re.compile(rf"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|{_PLACEHOLDER.pattern}""", re.DOTALL)


def fill(command: str, folder: str, file: str) -> str:
    """The command with its placeholders filled in and quoted, once, even where it has `"{}"` or `'-o{dir}/a'`."""
    values = {"{}": shlex.quote(file), "{dir}": shlex.quote(folder)}
    if values == {"{}": file, "{dir}": folder}:
        return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[0]], command)

    def filled(piece: re.Match[str]) -> str:
        # Quoted text with spaces in it is a script for another shell, which needs the value's quotes.
        quote = piece[0][0] if re.fullmatch(r"""['"]\S*""", piece[0]) else ""
        return _PLACEHOLDER.sub(lambda placeholder: quote + values[placeholder[0]] + quote, piece[0])

    return _PIECE.sub(filled, command)


@dataclass
class _Here:
    """The run's folder on this machine."""

    runner: Runner
    folder: str
    environment: Mapping[str, str]
    limits: Limits
    wrapper: Sequence[str]

    def put(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            Path(self.folder, name).write_bytes(text.encode())

    def run(self, command: str, stdin: str = "") -> StepOutcome:
        if not stdin:
            return execute(command, self.runner.folder, self.environment, self.limits, subprocess.DEVNULL, self.wrapper)
        self.put({_STDIN: stdin})
        with Path(self.folder, _STDIN).open("rb") as file:
            return execute(command, self.runner.folder, self.environment, self.limits, file, self.wrapper)

    def read(self, name: str) -> Stream:
        path = Path(self.folder, name)
        if not path.is_file():
            return EMPTY
        with path.open("rb") as file:
            return Stream.whole(file.read(self.limits.output).replace(self.folder.encode(), b"{dir}"))

    def leave(self) -> None:
        pass


class _Behind:
    """A folder behind the runner's prefix. Everything travels as a script on stdin, which any prefix passes on."""

    def __init__(self, here: _Here) -> None:
        self.here = here
        self.folder = f"/tmp/smith-{secrets.token_hex(8)}"

    def _script(self, script: str) -> StepOutcome:
        outcome = self.here.run(f"{self.here.runner.prefix} sh", script + "\n")
        stdout, stderr = (
            each.head.replace(self.folder.encode(), b"{dir}") for each in (outcome.stdout, outcome.stderr)
        )
        return replace(outcome, stdout=Stream.whole(stdout), stderr=Stream.whole(stderr))

    def _write(self, name: str, text: str) -> str:
        return f"printf %s {shlex.quote(text)} >{self.folder}/{shlex.quote(name)}\n"

    def put(self, files: Mapping[str, str]) -> None:
        self._script(f"mkdir -m 700 {self.folder}\n" + "".join(self._write(*file) for file in files.items()))

    def run(self, command: str, stdin: str = "") -> StepOutcome:
        # Killing the prefix does not reach what it started, so that gets a timeout of its own.
        limit = f"timeout -s KILL {ceil(self.here.limits.timeout) + 1}"
        return self._script(
            f"{self._write(_STDIN, stdin)}"
            f"TMPDIR={self.folder} {limit} sh -c {shlex.quote(command)} <{self.folder}/{_STDIN}"
        )

    def read(self, name: str) -> Stream:
        return self._script(f"cat {self.folder}/{shlex.quote(name)}").stdout

    def leave(self) -> None:
        self._script(f"rm -rf {self.folder}")


def run_steps(
    runner: Runner, program: Program, file: str, environment: Mapping[str, str], limits: Limits, twice: bool
) -> tuple[StepOutcome, ...]:
    """Run until a step fails. `TMPDIR` in the environment is the run's folder, and the program goes there as `file`."""
    folder = environment["TMPDIR"]
    wrapper = confinement(folder) if program.confined and not limits.unconfined else ()
    here = _Here(runner, folder, environment, limits, wrapper)
    place = _Behind(here) if runner.prefix else here

    def run(step: Step, stdin: str) -> StepOutcome:
        command = fill(step.command, place.folder, f"{place.folder}/{file}")
        outcome = place.run(command, stdin)
        if not step.artifact:
            return outcome if step.name == outcome.name else replace(outcome, name=step.name)
        first = second = place.read(step.artifact)
        if twice and step.twice and outcome.succeeded:
            place.run(command, stdin)
            second = place.read(step.artifact)
        changed = None if second == first else second
        return replace(outcome, name=step.name, artifact_name=step.artifact, artifact=first, second_artifact=changed)

    outcomes: list[StepOutcome] = []
    try:
        place.put({file: program.text, **dict(runner.files)})
        for number, step in enumerate(runner.steps, 1):
            outcomes.append(run(step, program.stdin if number == len(runner.steps) else ""))
            if not outcomes[-1].succeeded:
                break
    finally:
        place.leave()
    return tuple(outcomes)
