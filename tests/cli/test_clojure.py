"""`smith` and `clojure-smith` on real JVMs, from a seed to a finding and its replay."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.planted.runners import healthy, planted

LIMITS = {
    "--max-funcs": 1000,
    "--max-params": 20,
    "--max-globals": 1000,
    "--max-records": 100,
    "--max-record-fields": 64,
    "--max-block-depth": 32,
    "--max-block-size": 128,
    "--max-expr-depth": 128,
    "--max-vector-len": 1024,
    "--max-map-size": 8,
    "--max-string-len": 4096,
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, *words, **variables):
    program = Path(sys.executable).with_name(command)
    return subprocess.run([program, *words], capture_output=True, text=True, env=os.environ | variables, timeout=300)


@pytest.mark.parametrize("command", ["smith", "clojure-smith"])
def test_the_header_makes_the_same_bytes_again_under_another_hash_seed(command):
    first = run(command, "--no-loops", "--max-funcs", "2", PYTHONHASHSEED="1")
    again = first.stdout.splitlines()[0].removeprefix(";; ").partition(" #")[0].split()
    assert f"--seed={first.stderr.split()[-1]}" in again
    assert run(*again, PYTHONHASHSEED="2").stdout == first.stdout


def test_quiet_leaves_out_the_header_and_the_chatter():
    done = run("clojure-smith", "--quiet", "-o", "prog.clj")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert Path("prog.clj").read_text().startswith("(")


def test_out_dir_holds_what_each_seed_prints():
    run("smith", "--seeds", "-1-0", "--out-dir", "a/b")
    assert sorted(file.name for file in Path("a/b").iterdir()) == ["seed--1.clj", "seed-0.clj"]
    assert Path("a/b/seed--1.clj").read_text() == run("smith", "--seed", "-1").stdout


def test_every_limit_is_accepted_and_one_more_is_refused():
    assert run("clojure-smith", *(f"{flag}={limit}" for flag, limit in LIMITS.items())).returncode == 0
    for flag, limit in LIMITS.items():
        refused = run("clojure-smith", flag, str(limit + 1))
        assert (refused.returncode, flag in refused.stderr) == (2, True)


def test_drive_reduce_finds_each_planted_fault_once_and_a_baseline_tells_fixes_from_regressions():
    good, two, one = healthy().command, planted("quot-floors", "or-low-bit").command, planted("or-low-bit").command

    def drive(old, new, *more):
        runners = ["--runner", old, "--runner", new, "--runner-name", "0", "old", "--runner-name", "1", "new"]
        done = run("clojure-smith", "drive", "--jobs", "1", *runners, "--json", "r.json", *more)
        return done.returncode, json.loads(Path("r.json").read_text())

    status, report = drive(good, two, "--seeds", "0-59", "--reduce")
    found = {each["operation"]: each for each in report["findings"]}
    assert (status, len(report["findings"]), sorted(found)) == (1, 2, ["bit-or", "quot"])
    assert found["quot"]["title"] == "quot: -1 on new, 0 on old"
    assert "(quot -1 2)" in Path(found["quot"]["reproducer"]).read_text()

    def standings(old, new):
        status, report = drive(old, new, "--baseline", "old", "--seeds", "0", "--", "--no-divs", "--no-bitops")
        return status, {
            name: [row["title"].partition(":")[0] for row in rows] for name, rows in report["baseline"].items()
        }

    assert standings(two, one) == (0, {"regressed": [], "fixed": ["quot"], "both": ["bit-or"]})
    assert standings(one, two) == (1, {"regressed": ["quot"], "fixed": [], "both": ["bit-or"]})
    assert drive(good, one, "--corpus", "failures/findings")[1]["mismatch"] == 1


def test_a_program_that_throws_cold_leaves_no_report_behind():
    Path("a b").mkdir()
    Path("throws.clj").write_text("(/ 1 0)")
    words = ("--corpus", "throws.clj", "--runner", "1.12.5", "--cold")
    run("smith", "drive", *words, TMPDIR=str(Path("a b").absolute()))
    said = next(Path("failures").glob("*/runner-0.stderr")).read_text()
    assert "Divide by zero" in said and "{dir}/clojure-" in said
    assert list(Path("a b").iterdir()) == []
