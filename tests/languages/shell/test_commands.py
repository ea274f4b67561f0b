"""`smith` as a person runs it on shell scripts."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from generator.core.program import Program
from generator.languages.shell.language import LANGUAGE
from generator.languages.shell.options import ShellOptions
from tests.toolchains import need

SMITH = Path(sys.executable).with_name("smith")
BROUGHT = """#!/bin/sh
# Cleans up after a build.
folder=build
report() {{
    local separator=:
    IFS=$separator
    set -- $1
    echo "$#"
}}
mkdir -p "$TMPDIR/$folder"
rm -f {victim}/"$folder"/*
for list in a:b: c; do
    report "$list"
done
"""


def smith(folder, *words, **environment):
    command = [SMITH, *map(str, words)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env={**os.environ, **environment})


def test_only_a_script_that_its_header_makes_again_runs_unconfined():
    text = LANGUAGE.generate(1, ShellOptions()).text
    assert not LANGUAGE.load("a.sh", text.replace("\n", "\r\n"), lambda suffix: None).confined
    assert LANGUAGE.load("a.sh", text + "echo a\n", lambda suffix: None).confined


def test_reproducers_are_short_and_replay_from_a_folder(tmp_path):
    need("dash", "busybox", "bwrap")
    runners = ["--lang=shell", "--runner=dash", "--runner=ash", "--jobs=1"]
    assert smith(tmp_path, "drive", *runners, "--seeds=0-19").returncode == 0
    found = smith(tmp_path, "drive", *runners, "--seeds=0-19", "--no-known", "--reduce", "--json=report.json")
    assert found.returncode == 1
    findings = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert findings
    for finding in findings:
        lines = (tmp_path / finding["reproducer"]).read_text().splitlines()
        assert len([line for line in lines if not line.startswith("#")]) <= 3
    replay = ["drive", *runners, "--corpus", findings[0]["reproducer"], "--fail-dir=again"]
    assert smith(tmp_path, *replay, "--no-known").returncode == 1
    assert smith(tmp_path, *replay).returncode == 0


@pytest.fixture
def victim(tmp_path):
    """A file that the script deletes once `folder=build` is cut from it."""
    (tmp_path / "victim").mkdir()
    (tmp_path / "clean.sh").write_bytes(BROUGHT.format(victim=tmp_path / "victim").replace("\n", "\r\n").encode())
    (tmp_path / "victim" / "precious").touch()
    return tmp_path / "victim" / "precious"


@pytest.mark.parametrize(
    "oracle",
    [["--runner=dash", "--runner=zsh"], ["--test", '[ "$(dash {})" != "$(zsh --emulate sh {})" ]']],
    ids=["runners", "test"],
)
def test_a_brought_script_is_reduced_in_confinement(tmp_path, victim, oracle):
    need("dash", "zsh", "bwrap")
    done = smith(tmp_path, "reduce", "clean.sh", "-o", "small.sh", "--jobs=1", *oracle)
    assert done.returncode == 0, done.stderr
    assert len((tmp_path / "small.sh").read_text()) < 90
    assert victim.exists()


def test_without_a_way_to_confine_it_a_brought_script_is_refused(tmp_path, victim):
    need("dash", "bash")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "bwrap").symlink_to("/bin/false")
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    done = smith(tmp_path, "reduce", "clean.sh", "--runner=dash", "--runner=bash", PATH=path)
    assert done.returncode == 2
    assert "--unconfined" in done.stderr


def test_runners_that_all_fail_alike_are_not_ok(tmp_path):
    assert smith(tmp_path, "drive", "--lang=shell", "--seeds=1", "--runner=false", "--runner=false").returncode == 1


@pytest.mark.parametrize("text", ["printf a; exit 3", "cat; echo $# >&2; echo b", "kill -TERM $$", "if"])
def test_a_host_gives_what_a_cold_run_gives(panel, text):
    shells, program = panel("dash", "zsh"), Program(text + "\n")
    for warm, cold in zip(shells.run(program), shells.run(program, cold=True), strict=True):
        assert warm.warm and not cold.warm
        assert (warm.last.stdout, warm.last.status) == (cold.last.stdout, cold.last.status)


def test_each_shell_says_what_it_is(panel):
    shells = panel()
    assert [build.version.split()[0] for build in shells.builds] == list(shells.names)
    assert [tool.version for tool in LANGUAGE.tools()] == [build.version for build in shells.builds]
