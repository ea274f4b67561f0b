"""With `wisp` on PATH: how many programs it accepts, and how soon a planted quoting fault is found."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from generator.drive.check import Checker
from generator.languages.shell.on_shells import COMMON_SHELLS
from generator.languages.shell.shells import installed
from generator.languages.wisp.catalogue import CATALOGUE
from generator.languages.wisp.language import LANGUAGE
from generator.languages.wisp.options import WispOptions
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.benchmarks.report import row
from tests.languages.wisp.compilers import QUOTING_FAULTS, with_fault
from tests.languages.wisp.reach import printed_rows

FIRST_SEED = 1_000_000


def programs(count):
    return (LANGUAGE.generate(seed, WispOptions()) for seed in range(FIRST_SEED, FIRST_SEED + count))


def acceptance(folder, count):
    accepted, printed = 0, set()
    for program in programs(count):
        (folder / "prog.wisp").write_text(program.text)
        command = ["wisp", "build", "prog.wisp", "-o", "prog.sh"]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0:
            accepted += 1
            printed |= printed_rows(program)
    row(f"programs that wisp accepts, of {count:,}", f"{accepted / count:.2%}", "99% or more")
    row(f"rows of the catalogue that reach stdout, of {len(CATALOGUE)}", len(printed), "all")


def planted(workspace):
    for name, edit in QUOTING_FAULTS.items():
        checker = Checker(Panel(LANGUAGE, [with_fault(shell, edit) for shell in installed(COMMON_SHELLS)], workspace))
        hits = (count for count, program in enumerate(programs(200), 1) if checker.check(count, program).signature)
        row(f"seeds until the fault is found: {name}", next(hits, "not found"), "200 or fewer")


def main(full):
    if not shutil.which("wisp"):
        row("skipped", "no wisp on PATH")
        return
    with tempfile.TemporaryDirectory() as name, Workspace() as workspace:
        acceptance(Path(name), 5000 if full else 1500)
        planted(workspace)
