"""`smith drive` as a user calls it, on real shells with faults around them, which keeps it quick."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from generator.cli.flags import filled
from generator.core.errors import SmithError
from generator.languages.clojure_properties.options import PropertyOptions
from smithweb.runners.control import typed

SMITH = str(Path(sys.executable).with_name("smith"))
GOOD = "dash {}"


def on_seed(seed, fault):
    return f"if grep -q -e '--seed={seed} ' {{}}; then {fault}; fi; dash {{}}"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words(*runners):
    return [
        SMITH,
        "drive",
        "--lang",
        "shell",
        "--jobs",
        "1",
        *(word for each in runners for word in ("--runner", each)),
    ]


def drive(runners, *more):
    return subprocess.run([*words(*runners), *more], capture_output=True, text=True, timeout=120)


def test_runners_that_agree_give_exit_0_ten_seeds_and_no_folder():
    done = drive([GOOD, "dash"], "--json", "out/report.json")
    report = json.loads(Path("out/report.json").read_text())
    assert (done.returncode, report["seeds"], report["ok"], report["findings"]) == (0, 10, 10, [])
    assert "10 OK" in done.stdout and not Path("failures").exists()


def test_a_mismatch_is_saved_shown_reported_and_cleared_once_it_is_fixed():
    runners = [GOOD, on_seed(-2, r"printf '\033[2J<&\377'")]
    done = drive(runners, "--seeds", "-3-0", "--show-outputs", "--json", "r.json", "--junit", "r.xml")
    folder = Path("failures/seed--2")
    assert done.returncode == 1
    assert r"\x1b[2J<&\xff" in done.stdout and "\033" not in done.stdout
    assert (folder / "runner-1.stdout").read_bytes() == b"\033[2J<&\377" + (folder / "runner-0.stdout").read_bytes()
    assert [each["command"] for each in json.loads((folder / "case.json").read_text())["runners"]] == runners
    (finding,) = json.loads(Path("r.json").read_text())["findings"]
    assert (finding["seeds"], finding["reproducer"]) == ([-2], str(folder / "prog.sh"))
    assert ElementTree.parse("r.xml").find("testsuite").get("failures") == "1"

    (folder / "my-notes.txt").write_text("mine")
    assert drive([GOOD], "--seeds", "-2").returncode == 0
    assert [file.name for file in folder.iterdir()] == ["my-notes.txt"]


@pytest.mark.parametrize("fault", ["sleep 60", "yes", "kill -9 $$", "sleep 60 & echo forked"])
def test_a_misbehaving_runner_costs_one_seed(fault):
    done = drive([GOOD, on_seed(1, fault)], "--seeds", "0-3", "--timeout", "1.5", "--json", "r.json")
    assert (done.returncode, json.loads(Path("r.json").read_text())["ok"]) == (1, 3)


def test_a_seed_that_fails_on_every_runner_gives_exit_3():
    """In Clojure, where no answer is known: a shell that gives none is wrong by itself."""
    command = [SMITH, "drive", "--seeds", "0-1", "--runner", "false", "--runner", "exit 9;"]
    assert subprocess.run(command, capture_output=True).returncode == 3


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--runner", "no-such-shell {}"], "no-such-shell"),
        (["--seeds", "9-1"], "backwards"),
        (["--jobs", "257"], "--jobs"),
        (["--timeout", "nan"], "positive number"),
        (["--", "--seed", "1"], "--seed"),
        (["--corpus", "nowhere"], "does not exist"),
        (["--preset", "nope"], "no preset"),
        (["--runner-name", "4", "x"], "from 0 to 0"),
        (["--json", "/dev/null/r.json"], "cannot be written"),
    ],
)
def test_bad_usage_gives_exit_2_and_its_cause_before_any_seed_runs(more, cause):
    done = drive([GOOD], *more)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_ctrl_c_keeps_what_was_found_and_leaves_no_process():
    command = [*words(GOOD, on_seed(0, "echo wrong"), on_seed(3, "sleep 600")), "--json", "r.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as running:
        assert "seed 0: MISMATCH" in running.stdout.readline()
        family = psutil.Process(running.pid).children(recursive=True)
        os.killpg(running.pid, signal.SIGINT)
        assert "Stopped early" in running.stdout.read()
    report = json.loads(Path("r.json").read_text())
    assert (running.returncode, report["mismatch"], report["finished"]) == (130, 1, False)
    assert Path("failures/seed-0/prog.sh").exists()
    assert [each for each in psutil.wait_procs(family, timeout=5)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(words(GOOD), stdout=terminal, stderr=terminal, env=environment):
        shown = b""
        while b"checked in" not in shown:
            shown += os.read(screen, 2**16)
    os.close(screen)
    os.close(terminal)
    assert "━" in shown.decode(errors="replace")


def test_runners_get_the_names_that_the_dashboard_gives_them():
    long = [f"cd / && A={digit * 30} /bin/dash {{}}" for digit in "123"]
    said = drive(["dash  -e {}", *long[:2]], "--seeds", "0", "--baseline", long[2]).stderr
    assert re.findall(r"^Runner (.*?):", said, re.MULTILINE) == ["dash", "dash -e", "dash #2", "dash #3"]
    assert [typed(command).name for command in ("dash  -e {}", long[0])] == ["dash -e", "dash"]


@pytest.mark.parametrize(
    ("flag", "preset"),
    [("--compiler", "riscv"), ("--steps", "riscv"), ("--properties", "example"), ("--grammar", "my-grammar")],
)
def test_a_flag_that_a_preset_needs_chooses_its_language(flag, preset):
    assert preset in subprocess.run([SMITH, "drive", f"{flag}=x", "--help"], capture_output=True, text=True).stdout


def test_output_that_the_terminal_cannot_encode_is_escaped(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = drive([GOOD, on_seed(0, "echo é")], "--seeds", "0", "--show-outputs")
    assert (done.returncode, "\\xe9" in done.stdout) == (1, True)


def test_an_empty_file_of_properties_is_refused(tmp_path):
    (tmp_path / "empty.clj").write_text(" \n")
    with pytest.raises(SmithError, match=r"empty\.clj, given as --properties, is empty"):
        filled(PropertyOptions, {"properties": str(tmp_path / "empty.clj")})
