"""test.check properties as a language: each program is the whole file, on one seed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from generator.core.errors import SmithError
from generator.core.header import header
from generator.core.language import Language, Preset, Tool
from generator.core.options import Setup
from generator.core.program import Program
from generator.languages.clojure_properties.options import LAWS, PropertyOptions, PropertySetup
from generator.languages.clojure_properties.request import Request, take_apart
from generator.languages.clojure_properties.source import source_of, vetted

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Blame, Exhibit, Reading, Run, Sweep
    from generator.core.outcome import Outcome
    from generator.core.runner import HostCommand, Inspection, Runner
    from generator.core.syntax import Syntax


def _releases(setup: PropertySetup) -> "Sequence[Runner]":
    from generator.languages.clojure_properties import runners

    return runners.releases(setup)


def _request(seed: int, options: PropertyOptions) -> Request:
    return Request(seed, options.tests, options.max_size, options.only.strip())


class ClojureProperties(Language[PropertyOptions]):
    name = "clojure-properties"
    title = "Clojure properties"
    extensions = (".clj", ".cljc")
    version = 1
    options = PropertyOptions
    setup = PropertySetup
    comment = ";"
    timeout = 60
    control = Request().program("")

    def generate(self, seed: int, options: PropertyOptions) -> Program:
        return _request(seed, options).program(source_of(options), header(self, seed, options))

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        """A saved program replays its seed; a plain file of properties gets seed 0."""
        source, request = take_apart(vetted(text))
        return replace(request, describe=False).program(source)

    def syntax(self) -> "Syntax":
        from generator.languages.clojure_properties.syntax import WholeFile

        return WholeFile()

    def lexer(self) -> "Lexer":
        from generator.languages.clojure.lexer import ClojureLexer

        return ClojureLexer(stripnl=False)

    # Runners

    def presets(self) -> Sequence[Preset]:
        return (
            Preset(LAWS, "Laws of clojure.core", "Our laws of Clojure's own functions, by test.check.", _releases),
            Preset(
                "properties", "My properties", "Your file of test.check properties.", _releases, needs=("properties",)
            ),
            Preset(
                "example",
                "A false property",
                "See a failure shrink to its smallest input.",
                _releases,
                {"shipped": "repeats"},
            ),
        )

    def tools(self) -> Sequence[Tool]:
        from generator.languages.clojure_properties import runners

        return runners.tools()

    def runner(self, text: str) -> "Runner":
        from generator.languages.clojure_properties import runners

        return runners.runner(text)

    def equip(self, runner: "Runner", setup: Setup) -> "Runner":
        from generator.languages.clojure_properties import runners

        assert isinstance(setup, PropertySetup)
        return runners.equipped(runner, setup)

    def host(self, runner: "Runner") -> "HostCommand | None":
        from generator.languages.clojure_properties import runners

        return runners.host(runner)

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.languages.clojure_properties import runners

        return runners.inspect(runner, run)

    def fit(
        self, options: PropertyOptions, runners: "Sequence[Runner]", versions: Sequence[str], run: "Run"
    ) -> tuple[PropertyOptions, Sequence[str]]:
        """Refuses a file that would fail, or check nothing, on every seed."""
        from generator.languages.clojure_properties.report import Report

        if not options.properties and not options.only:
            return options, ()
        unchecked: set[int] = set()
        for outcome in run(Request(describe=True).program(source_of(options))):
            file = Report.of(outcome).file
            if file is None or file.unloadable:
                why = file.unloadable if file else f"{outcome.trouble}. {outcome.last.stderr.text.strip()[-2000:]}"
                hint = "\nGive the code under test with --class-path or --deps." if "on classpath" in why else ""
                raise SmithError(f"The properties do not load on {outcome.runner}: {why}{hint}")
            if not file.names:
                raise SmithError("The file has no properties. Write (defspec NAME (prop/for-all [x gen/nat] …)).")
            if options.only and options.only.strip() not in file.names:
                raise SmithError(f"There is no property {options.only!r}. Choose from {', '.join(file.names)}.")
            unchecked.update(file.unchecked)
        return options, [f"The deftest on line {line} is not run. Write it as a defspec." for line in sorted(unchecked)]

    def sweep(self, options: PropertyOptions) -> "Sweep":
        from generator.languages.clojure_properties.sweep import ManySeeds

        return ManySeeds(source_of(options), _request(0, options))

    # Oracles

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        from generator.languages.clojure_properties.report import reading

        return reading(outcome, take_apart(program.text)[1].seed)

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        from generator.languages.clojure_properties.failures import Failures

        return Failures(program, outcomes).blame()

    def isolate(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.clojure_properties.failures import alone

        return alone(program, blame)

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.clojure_properties.failures import without

        return without(program, blame)

    # Showing

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        from generator.languages.clojure_properties.failures import Failures

        return Failures(program, outcomes).exhibits()

    def downloads(self, program: Program, outcomes: "Sequence[Outcome]") -> Mapping[str, str]:
        from generator.languages.clojure_properties.failures import Failures

        return Failures(program, outcomes).downloads()


LANGUAGE = ClojureProperties()
