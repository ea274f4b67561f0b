"""The wisp language: programs that a user's own wisp compiles to scripts, which then run on four shells."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from generator.core.header import header
from generator.core.language import Known, Preset, Tool
from generator.core.program import Answer, Program
from generator.languages.shell.on_shells import OnShells, Probing
from generator.languages.shell.payloads import MARKER
from generator.languages.wisp.generate import generate
from generator.languages.wisp.kinds import CALL
from generator.languages.wisp.options import WispOptions, WispSetup

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Excuse, Reading, Run
    from generator.core.outcome import Outcome
    from generator.core.runner import Inspection, Runner
    from generator.core.syntax import Syntax


def _runners(setup: WispSetup) -> list["Runner"]:
    from generator.languages.wisp.runners import promised

    return promised(setup)


class Wisp(OnShells[WispOptions]):
    name = "wisp"
    title = "wisp"
    extensions = (".wisp",)
    version = 1
    options = WispOptions
    setup = WispSetup
    comment = "//"
    timeout = 20.0
    control = Program('fn main() -> int {\n  print("ok")\n  return 0\n}\n', expected=Answer(b"ok\n"))

    def generate(self, seed: int, options: WispOptions) -> Program:
        return generate(seed, options, header(self, seed, options))

    def modelled(self, program: Program) -> Program | None:
        from generator.languages.wisp.model import with_text

        return with_text(program, program.text)

    def syntax(self) -> "Syntax":
        from generator.languages.wisp.syntax import WispSyntax

        return WispSyntax()

    def lexer(self) -> "Lexer":
        from generator.languages.wisp.lexer import WispLexer

        return WispLexer(stripnl=False)

    def presets(self) -> Sequence[Preset]:
        description = (
            "Compile with your own wisp, and run the script on those of dash, ash, bash and zsh that are here."
        )
        return (Preset("wisp", "wisp on its four shells", description, _runners),)

    def tools(self) -> Sequence[Tool]:
        from generator.languages.wisp.runners import tool

        return (tool(),)

    def runner(self, text: str) -> "Runner":
        """A shell's bare name stands for wisp's script on that shell."""
        from generator.languages.shell.shells import LAUNCHERS
        from generator.languages.wisp.runners import on_shell

        return on_shell(text.strip(), WispSetup()) if text.strip() in LAUNCHERS else super().runner(text)

    def equip(self, runner: "Runner", setup: WispSetup) -> "Runner":
        from generator.languages.wisp.runners import on_shell

        return on_shell(runner.short, setup) if runner.short else runner

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.core.runner import Inspection
        from generator.languages.wisp.runners import version

        run(self.control)
        return Inspection(version(runner))

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        """A fault in the emitted script often does the same on every shell, so the known answer counts too."""
        from generator.core.evidence import Reading

        last = outcome.last
        if not outcome.reached_end:
            return Reading(trouble=outcome.trouble)
        complaint = ""
        if MARKER not in program.text and MARKER.encode() in last.stdout.head + last.stderr.head:
            complaint = "a payload ran"
        elif program.expected and program.expected.status != last.status:
            complaint = "wrong exit status"
        elif program.expected and program.expected.stdout != last.stdout.head:
            complaint = "wrong output"
        return Reading(f"{last.stdout.identity} {last.status}", complaint=complaint)

    def probing(self) -> Probing:
        from generator.languages.wisp import blame

        return blame

    def known(self) -> Sequence[Known]:
        from generator.languages.wisp.known import divergences

        return divergences()

    def excuse(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Excuse | None":
        from generator.languages.wisp.known import excuse

        return excuse(program, outcomes)

    def ran(self, program: Program, run: "Run") -> Sequence[str] | None:
        from generator.languages.wisp.model import specified

        found = specified(program.text)
        return found and list({step.node.text: None for step in found[1].steps if step.node.kind == CALL})


LANGUAGE = Wisp()
