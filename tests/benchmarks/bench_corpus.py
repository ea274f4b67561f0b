"""A corpus campaign on real jars, beside a bare tree-sitter loop, both on all cores."""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import tree_sitter
import tree_sitter_clojure_orchard

from generator.core.home import cores
from tests.benchmarks.report import row
from tests.benchmarks.timing import Spent

LIBRARIES = (
    "clojure:1.12.5",
    "clojurescript:1.11.132",
    "core.async:1.6.681",
    "core.logic:1.1.0",
    "core.match:1.1.0",
    "core.rrb-vector:0.2.0",
    "spec.alpha:0.5.238",
    "test.check:1.1.3",
    "tools.analyzer:1.2.0",
    "tools.namespace:1.5.0",
    "tools.reader:1.6.0",
)
SUFFIXES = (".clj", ".cljc", ".cljs")


def parse_jar(path):
    """The bare loop: read, parse, and look for an error."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_clojure_orchard.language()))
    with zipfile.ZipFile(path) as jar:
        names = [name for name in jar.namelist() if name.endswith(SUFFIXES)]
        return sum(not parser.parse(jar.read(name)).root_node.has_error for name in names)


def lay_out(folder, files):
    """Links to the same jars under many names. Nothing is kept from one name to the next."""
    from generator.languages.clojure.runners import maven

    jars = [maven.jar(f"org.clojure:{library}") for library in LIBRARIES]
    folder.mkdir()
    for copy in range(-(-files // sum(map(parse_jar, jars)))):
        for jar in jars:
            (folder / f"{copy:04}-{jar.name}").symlink_to(jar)
    return folder


def bare(folder):
    with multiprocessing.get_context("spawn").Pool(cores()) as pool:
        return sum(pool.imap_unordered(parse_jar, sorted(folder.iterdir()), chunksize=4))


def campaign(folder):
    """The files that passed, and the command's peak memory in MiB."""
    summary = folder.with_suffix(".json")
    smith = str(Path(sys.executable).with_name("smith"))
    command = [smith, "drive", "--lang=clojure-syntax", f"--corpus={folder}", f"--json={summary}"]
    peak = 0
    process = psutil.Popen(command, cwd=folder.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            process.wait(0.5)
    return json.loads(summary.read_text())["ok"], peak / 2**20


def main(full: bool) -> None:
    wanted = 150_000 if full else 7_500 * cores()
    loop, ours = Spent(), Spent()
    with tempfile.TemporaryDirectory() as scratch:
        folder = lay_out(Path(scratch, "corpus"), wanted)
        with loop.timing():
            files = bare(folder)
        with ours.timing():
            passed, peak = campaign(folder)
        assert passed == files, f"{passed} of {files} files passed"
        _, small_peak = campaign(lay_out(Path(scratch, "tenth"), wanted // 10))
    row("files", f"{files:,}")
    row(f"bare tree-sitter loop on {cores()} cores, files a second", files / loop.clock)
    row("smith drive --corpus, files a second", files / ours.clock)
    row("share of the bare loop", f"{loop.clock / ours.clock:.0%}", "80% or more")
    row("the same by CPU time", f"{loop.cpu / ours.cpu:.0%}")
    row("peak memory of all its processes, MiB", peak)
    row("peak memory, over that for a tenth of the files", peak / small_peak, "flat")
