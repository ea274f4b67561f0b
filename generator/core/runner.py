"""What runs a program: runners, their steps, their hosts and their builds."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from generator.core.errors import SmithError
from generator.core.program import Program

LONGEST_NAME = 32


def words_of(command: str) -> list[str]:
    """Without their quotes, and with each shell operator as a word of its own."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError:  # The shell will say what is wrong with its quotes.
        return command.split()


def executable_name(command: str) -> str:
    """`cd build && A=1 ./bin/cc -O2` -> `cc`"""
    words = words_of(command)
    words = words[3:] if words[:1] == ["cd"] else words
    executable = next((word for word in words if "=" not in word and word not in ("env", "exec", "(")), "")
    return PurePosixPath(executable).name[:LONGEST_NAME] or "runner"


def short_name(command: str) -> str:
    """For a runner that was given none. Names stand in every title, so a long command lends only its executable's."""
    plain = " ".join(command.split()).removesuffix(" {}")
    return plain if len(plain) <= LONGEST_NAME else executable_name(command)


def check_file_name(name: str) -> None:
    """These names come from steps files and imports, and end up in a run's folder and in archives."""
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise SmithError(
            f"{name[:80]!r} is not a plain file name. Use letters, digits, dots and dashes, with no folder."
        )


@dataclass(frozen=True)
class Step:
    command: str
    """For `sh -c`. `{}` stands for the program's file and `{dir}` for the run's own folder; both arrive quoted."""
    name: str = "run"
    artifact: str = ""
    """A file that the step writes in `{dir}`, kept in the outcome to be shown."""
    twice: bool = False
    """Run the step again, and call the case UNSTABLE if the artifact's bytes differ."""

    def __post_init__(self) -> None:
        if self.artifact:
            check_file_name(self.artifact)


@dataclass(frozen=True)
class Runner:
    name: str
    steps: tuple[Step, ...]
    """Run in order until one fails. The last gets the program's stdin."""
    folder: str = ""
    """Where the steps start; by default where the caller stands."""
    variables: tuple[tuple[str, str], ...] = ()
    prefix: str = ""
    """A command that the steps run behind, such as `docker exec -i NAME`. No folder is shared with it."""
    files: tuple[tuple[str, str], ...] = ()
    """Names and texts of files to put in `{dir}` beside the program, such as a runtime library."""
    dialect: str = ""
    host: str = ""
    """A command that speaks the host protocol, for a runner whose launcher the language does not know."""
    short: str = ""
    """The short form, such as a release's number, from which `Language.runner` makes it again on any machine."""

    def __post_init__(self) -> None:
        for name, _ in self.files:
            check_file_name(name)

    @classmethod
    def of(cls, command: str, name: str = "") -> "Runner":
        """A runner of one command. `{}` is appended if it is missing."""
        command = command.strip()
        if not command:
            raise SmithError("A runner's command is empty. Give one, with {} for the program's file.")
        return cls(name or command, (Step(command if "{}" in command else command + " {}"),))

    @property
    def command(self) -> str:
        return " && ".join(step.command for step in self.steps)


@dataclass(frozen=True)
class HostCommand:
    """Starts a process that serves a runner's programs. `generator.run.host` describes the protocol."""

    command: str


@dataclass(frozen=True)
class InProcess:
    """A runner that is a Python function of ours, from a program to stdout. It must not hang or crash."""

    run: Callable[[Program], bytes]


@dataclass(frozen=True)
class Inspection:
    """What a runner says of itself."""

    version: str = ""
    files: tuple[str, ...] = ()
    """What it loads beyond the files that its command names, such as its class path."""


@dataclass(frozen=True)
class Build:
    """What a runner really runs."""

    digest: str
    """Of the contents of `files`, so equal on machines that have the same ones."""
    version: str = ""
    files: tuple[str, ...] = ()
    start_seconds: float = field(default=0.0, compare=False)
    """How long a trivial program took, cold."""
