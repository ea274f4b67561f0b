"""Runners of two steps: the user's wisp compiles a program, and a shell runs the script."""

import shlex
import shutil

from generator.core.errors import SmithError
from generator.core.language import Tool
from generator.core.runner import Runner, Step
from generator.languages.shell import shells
from generator.languages.shell.on_shells import COMMON_SHELLS
from generator.languages.wisp.options import WispSetup
from generator.run.versions import version_of

_HOW_TO_GET = "build github.com/mitchellnemitz/wisp and put it on PATH"


def on_shell(shell: str, setup: WispSetup) -> Runner:
    compile = f"{shlex.quote(setup.compiler or 'wisp')} build {{}} -o {{dir}}/prog.sh"
    run = f"{shells.LAUNCHERS[shell].command(posix=False)} {{dir}}/prog.sh"
    return Runner(shell, (Step(compile, "compile", "prog.sh", twice=True), Step(run)), short=shell)


def promised(setup: WispSetup) -> list[Runner]:
    """wisp promises the same bytes on these shells, each in its own mode."""
    if not shutil.which(setup.compiler or "wisp"):
        raise SmithError(f"{setup.compiler or 'wisp'} was not found. Please {_HOW_TO_GET}, or name it with --compiler.")
    return [on_shell(shell, setup) for shell in shells.installed(COMMON_SHELLS)]


def version(runner: Runner) -> str:
    """Empty for a command that a person typed."""
    if runner.short not in shells.LAUNCHERS:
        return ""
    return f"{version_of(shlex.split(runner.steps[0].command)[0], 'version')} on {shells.tool(runner.short).version}"


def tool() -> Tool:
    return Tool("wisp", version_of("wisp", "version"), _HOW_TO_GET)
