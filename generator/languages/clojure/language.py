"""Clojure, as the engine sees it. Whatever printing a program does not need is imported where it is used."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from generator.core.header import header, regenerate
from generator.core.language import Known, Language, Preset, Tool
from generator.core.program import Program
from generator.languages.clojure.options import ClojureOptions
from generator.languages.clojure.runners.setup import ClojureSetup

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Blame, Excuse, Exhibit, Reading, Run
    from generator.core.outcome import Outcome
    from generator.core.runner import HostCommand, Inspection, Runner
    from generator.core.syntax import Syntax


class Clojure(Language[ClojureOptions]):
    name = "clojure"
    title = "Clojure"
    extensions = (".clj", ".cljc", ".cljs", ".bb", ".lpy")
    version = 2
    options = ClojureOptions
    setup = ClojureSetup
    comment = ";;"
    control = Program('(println "checksum:" (+ 1 2))\n')
    stand_in = {"classic": True}

    def generate(self, seed: int, options: ClojureOptions) -> Program:
        from generator.languages.clojure.generation.programs import generate

        return generate(seed, options, header(self, seed, options))

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        return regenerate(self, text) or Program(text)

    def syntax(self) -> "Syntax":
        from generator.languages.clojure.reduction.syntax import ClojureSyntax

        return ClojureSyntax()

    def lexer(self) -> "Lexer":
        from generator.languages.clojure.lexer import ClojureLexer

        return ClojureLexer()

    def presets(self) -> Sequence[Preset]:
        from generator.languages.clojure.runners.presets import presets

        return presets()

    def tools(self) -> Sequence[Tool]:
        from generator.languages.clojure.runners.presets import tools

        return tools()

    def releases(self) -> Sequence[str]:
        from generator.languages.clojure.runners.jvm import releases

        return releases()

    def runner(self, text: str) -> "Runner":
        from generator.languages.clojure.runners.launchers import runner

        return runner(text)

    def host(self, runner: "Runner") -> "HostCommand | None":
        from generator.languages.clojure.runners.launchers import host

        return host(runner)

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.languages.clojure.runners.launchers import inspect

        return inspect(runner, run)

    def fit(
        self, options: ClojureOptions, runners: "Sequence[Runner]", versions: Sequence[str], run: "Run"
    ) -> tuple[ClojureOptions, Sequence[str]]:
        from generator.languages.clojure.runners.fit import fit

        return fit(options, runners, versions, run)

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        from generator.languages.clojure.outcomes import read

        return read(program, outcome)

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        from generator.languages.clojure.known.excuse import concluded
        from generator.languages.clojure.reduction.blame import blame, blames_twins

        found = blame(program, outcomes, run)
        return concluded(program, outcomes, found) if found and blames_twins(found, program) else found

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.clojure.reduction.blame import defuse

        return defuse(program, blame)

    def known(self) -> Sequence[Known]:
        from generator.languages.clojure.known.catalogue import known

        return known()

    def excuse(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Excuse | None":
        from generator.languages.clojure.known.excuse import excuse

        return excuse(program, outcomes, run)

    def attribute(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> str:
        from generator.languages.clojure.known.excuse import attribute

        return attribute(program, outcomes, run)

    def ran(self, program: Program, run: "Run") -> Sequence[str] | None:
        from generator.languages.clojure.coverage import ran

        generated = program if program.tree else regenerate(self, program.text)
        return ran(generated, run) if generated else None

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        from generator.languages.clojure.outcomes import exhibits

        return exhibits(program, outcomes)


LANGUAGE = Clojure()
