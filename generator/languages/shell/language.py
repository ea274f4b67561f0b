"""The shell language: POSIX scripts, on the shells that are installed."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from generator.core.errors import SmithError
from generator.core.header import header
from generator.core.language import Known, Preset, Tool
from generator.core.program import Answer, Program
from generator.languages.shell.generate import generate
from generator.languages.shell.on_shells import COMMON_SHELLS, OnShells, Probing
from generator.languages.shell.options import ShellOptions

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from generator.core.evidence import Excuse, Exhibit, Reading, Run
    from generator.core.outcome import Outcome
    from generator.core.runner import HostCommand, Inspection, Runner
    from generator.core.syntax import Syntax


def _runners(names: Iterable[str] | None = None) -> list["Runner"]:
    from generator.languages.shell import shells

    wanted = list(names or shells.LAUNCHERS)
    found = shells.installed(wanted)
    if len(found) < 2:
        missing = ", ".join(shells.LAUNCHERS[name].package for name in wanted if name not in found)
        raise SmithError(f"It takes two shells to disagree. Install one of {missing}, or name others with --runner.")
    return [shells.runner(name) for name in found]


class Shell(OnShells[ShellOptions]):
    name = "shell"
    title = "POSIX shell"
    extensions = (".sh", ".bash")
    version = 2
    options = ShellOptions
    comment = "#"
    timeout = 10.0
    control = Program("echo ok\n", expected=Answer(b"ok\n"))

    def generate(self, seed: int, options: ShellOptions) -> Program:
        return generate(seed, options, header(self, seed, options))

    def modelled(self, program: Program) -> Program | None:
        from generator.languages.shell.comparison import with_text

        return with_text(program, program.text)

    def syntax(self) -> "Syntax":
        from generator.languages.shell.syntax import ShellSyntax

        return ShellSyntax()

    def lexer(self) -> "Lexer":
        from pygments.lexers.shell import BashLexer

        return BashLexer(stripnl=False)

    def presets(self) -> Sequence[Preset]:
        return (
            Preset(
                "shells",
                "Every installed shell",
                "POSIX scripts on those of dash, ash, bash, zsh, yash, mksh and ksh that this machine has.",
                lambda setup: _runners(),
            ),
            Preset(
                "common-shells",
                "dash, ash, bash and zsh",
                "POSIX scripts on the four shells that most often stand behind /bin/sh or a terminal.",
                lambda setup: _runners(COMMON_SHELLS),
            ),
        )

    def tools(self) -> Sequence[Tool]:
        from generator.languages.shell import shells

        return [shells.tool(name) for name in shells.LAUNCHERS]

    def runner(self, text: str) -> "Runner":
        """A shell's bare name stands for that shell in its POSIX mode."""
        from generator.languages.shell import shells

        return shells.runner(text.strip()) if text.strip() in shells.LAUNCHERS else super().runner(text)

    def host(self, runner: "Runner") -> "HostCommand | None":
        from generator.languages.shell import shells

        return shells.host(runner)

    def inspect(self, runner: "Runner", run: "Callable[[Program], Outcome]") -> "Inspection":
        from generator.core.runner import Inspection
        from generator.languages.shell import shells

        return Inspection(shells.version(run(shells.identifying()).last.stdout.text))

    def read(self, program: Program, outcome: "Outcome") -> "Reading":
        from generator.core.evidence import Reading

        last = outcome.last
        # Runners that all fail alike agree, but have checked nothing.
        fails = program.expected is not None and program.expected.status == 0 and last.status != 0
        return Reading(f"{last.stdout.identity} {last.status}", complaint=outcome.trouble if fails else "")

    def probing(self) -> Probing:
        from generator.languages.shell import blame

        return blame

    def known(self) -> Sequence[Known]:
        from generator.languages.shell.known import divergences

        return [
            Known(each.name, each.title, ", ".join(each.shells), each.reproducer, f"POSIX.1-2024, {each.source}")
            for each in divergences()
        ]

    def excuse(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Excuse | None":
        from generator.languages.shell.comparison import excuse

        return excuse(program, outcomes)

    def exhibits(self, program: Program, outcomes: "Sequence[Outcome]") -> "Sequence[Exhibit]":
        from generator.languages.shell.comparison import exhibits

        return exhibits(program, outcomes)


LANGUAGE = Shell()
