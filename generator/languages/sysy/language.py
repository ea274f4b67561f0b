"""SysY as the engine sees it. Each method imports what it needs, so that printing one program starts fast."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from generator.core.header import header
from generator.core.language import Language, Preset, Tool
from generator.core.program import Answer, Program
from generator.languages.sysy import programs
from generator.languages.sysy.evaluate.expressions import Care
from generator.languages.sysy.evaluate.program import evaluate
from generator.languages.sysy.generate.program import generate
from generator.languages.sysy.options import SysyOptions, SysySetup

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Blame, Exhibit, Reading, Run
    from generator.core.outcome import Outcome
    from generator.core.runner import Inspection, Runner, Step
    from generator.core.syntax import Syntax


class Sysy(Language[SysyOptions]):
    name = "sysy"
    title = "SysY"
    extensions = (".sy", ".c")
    version = 2
    options = SysyOptions
    setup = SysySetup
    comment = "//"
    timeout = 10.0
    control = Program("int main() {\n  return 0;\n}\n", expected=Answer(b""))
    stand_in = dict.fromkeys(("no_arrays", "no_consts", "no_recursion", "no_input", "no_crlf", "return_zero"), True)

    def generate(self, seed: int, options: SysyOptions) -> Program:
        tree, stdin = generate(seed, options)
        evaluation = evaluate(tree, stdin, care=Care.ALL)
        program = programs.written(tree, stdin, evaluation, header(self, seed, options))
        return replace(program, features=programs.features(tree, stdin))

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        return programs.load(name, text, beside)

    def companions(self, program: Program) -> Mapping[str, bytes]:
        out = {".out": programs.out_file(program.expected)} if program.expected else {}
        return {".in": program.stdin.encode(), **out}

    def syntax(self) -> "Syntax":
        from generator.languages.sysy.reduce.syntax import SysySyntax

        return SysySyntax()

    def lexer(self) -> "Lexer":
        from generator.languages.sysy.lexer import SysyLexer

        return SysyLexer()

    def presets(self) -> Sequence[Preset]:
        from generator.languages.sysy.runners.presets import PRESETS

        return PRESETS

    def tools(self) -> Sequence[Tool]:
        from generator.languages.sysy.runners.toolchain import tools

        return tools()

    def runner(self, text: str) -> "Runner":
        from generator.languages.sysy.runners.presets import runner

        return runner(text)

    def stepwise(self, name: str, steps: "Sequence[Step]") -> "Runner":
        from generator.languages.sysy.runners.steps import runner

        return runner(name, steps)

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.languages.sysy.runners.presets import inspect

        return inspect(runner, self.control, run)

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        from generator.languages.sysy.reading import read

        return read(program, outcome)

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        from generator.languages.sysy.blame import blame

        return blame(program, outcomes, run)

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        from generator.languages.sysy.blame import defuse

        return defuse(program, blame)

    def likeness(self, program: Program, outcomes: "Sequence[Outcome]") -> str | None:
        from generator.languages.sysy.likeness import likeness

        return likeness(program, outcomes)

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        from generator.languages.sysy.exhibits import exhibits

        return exhibits(program, outcomes)


LANGUAGE = Sysy()
