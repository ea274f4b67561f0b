"""A shell's execution environment, and the ways in which evaluation stops."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager, ExitStack, nullcontext
from copy import copy
from dataclasses import dataclass, field
from typing import Self

from generator.core.tree import Node

DEFAULT_IFS = " \t\n"
SOME_FAILURE = -1
"""An exit status of which POSIX says only that it is not zero."""
MAX_STEPS = 2000
MAX_VALUE = 2000
_UNWATCHED = nullcontext()


class Unspecified(Exception):
    """POSIX leaves the behaviour open, or the model does not cover it. The message says which behaviour."""


class Derailed(Exception):
    """A known divergence has struck whose wrong result follows no rule."""


class Exit(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Return(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Jump(Exception):
    """A break or a continue, with the number of loops that it has yet to reach."""

    def __init__(self, name: str, levels: int) -> None:
        self.name, self.levels = name, levels


def raw(text: str) -> str:
    """Text as a shell in the C locale has it: one character for each byte."""
    return text if text.isascii() else text.encode().decode("latin-1")


@dataclass
class Trace:
    """What all the subshells of one evaluation share."""

    faults: Collection[str] = ()
    """The known divergences to imitate."""
    met: dict[str, None] = field(default_factory=dict)
    """The known divergences whose conditions held, in order."""
    seen: list[tuple[Node, "Shell"]] | None = None
    """If a list: each word, expansion and command as it ends, with a copy of the shell from before it."""
    steps: int = 0
    has_read: bool = False
    """The utility read has run."""
    has_substituted: bool = False
    """A command substitution has ended."""


@dataclass
class Input:
    unread: str


@dataclass
class Shell(ABC):
    trace: Trace
    variables: dict[str, str | None] = field(default_factory=lambda: {"IFS": DEFAULT_IFS})
    """None stands for a value that POSIX leaves open."""
    arguments: tuple[str, ...] = ()
    options: frozenset[str] = frozenset()
    functions: dict[str, Node] = field(default_factory=dict)
    status: int = 0
    stdin: Input | None = None
    stdout: list[str] = field(default_factory=list)
    loops: int = 0
    """How many loops a break can leave."""
    in_function: bool = False

    @abstractmethod
    def substitute(self, substitution: Node) -> str:
        """The result of a command substitution."""

    @abstractmethod
    def run(self, command: Node) -> int:
        """Run a command or a list, and give its status."""

    def fork(self) -> Self:
        child = copy(self)
        child.variables, child.functions = dict(self.variables), dict(self.functions)
        return child

    def watching(self, node: Node) -> AbstractContextManager[object]:
        seen = self.trace.seen
        if seen is None:
            return _UNWATCHED
        stack = ExitStack()
        stack.callback(seen.append, (node, self.fork()))
        return stack

    def step(self) -> None:
        self.trace.steps += 1
        if self.trace.steps > MAX_STEPS:
            raise Unspecified("a script that runs for too long")

    def variable(self, name: str) -> str | None:
        """None if it is unset."""
        value = self.variables.get(name)
        if value is None and name in self.variables:
            raise Unspecified("a variable that a pipeline or a command's prefix may have changed")
        return value

    def assign(self, name: str, value: str) -> None:
        if len(value) > MAX_VALUE or (name == "IFS" and not value.isascii()):
            raise Unspecified("a value that is too long, or an IFS outside ASCII")
        self.variables[name] = value

    @property
    def ifs(self) -> str:
        value = self.variable("IFS")
        return DEFAULT_IFS if value is None else value

    def errs(self, known: str) -> bool:
        """The condition of this known divergence holds. True if the caller is to give its wrong result."""
        self.trace.met[known] = None
        return known in self.trace.faults

    def may_derail(self, known: str) -> None:
        """As `errs`, for a divergence whose wrong result cannot be told."""
        if self.errs(known):
            raise Derailed
