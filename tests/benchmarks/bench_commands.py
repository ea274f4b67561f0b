"""Each command of each language, on a small input and on one ten times the size, in empty Python starts.

Times are on the wall clock, so they hold the runners' own. `--full` runs five times as many seeds and candidates.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from generator.languages import registry
from tests.benchmarks.report import row
from tests.benchmarks.sizes import TENFOLD
from tests.smithweb.processes import using_database

BIN = Path(sys.executable).parent
# As installed: an installation has its bytecode compiled.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ONE_RUNNER = {"clojure": "--runner=1.12.5", "shell": "--runner=dash", "sysy": "--runner='g++ -O0'"}
"""Where the default preset has several."""
CASES = 5_000


class Refused(Exception):
    """As for a language whose compiler is not installed."""


def seconds(command, repeats=1, **variables):
    program, *words = shlex.split(command)
    times = []
    for _ in range(repeats):
        began = time.monotonic()
        done = subprocess.run([BIN / program, *words], capture_output=True, text=True, env=ENVIRONMENT | variables)
        times.append(time.monotonic() - began)
        assert "Traceback" not in done.stderr, done.stderr
        if done.returncode == 2:
            raise Refused(done.stderr.strip().splitlines()[-1])
    return statistics.median(times)


def main(full):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        seconds("smith --seed 1")
        empty = seconds("python -c ''", 15)
        row("the baseline, an empty Python start, in ms", 1000 * empty)

        def show(label, *commands, repeats=1, target=""):
            try:
                row(label, ", ".join(f"{seconds(each, repeats) / empty:.1f}" for each in commands), target)
            except Refused as refusal:
                row(label, f"not run. {refusal}")

        for command in ("clojure-smith --seed 1", "sysy-smith --seed 1", "smith --help", "smithweb --help"):
            show(command, command, repeats=3)
        show("smith runners", "smith runners")
        for name in registry.names():
            print(f"  {name}")
            _language(registry.get(name), show, 10 if full else 2)
        _database(empty)


def _language(language, show, count):
    smith, extension = f"--lang={language.name}", language.extensions[0]
    usual, large = (f"{language.name}-{size}{extension}" for size in ("usual", "large"))
    show("  smith --seed 1", f"smith {smith} --seed=1 -o {usual}", repeats=7, target="10")
    files = [usual]
    if options := TENFOLD.get(language.name):
        flags = " ".join(f"--{name.replace('_', '-')}={value}" for name, value in options.items())
        seconds(command := f"smith {smith} --seed=1 -o {large} {flags}")
        show(f"  the same, {Path(large).stat().st_size / Path(usual).stat().st_size:.0f} times the size", command)
        files.append(large)
    counts = (count, 10 * count)
    label = f"{count} and {10 * count}"
    show(f"  --out-dir, {label} seeds", *(f"smith {smith} --seeds=1-{n} --out-dir={language.name}-{n}" for n in counts))
    drive = f"smith drive {smith} {ONE_RUNNER.get(language.name, '')}"
    show(f"  drive, {label} seeds", *(f"{drive} --seeds=1-{n}" for n in counts))
    show(f"  drive --corpus, {label} files", *(f"{drive} --corpus={language.name}-{n}" for n in counts))
    reduce = f"smith reduce {smith} --tries={5 * count} -o reduced{extension}"
    show(
        f"  reduce --test, {5 * count} tries, at each size above",
        *(f"{reduce} {file} --test 'test $(wc -c <{{}}) -gt {Path(file).stat().st_size // 2}'" for file in files),
    )


def _database(empty):
    times = {}
    for cases in (CASES, 10 * CASES):
        home = Path(f"home-{cases}").absolute()
        home.mkdir()
        _fill(url := f"sqlite:///{home}/db", cases)
        for verb, words in (("backup", f"{home}/b"), ("restore", f"--replace {home}/b"), ("move", f"{url}-new")):
            spent = seconds(f"smithweb {verb} {words}", DATABASE_URL=url, SMITH_HOME=str(home))
            times.setdefault(verb, []).append(spent)
        for verb, words in (("serve", "--port=0"), ("worker", "")):
            spent = _until_ready(f"smithweb {verb} --workers=1 {words}", DATABASE_URL=url, SMITH_HOME=str(home))
            times.setdefault(f"{verb} until ready", []).append(spent)
    for verb, spent in times.items():
        row(f"smithweb {verb}, {CASES:,} and {10 * CASES:,} cases", ", ".join(f"{each / empty:.1f}" for each in spent))


def _fill(url, cases):
    with using_database(url):
        from generator.drive.case import Case
        from smithweb.campaigns import store
        from smithweb.campaigns.models import Campaign

        store.add_cases(Campaign.objects.create(language="shell", state="finished"), list(map(Case, range(cases))))


def _until_ready(command, **variables):
    program, *words = shlex.split(command)
    began = time.monotonic()
    with subprocess.Popen([BIN / program, *words], stdout=subprocess.PIPE, env=ENVIRONMENT | variables) as process:
        assert process.stdout.readline(), f"{command} did not start"
        spent = time.monotonic() - began
        process.terminate()
    return spent
