"""Clojure's syntax as a language whose runners are parsers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from generator.core.header import header, regenerate
from generator.core.language import Known, Language, Preset, Tool
from generator.core.program import Answer, Program
from generator.languages.clojure_syntax.generate import generate
from generator.languages.clojure_syntax.options import SyntaxOptions, SyntaxSetup

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Blame, Excuse, Exhibit, Reading, Run
    from generator.core.outcome import Outcome
    from generator.core.runner import HostCommand, InProcess, Inspection, Runner
    from generator.core.syntax import Syntax


class ClojureSyntax(Language[SyntaxOptions]):
    name = "clojure-syntax"
    title = "Clojure parsers"
    extensions = (".clj", ".cljc", ".cljs")
    version = 2
    options = SyntaxOptions
    setup = SyntaxSetup
    comment = ";"
    timeout = 30
    control = Program("(a)\n", expected=Answer(b'{"tree":[["list",0,3,[["symbol",1,2,[]]]]]}', exact=False))

    def generate(self, seed: int, options: SyntaxOptions) -> Program:
        return generate(seed, options, header(self, seed, replace(options, trees=False)))

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        generated = regenerate(self, text)
        if generated and generated.text == text:  # To a parser, other line ends make another program.
            return generated
        return self.in_corpus(name, text, beside, SyntaxOptions(trees=True))

    def companions(self, program: Program) -> Mapping[str, bytes]:
        return {".json": program.expected.stdout + b"\n"} if program.expected else {}

    def syntax(self) -> "Syntax":
        from generator.languages.clojure_syntax.syntax import ReaderSyntax

        return ReaderSyntax()

    def lexer(self) -> "Lexer":
        from generator.languages.clojure.lexer import ClojureLexer

        return ClojureLexer(stripnl=False)

    # Corpora

    def locate(self, place: str) -> str:
        from generator.languages.clojure_syntax import corpus

        return corpus.locate(place)

    def is_bundle(self, name: str, *, asked_for: bool) -> bool:
        from generator.languages.clojure_syntax import corpus

        return corpus.is_bundle(name, asked_for=asked_for)

    def unbundle(self, text: str) -> Sequence[tuple[str, str]]:
        from generator.languages.clojure_syntax import corpus

        return corpus.unbundle(text)

    def in_corpus(self, name: str, text: str, beside: Callable[[str], str | None], options: SyntaxOptions) -> Program:
        from generator.languages.clojure_syntax import corpus

        return corpus.program(name, text, tree=options.trees)

    # Runners

    def presets(self) -> Sequence[Preset]:
        from generator.languages.clojure_syntax.presets import PRESETS

        return PRESETS

    def tools(self) -> Sequence[Tool]:
        from generator.languages.clojure_syntax import runners

        return runners.tools()

    def runner(self, text: str) -> "Runner":
        from generator.languages.clojure_syntax import runners

        return runners.runner(text)

    def host(self, runner: "Runner") -> "HostCommand | InProcess | None":
        from generator.languages.clojure_syntax import runners

        return runners.host(runner)

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.languages.clojure_syntax import runners

        return runners.inspect(runner, run, self.control)

    def fit(
        self, options: SyntaxOptions, runners: "Sequence[Runner]", versions: Sequence[str], run: "Run"
    ) -> tuple[SyntaxOptions, Sequence[str]]:
        """To compare parsers on a corpus is to compare their trees."""
        return replace(options, trees=options.trees or len(runners) > 1), ()

    # Oracles

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        from generator.languages.clojure_syntax.result import result

        return result(program, outcome).reading

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        from generator.languages.clojure_syntax.blame import blame

        return blame(program, outcomes, run)

    def isolate(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.clojure_syntax.blame import alone

        return alone(program, blame)

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.clojure_syntax.blame import without

        return without(program, blame)

    def known(self) -> Sequence[Known]:
        from generator.languages.clojure_syntax.known import DIVERGENCES

        return [divergence.known for divergence in DIVERGENCES]

    def aside(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> str:
        from generator.languages.clojure_syntax.excuse import aside

        return aside(program, outcomes, run)

    def excuse(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Excuse | None":
        from generator.languages.clojure_syntax.excuse import excuse

        return excuse(program, outcomes, run)

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        from generator.languages.clojure_syntax.exhibits import exhibits

        return exhibits(program, outcomes)


LANGUAGE = ClojureSyntax()
