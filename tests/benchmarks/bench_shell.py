"""`drive --lang shell` beside a bare loop over the same shells, and how many divergences it finds."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from generator.languages.shell import shells
from generator.languages.shell.language import LANGUAGE
from generator.languages.shell.options import ShellOptions
from tests.benchmarks.report import row
from tests.benchmarks.timing import Spent

SMITH = Path(sys.executable).with_name("smith")
FIRST_SEED = 1_000_000
ROUNDS = 2


def drive(folder, *flags):
    command = [SMITH, "drive", "--lang=shell", "--json=report.json", *flags]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return json.loads((folder / "report.json").read_text())


def bare_loop(folder, seeds):
    """One sh starts each shell on each script, which is ready-made. It compares nothing."""
    commands = (shells.LAUNCHERS[name].command(posix=True) for name in shells.installed(shells.LAUNCHERS))
    body = "".join(f'{command} "$file"; ' for command in commands)
    loop = f"for file in {' '.join(f'{seed}.sh' for seed in seeds)}; do {body}done"
    environment = {**os.environ, "LC_ALL": "C"}
    subprocess.run(["sh", "-c", loop], cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)


def speed(folder, count):
    bare, driven = Spent(), Spent()
    for first in range(FIRST_SEED, FIRST_SEED + ROUNDS * count, count):  # In turns, so that both meet the same load.
        seeds = range(first, first + count)
        for seed in seeds:
            (folder / f"{seed}.sh").write_text(LANGUAGE.generate(seed, ShellOptions()).text)
        with bare.timing():
            bare_loop(folder, seeds)
        with driven.timing():
            report = drive(folder, f"--seeds={seeds[0]}-{seeds[-1]}", "--jobs=1")
        assert report["seeds"] == count
    row("bare loop, scripts a second", ROUNDS * count / bare.clock)
    row("drive --jobs 1, start included, scripts a second", ROUNDS * count / driven.clock)
    row("drive as a share of the bare loop", f"{bare.clock / driven.clock:.0%}", "70% or more")
    row("the same by CPU time", f"{bare.cpu / driven.cpu:.0%}")


def discovery(folder, seconds):
    report = drive(folder, f"--time={seconds}", "--no-known", "--reduce")
    names = {known.name for known in LANGUAGE.known()}
    short = set()
    for finding in report["findings"]:
        lines = (folder / finding["reproducer"]).read_text().splitlines()
        if sum(not line.startswith("#") for line in lines) <= 3:
            short.update(names & {finding.get("operation")})
    row(f"findings in {seconds} s with --no-known --reduce", len(report["findings"]))
    row("root causes among them with a reproducer of at most three lines", len(short), "12 or more in 300 s")


def quiet(folder, count):
    report = drive(folder, f"--seeds={3 * FIRST_SEED}-{3 * FIRST_SEED + count - 1}")
    row(f"unexplained findings in {count:,} seeds", len(report["findings"]), "0")
    for finding in report["findings"]:
        row(f"  {finding['title']}", ",".join(map(str, finding["seeds"])))


def main(full):
    names = shells.installed(shells.LAUNCHERS)
    row("shells", " ".join(names))
    if len(names) < 2:
        return
    with tempfile.TemporaryDirectory() as name:
        speed(Path(name), 500 if full else 250)
        if full:
            discovery(Path(name), 300)
            quiet(Path(name), 20_000)
