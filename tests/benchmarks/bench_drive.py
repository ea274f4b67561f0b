"""The headline: `smith drive` beside a JVM started per run, and beside bare loops that only feed warm JVMs.

All run the same default programs on the same two runners and all cores, and each pays for starting its JVMs.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from generator.languages import registry
from generator.languages.clojure.runners.launchers import HERE
from tests.benchmarks.report import fresh_seeds, row

CLOJURE = registry.get("clojure")
JOBS = os.cpu_count()
COLD_SEEDS = 12 * JOBS
LOAD_EACH = Path(__file__).with_name("load_each.clj")


def main(full):
    runners = CLOJURE.presets()[0].runners(CLOJURE.setup())
    hosts = [CLOJURE.host(runner).command for runner in runners]
    plain = [host.replace(shlex.quote(str(HERE / "host.clj")), shlex.quote(str(LOAD_EACH))) for host in hosts]
    count = 20_000 if full else 4_000
    for command, defaults in [("smith", {}), ("clojure-smith", CLOJURE.stand_in)][: 2 if full else 1]:
        with tempfile.TemporaryDirectory() as folder:
            files = write_programs(Path(folder), seeds := fresh_seeds(count), CLOJURE.options.of(defaults))
            size = statistics.mean(file.stat().st_size for file in files)
            row(f"`{command}`: {count:,} programs on {JOBS} cores; mean bytes", round(size))
            cold = started_per_run(runners, files[:COLD_SEEDS])
            bare, hosted = bare_loop(plain, files), bare_loop(hosts, files)
            driven, cpu, memory = drive(command, f"{seeds[0]}-{seeds[-1]}", folder)
        row("seeds per second with a JVM started per run", cold)
        row("in a bare warm loop of `load-file`", bare)
        row("in a bare loop on our own hosts", hosted)
        row("by `drive`", driven)
        row("`drive` against a JVM per run", f"{driven / cold:.0f}x", "100x")
        row("`drive` against the loop of `load-file`", f"{driven / bare:.0%}", "80%")
        row("`drive` against the loop on our own hosts", f"{driven / hosted:.0%}")
        row("CPU time per seed in Python, in ms", 1000 * cpu["python"] / count)
        row("and in the JVMs", 1000 * cpu["java"] / count)
        for part, (python, java) in memory.items():
            row(f"MiB in Python and in the JVMs, {part} of the way", f"{python:,.0f}, {java:,.0f}", "flat")


def write_programs(folder, seeds, options):
    files = [folder / f"seed-{seed}.clj" for seed in seeds]
    for seed, file in zip(seeds, files, strict=True):
        file.write_text(CLOJURE.generate(seed, options).text)
    return files


def started_per_run(runners, files):
    def check(file):
        for runner in runners:
            subprocess.run(runner.command.replace("{}", str(file)), shell=True, capture_output=True)

    began = time.monotonic()
    with ThreadPoolExecutor(JOBS) as threads:
        list(threads.map(check, files))
    return len(files) / (time.monotonic() - began)


def bare_loop(commands, files):
    """With nothing generated, limited, compared or confirmed."""
    waiting = iter(files)

    def feed(_):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        hosts = [subprocess.Popen(command, shell=True, **pipes) for command in commands]
        for file in waiting:
            for host in hosts:
                host.stdin.write(f"END-OF-RUN {file}\n".encode())
                host.stdin.flush()
                next(line for line in host.stdout if b"END-OF-RUN" in line)
        for host in hosts:
            host.communicate()

    began = time.monotonic()
    with ThreadPoolExecutor(JOBS) as threads:
        list(threads.map(feed, range(JOBS)))
    return len(files) / (time.monotonic() - began)


def drive(command, seeds, folder):
    words = [Path(sys.executable).with_name(command), "drive", "--seeds", seeds, "--json", "report.json"]
    began, cpu, samples = time.monotonic(), {"python": {}, "java": {}}, []
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
        while True:
            with suppress(subprocess.TimeoutExpired):
                running.wait(0.5)
                break
            with suppress(psutil.Error):
                samples.append(sample(psutil.Process(running.pid), cpu))
    seconds, report = time.monotonic() - began, json.loads(Path(folder, "report.json").read_text())
    assert report["finished"]
    tenth = len(samples) // 10
    # The least of a few samples, since a JVM of the cold sample comes and goes.
    memory = {"a tenth": min(samples[tenth : tenth + 4], key=sum), "all": min(samples[-5:-1], key=sum)}
    return report["seeds"] / seconds, {kind: sum(each.values()) for kind, each in cpu.items()}, memory


def sample(parent, cpu):
    """The MiB of Python and of the JVMs. It notes in `cpu` how much time each process has had."""
    megabytes = {"python": 0, "java": 0}
    for process in (parent, *parent.children(recursive=True)):
        kind = "java" if process.name() == "java" else "python"
        megabytes[kind] += process.memory_info().rss / 2**20
        cpu[kind][process.pid] = sum(process.cpu_times()[:2])
    return tuple(megabytes.values())
