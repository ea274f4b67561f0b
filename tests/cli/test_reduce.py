"""`smith reduce` as a user calls it."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from generator.cli.main import main
from tests.toolchains import need

TEXT = "".join(f"line({n}, [a, b]);\n" for n in range(30)) + "check(needle, 700);\n"
FINDS = "grep -q needle {}"


@pytest.fixture
def reduce(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    Path("in.txt").write_text(TEXT)

    def run(*words):
        return main(["reduce", "--jobs", "1", *words]), *capfd.readouterr()

    return run


def test_the_result_goes_to_the_output_and_the_input_stays(reduce):
    code, out, err = reduce("--test", FINDS, "in.txt", "-o", "small.txt")
    assert (code, out, Path("small.txt").read_text().strip()) == (0, "", "needle")
    assert Path("in.txt").read_text() == TEXT
    assert "to 1 tokens" in err
    assert "reproduced 3 of 3" in err


def test_with_no_output_the_result_is_printed_and_kept_beside_the_input(reduce):
    code, out, _ = reduce("--test", FINDS, "in.txt")
    assert (code, out.strip(), Path("in.reduced.txt").read_text()) == (0, "needle", out)


def test_the_test_keeps_the_callers_folder_and_gets_the_file_when_it_has_no_placeholder(reduce):
    Path("interesting.sh").write_text('#!/bin/sh\ncase $1 in /*/in.txt) grep -q needle "$1";; *) false;; esac\n')
    Path("interesting.sh").chmod(0o755)
    assert reduce("--test", "./interesting.sh", "in.txt")[1].strip() == "needle"


@pytest.mark.parametrize("placeholder", ["{}", '"{}"', "'{}'"])
def test_a_file_with_spaces_in_its_name_reaches_the_test_however_the_placeholder_is_quoted(reduce, placeholder):
    Path("my $own file.txt").write_text("hay\nneedle\n")
    assert reduce("--test", f"grep -q 'needle' {placeholder}", "my $own file.txt")[1] == "needle\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--test", "echo no such luck; false", "in.txt"], "no such luck"),
        (["--test", "echo always; true", "in.txt"], "even an empty file"),
        (["--test", "sleep 9; true", "--timeout", "0.1", "in.txt"], "--timeout-is-interesting"),
        (["--test", FINDS, "in.txt", "-o", "in.txt"], "overwrite the input"),
        (["--test", FINDS, "in.txt", "-o", "."], "is a folder"),
        (["--test", FINDS, "in.txt", "-o", "nowhere/small.txt"], "nowhere"),
        (["--test", FINDS, "missing.txt"], "missing.txt"),
        (["--test", FINDS, "--runner", "cat", "in.txt"], "not both"),
        (["--test", " ", "in.txt"], "--test is empty"),
        (["--runner", "cat", "--runner", "cat -u", "in.txt"], "the runners agree"),
        (["in.txt"], "--test"),
    ],
)
def test_bad_usage_is_refused_with_its_cause(reduce, words, message):
    code, _, err = reduce(*words)
    assert code == 2
    assert message in err
    assert Path("in.txt").read_text() == TEXT


def test_a_link_to_the_input_is_not_overwritten(reduce):
    Path("link.txt").symlink_to("in.txt")
    assert reduce("--test", FINDS, "in.txt", "-o", "link.txt")[0] == 2
    assert Path("in.txt").read_text() == TEXT


def test_a_timeout_can_be_what_is_interesting(reduce):
    Path("in.txt").write_text("hay\nneedle\n")
    words = ("--test", FINDS + " && sleep 60; false", "--timeout", "1", "--timeout-is-interesting", "in.txt")
    assert reduce(*words)[1] == "needle\n"


def test_tries_are_a_limit(reduce):
    code, out, err = reduce("--test", FINDS, "--tries", "2", "in.txt")
    assert code == 0
    assert "needle" in out
    assert "line(" in out
    assert "tries ran out" in err


def test_runners_keep_their_disagreement_and_another_failure_is_saved(reduce):
    Path("in.txt").write_text("crash\nneedle\nguard\n")
    faulty = "grep -q crash {} && ! grep -q guard {} && exit 9; grep needle {}; true"
    code, out, err = reduce("--runner", "true", "--runner", faulty, "in.txt")
    assert (code, out) == (0, "needle\n")
    assert "Met a different failure" in err
    assert [path.read_text() for path in Path("failures").glob("*/runner-1.status")] == ["9\n"]


def test_a_file_that_cannot_be_parsed_names_its_line_and_can_be_reduced_as_plain_text(reduce):
    Path("in.clj").write_text("(def a 1)\n(needle ]\n")
    code, _, err = reduce("--test", FINDS, "in.clj")
    assert code == 2
    assert "line 2" in err
    assert "needle" in reduce("--test", FINDS, "--plain", "in.clj")[1]


def test_a_shell_script_of_no_known_extension_is_confined(reduce, tmp_path):
    need("bwrap")
    Path("build").write_text(f"#!/bin/sh\necho needle\necho >{tmp_path}/escaped\n")
    assert "echo needle" in reduce("--test", "sh {} | grep -q needle", "build")[1]
    assert not Path("escaped").exists()


def test_ctrl_c_leaves_the_best_so_far_on_disk(reduce):
    slow = FINDS + " && { [ $(wc -l <{}) -gt 10 ] || sleep 60; }"
    words = [
        Path(sys.executable).with_name("smith"),
        "reduce",
        "--timeout=90",
        "--test",
        slow,
        "in.txt",
        "-o",
        "best.txt",
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while not Path("best.txt").exists() or Path("best.txt").read_text() == TEXT:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert "best.txt" in process.communicate(timeout=40)[1]
    assert process.returncode == 130
    assert "needle" in Path("best.txt").read_text()
