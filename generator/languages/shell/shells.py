"""The shells that we know: how to start each, and how to tell which one a runner is."""

import re
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from generator.core.language import Tool
from generator.core.program import Program
from generator.core.runner import HostCommand, Runner
from generator.run.versions import version_of

IDENTIFY = Path(__file__).with_name("identify.sh")
_SERVE = Path(__file__).with_name("serve.sh")


class Launcher(NamedTuple):
    program: str
    posix_mode: str
    """What makes it follow POSIX, as far as it can."""
    package: str
    arguments: str = ""

    def command(self, *, posix: bool) -> str:
        return " ".join(filter(None, (self.program, self.arguments, self.posix_mode * posix)))


LAUNCHERS = {
    "dash": Launcher("dash", "", "dash"),
    "ash": Launcher("busybox", "", "busybox", "ash"),
    "bash": Launcher("bash", "--posix", "bash"),
    "zsh": Launcher("zsh", "--emulate sh", "zsh"),
    "yash": Launcher("yash", "-o posix", "yash"),
    "mksh": Launcher("mksh", "-o posix", "mksh"),
    "ksh": Launcher("ksh", "", "ksh"),
}


def installed(names: Iterable[str]) -> list[str]:
    return [name for name in names if shutil.which(LAUNCHERS[name].program)]


def runner(name: str) -> Runner:
    return replace(Runner.of(LAUNCHERS[name].command(posix=True), name), short=name)


def host(runner: Runner) -> HostCommand | None:
    """Only for a shell's bare name. A command that a person typed may need a new folder for each run."""
    if runner.short not in LAUNCHERS or runner.prefix:
        return None
    return HostCommand(f"exec /bin/sh {shlex.quote(str(_SERVE))} {LAUNCHERS[runner.short].command(posix=True)}")


def identifying() -> Program:
    return Program(IDENTIFY.read_text(encoding="utf-8"))


def version(said: str) -> str:
    """From the output of `identifying`, such as `zsh 5.9`. Empty for a runner that is no shell of ours."""
    found = re.match(rf"(?:{'|'.join(LAUNCHERS)})\b.*", said)
    return found[0] if found else ""


def tool(name: str) -> Tool:
    launcher = LAUNCHERS[name]
    if not installed([name]):
        return Tool(name, how_to_get=f"install the package {launcher.package}")
    return Tool(name, version(version_of(*launcher.command(posix=True).split(), str(IDENTIFY))) or name)
