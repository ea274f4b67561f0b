"""A campaign of properties, beside test.check alone in one warm JVM for each core."""

import shlex
import subprocess
import time
from contextlib import closing
from pathlib import Path

from generator.core.home import cores
from generator.core.seeds import Seeds
from generator.drive.campaign import Campaign
from generator.drive.pool import Pool
from generator.drive.source import Generated
from generator.languages.clojure.runners import jvm
from generator.languages.clojure_properties.language import LANGUAGE
from generator.languages.clojure_properties.runners import TEST_CHECK
from generator.languages.clojure_properties.source import HERE
from generator.run.limits import Limits
from generator.run.workspace import Workspace
from tests.benchmarks.report import row

CORES = cores()
WORKLOADS = {"laws": HERE / "laws.clj", "reverse": HERE / "examples/reverse.clj"}


def alone(file, warm_up, seconds):
    """The number of properties, and seeds a second."""
    java = shlex.split(jvm.clojure_command(class_path=jvm.jars(f"org.clojure:test.check:{TEST_CHECK}")[:1]))
    script = Path(__file__).with_name("quick_check.clj")
    commands = [[*java, *map(str, (script, file, core * 10**9, warm_up, seconds))] for core in range(CORES)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    answers = [process.communicate()[0].split() for process in processes]
    return int(answers[0][0]), sum(float(rate) for _, rate in answers)


def campaign(shipped, warm_up, seconds):
    """Seeds a second, from `warm_up` seconds after the first case on. Cold samples of passing seeds count."""
    options, runners = LANGUAGE.options(shipped=shipped), (LANGUAGE.runner(jvm.DEFAULT_RELEASE),)
    with Workspace() as workspace:
        prepared, _ = Campaign(LANGUAGE, options, runners, Limits()).prepared(workspace)
    first = start = None
    seeds = 0
    with closing(Pool(Generated(Seeds.onward(0)), CORES).events(prepared)) as batches:
        for batch in batches:
            assert not any(case.signature or case.aside for case in batch.cases), batch.cases[-1]
            now = time.monotonic()
            first = first or now
            if start:
                seeds += len(batch.cases)
            elif now - first > warm_up:
                start = now
            if start and now - start > seconds:
                return seeds / (now - start)
    raise AssertionError("the seeds ran out")


def main(full: bool) -> None:
    warm_up, seconds = (30, 20) if full else (8, 5)
    for shipped, file in WORKLOADS.items():
        properties, baseline = alone(file, warm_up, seconds)
        ours = campaign(shipped, warm_up, seconds)
        row(f"{shipped} ({properties} x 100 tests): test.check alone on {CORES} cores, seeds a second", baseline)
        row(f"{shipped}: a campaign, seeds a second", ours)
        row(f"{shipped}: share of test.check alone", f"{ours / baseline:.0%}", "80% or more")
