"""The Language protocol: all that the engine, the command line and the dashboard know of a language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from generator.core.options import Options, Setup, Value
from generator.core.program import Program

if TYPE_CHECKING:  # Printing one program needs none of these, and has to start fast.
    from pygments.lexer import Lexer

    from generator.core.evidence import Blame, Excuse, Exhibit, Reading, Run, Sweep
    from generator.core.outcome import Outcome
    from generator.core.runner import HostCommand, InProcess, Inspection, Runner, Step
    from generator.core.syntax import Syntax

OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Preset:
    """A ready-made campaign."""

    name: str
    title: str
    description: str
    runners: Callable[[Any], Sequence["Runner"]]
    """From the language's `Setup`. It may download; it raises `SmithError`, saying what to install, if it cannot."""
    options: Mapping[str, Value] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    """The fields of the `Setup` or the options that a person must fill in."""


@dataclass(frozen=True)
class Tool:
    """A row of `smith runners`."""

    name: str
    version: str = ""
    """Empty when it is not installed."""
    how_to_get: str = ""


@dataclass(frozen=True)
class Known:
    """A known divergence, as people read of it."""

    name: str
    title: str
    runners: str
    """The implementations and versions that have it."""
    reproducer: str
    source: str = ""


class Language(ABC, Generic[OptionsT]):
    """Holds no state of a campaign. Only `generate`, `syntax`, `presets` and `lexer` have no default."""

    name: ClassVar[str]
    title: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]]
    """With their dots. Generated programs get the first."""
    version: ClassVar[int]
    """Of the generator. It rises whenever some seed and options give other bytes."""
    options: type[OptionsT]
    setup: ClassVar[type[Setup]] = Setup
    comment: ClassVar[str]
    """Starts a line comment."""
    locale: ClassVar[str] = "C.UTF-8"
    timeout: ClassVar[float] = 120.0
    """Seconds for each step of a run, unless a person says otherwise."""
    variables: ClassVar[Mapping[str, str]] = {}
    """Set for every run; `{dir}` stands for the run's own folder."""
    control: ClassVar[Program]
    """A trivial program that passes on every working runner."""
    stand_in: ClassVar[Mapping[str, Value]] = {}
    """The options that make it behave as the tool that `<name>-smith` stands in for."""

    # Programs

    @abstractmethod
    def generate(self, seed: int, options: OptionsT) -> Program:
        """The program, with `generator.core.header.header` as its first line unless `options.quiet`."""

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        """The program in a file that someone brought. `beside(".in")` reads the file of that suffix next to it.

        Raises `Unreadable` if it cannot be checked.
        """
        return Program(text)

    def companions(self, program: Program) -> Mapping[str, bytes]:
        """The files that are saved next to a program, by suffix, for `load` to read again."""
        return {}

    def files(self, program: Program, stem: str = "prog") -> dict[str, bytes]:
        """The program and its companions, by file name."""
        parts = {self.extensions[0]: program.text.encode(), **self.companions(program)}
        return {stem + suffix: data for suffix, data in parts.items()}

    @abstractmethod
    def syntax(self) -> "Syntax": ...

    @abstractmethod
    def lexer(self) -> "Lexer": ...

    # Corpora

    def locate(self, place: str) -> str:
        """The path for a corpus that is named in some other way, such as a Maven coordinate. It may download."""
        return place

    def is_bundle(self, name: str, *, asked_for: bool) -> bool:
        """Whether the file of this name holds several programs. It was `asked_for` by name, or met on the way."""
        return False

    def unbundle(self, text: str) -> Sequence[tuple[str, str]]:
        """The title and text of each program in a bundle."""
        return ()

    def in_corpus(self, name: str, text: str, beside: Callable[[str], str | None], options: OptionsT) -> Program:
        """As `load`, for a campaign whose options say how closely to look."""
        return self.load(name, text, beside)

    # Runners

    @abstractmethod
    def presets(self) -> Sequence[Preset]:
        """The first is the default. Listing them is cheap; nothing is looked for until `runners` is called."""

    def tools(self) -> Sequence[Tool]:
        return ()

    def runner(self, text: str) -> "Runner":
        """The runner for what a person typed: a command, or a short form that the language knows."""
        from generator.core.runner import Runner

        return Runner.of(text)

    def stepwise(self, name: str, steps: "Sequence[Step]") -> "Runner":
        """The runner for steps that a person typed, which build the program and then run it. It looks for nothing."""
        from generator.core.runner import Runner

        return Runner(name, tuple(steps))

    def equip(self, runner: "Runner", setup: Any) -> "Runner":
        """A runner that a person typed, with what the `Setup` adds to every runner, such as a class path."""
        return runner

    def releases(self) -> Sequence[str]:
        """The short forms of an implementation's releases, oldest first, to bisect over. It may use the network."""
        return ()

    def host(self, runner: "Runner") -> "HostCommand | InProcess | None":
        """How to serve this runner warm, if its launcher is one that we know."""
        return None

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        """Ask a runner what it is, with `run`, which is cold. Raises `SmithError` if no campaign can work on it."""
        from generator.core.runner import Inspection

        return Inspection()

    def fit(
        self, options: OptionsT, runners: "Sequence[Runner]", versions: Sequence[str], run: "Run"
    ) -> tuple[OptionsT, Sequence[str]]:
        """The options narrowed to what all these runners have, with a line for each thing switched off."""
        return options, ()

    def sweep(self, options: OptionsT) -> "Sweep | None":
        return None

    # Oracles

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        """Called for every outcome of every seed, so it is cheap."""
        from generator.core.evidence import Reading

        last = outcome.last
        if not last.succeeded:
            return Reading(trouble=outcome.trouble)
        return Reading(last.stdout.identity)

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        """None if the language cannot probe, or probing makes the failure vanish."""
        return None

    def isolate(self, program: Program, blame: "Blame") -> Program | None:
        """The blamed part as a program of its own, where one program often holds several faults.

        If that fails too, its failure is the one that is reduced, however the runners split over the whole.
        """
        return None

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        """The program with the blamed expression made harmless, and all else as it was."""
        return None

    def likeness(self, program: Program, outcomes: "Sequence[Outcome]") -> str | None:
        """What tells this reproducer's fault from others of its signature; None leaves that to the blamed operation.

        It is empty where the signature says all, as for a crash at a named place. Such cases are reduced only once.
        """
        return None

    def known(self) -> Sequence[Known]:
        return ()

    def aside(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> str:
        """Why a failure is no runner's fault at all, as for a corpus file that is itself broken."""
        return ""

    def excuse(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Excuse | None":
        """Recognise known divergences in a failure. Called for every failing seed, so it runs as little as it can."""
        return None

    def attribute(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> str:
        """The one known divergence behind a failure that is not to be excused, where `blame` cannot name it."""
        return ""

    def ran(self, program: Program, run: "Run") -> Sequence[str] | None:
        """Which of `program.operations` really run. Called for a small sample of seeds; None if it cannot be told."""
        return None

    # Showing

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        """What the case page and `--show-outputs` show above the raw outputs. It runs nothing."""
        return ()

    def downloads(self, program: Program, outcomes: "Sequence[Outcome]") -> Mapping[str, str]:
        """More files for a case's archive, by name."""
        return {}
