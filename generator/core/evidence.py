"""What a language can say about a program's outcomes, in terms that serve every language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from generator.core.outcome import Outcome
from generator.core.program import Program, Span
from generator.core.runner import Runner


class Run(Protocol):
    """Runs a program on a campaign's runners, on `only` those named, or `on` a runner from outside the campaign.

    Long output is cut down, unless it is asked for `whole`.
    """

    def __call__(
        self, program: Program, *, only: Sequence[str] | None = None, on: Runner | None = None, whole: bool = False
    ) -> tuple[Outcome, ...]: ...


class Sweep(Protocol):
    """Checks many seeds in one run, for a language whose programs take less time than a run's own cost."""

    def program(self, seeds: Sequence[int]) -> Program:
        """It goes through the seeds in order, and ends after the first that fails."""

    def passed(self, outcome: Outcome) -> int | None:
        """How many seeds passed, if it tells. Where not all did, it is also the outcome of the next seed's program."""


class Reading(NamedTuple):
    """One outcome, as the judge needs it.

    All but `answer` become part of a signature, so they are short labels that stay the same from seed to seed
    and all through a reduction: no values, line numbers or paths.
    """

    answer: str = ""
    """What the runners must agree on."""
    trouble: str = ""
    """How the run failed: `timeout`, `exit 1 (ArithmeticException)`, `compile: rejected`."""
    complaint: str = ""
    """What is wrong by this outcome alone: `wrong output`, `twins differ (inline, applied)`."""
    blunder: str = ""
    """What shows a fault in our generator: a throw in a program that should be total."""


@dataclass(frozen=True)
class Blame:
    """The first expression whose value differs although its inputs agree."""

    operation: str
    span: Span
    arguments: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    """Each runner's name with the value that it gave."""
    harmless: str = ""
    """Source that can stand in the span and gives one value on every runner."""
    conclusive: bool = False
    """`operation` names the root cause itself, so neither the split nor the reproducer can refine it."""
    culprits: tuple[str, ...] = ()
    """The runners at fault, where a known answer tells. Others may differ too, by a known divergence."""
    likeness: str = ""
    """What tells this fault from others in the same operation, where the arguments do not."""


@dataclass(frozen=True)
class Excuse:
    """The known divergences that a failing program hit."""

    known: tuple[str, ...]
    remainder: Program | None = None
    """The program with those made harmless, to be checked in its turn. None only if nothing else can be wrong."""


@dataclass(frozen=True)
class Pane:
    label: str
    text: str
    code: bool = False
    """It is in the program's language, and is highlighted."""
    note: str = ""
    """A line under the text, such as its value."""


@dataclass(frozen=True)
class Exhibit:
    """Things to see side by side: two twins, expected and actual, a failing input and the smallest one."""

    title: str
    panes: tuple[Pane, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    span: Span | None = None
