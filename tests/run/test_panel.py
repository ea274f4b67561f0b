import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from generator.core.errors import BuildChanged, SmithError
from generator.core.outcome import KEPT_BYTES, Ending
from generator.core.program import Program
from generator.core.runner import Runner, Step
from generator.run.limits import Limits
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.toolchains import need
from tests.toy import TOY, sh

both_ways = pytest.mark.parametrize("host", [False, True], ids=["cold", "warm"])


@pytest.fixture
def workspace():
    with Workspace() as workspace:
        yield workspace


def run(workspace, runner, text, limits=None, **how):
    (outcome,) = Panel(TOY, [runner], workspace, limits).run(Program(text, **how), twice=True)
    return outcome


def ends(pid):
    for _ in range(500):
        if not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
            return True
        time.sleep(0.02)
    return False


@both_ways
def test_bytes_and_status_come_back_exactly(workspace, host):
    outcome = run(workspace, sh("a", host=host), r"printf 'a\377\r\n\0b'; printf oops >&2; exit 3")
    assert (outcome.last.stdout.head, outcome.last.stderr.head, outcome.last.status) == (b"a\xff\r\n\0b", b"oops", 3)
    assert outcome.warm is host


@both_ways
@pytest.mark.parametrize(("text", "ending"), [("sleep 60", Ending.TIMEOUT), ("yes", Ending.FLOOD)])
def test_a_run_past_a_limit_is_cut_and_the_next_one_works(workspace, host, text, ending):
    limits = Limits(timeout=0.3 if ending is Ending.TIMEOUT else 60, output=2**21)
    assert run(workspace, sh("a", host=host), text, limits).last.ending is ending
    assert run(workspace, sh("a", host=host), "echo next").last.stdout.head == b"next\n"


def test_a_run_that_takes_too_much_memory_is_cut(workspace):
    text = f"{sys.executable} -c 'import time; x = b\"x\" * 2**27; time.sleep(60)'"
    assert run(workspace, sh("a"), text, Limits(memory=2**26)).last.ending is Ending.EXHAUSTED


def test_a_file_cannot_grow_past_the_limit(workspace):
    text = 'sleep 0.2; head -c 1000000 /dev/zero >"$TMPDIR/f"; wc -c <"$TMPDIR/f"'
    assert int(run(workspace, sh("a"), text, Limits(file_size=2**16)).last.stdout.head) <= 2**17


def test_a_forked_child_neither_holds_the_run_up_nor_outlives_it(workspace):
    outcome = run(workspace, sh("a"), "sleep 60 & echo $!", Limits(timeout=30))
    assert outcome.last.succeeded
    assert ends(int(outcome.last.stdout.head))


def test_a_child_that_left_its_session_is_ended_when_the_workspace_rests(workspace):
    daemon = "import subprocess as s; print(s.Popen(['sleep', '60'], start_new_session=True).pid)"
    pid = int(run(workspace, sh("a"), f'{sys.executable} -c "{daemon}"').last.stdout.head)
    workspace.rest()
    assert ends(pid)


def test_a_runner_cannot_name_a_file_outside_the_runs_folder():
    with pytest.raises(SmithError, match="not a plain file name"):
        Runner("a", (), files=(("../.profile", ""),))
    with pytest.raises(SmithError, match="not a plain file name"):
        Step("true", artifact="/etc/passwd")


def test_a_program_that_kills_its_host_is_run_cold(workspace):
    outcome = run(workspace, sh("a", host=True), '[ "$HOST" ] && kill -9 $HOST && sleep 60; echo alive')
    assert (outcome.warm, outcome.last.stdout.head) == (False, b"alive\n")


def test_a_runner_whose_host_will_not_start_runs_cold(workspace):
    assert run(workspace, replace(sh("a"), host="exit 1"), "echo hi").last.stdout.head == b"hi\n"


def test_long_outputs_keep_their_head_their_tail_and_the_first_difference(workspace):
    text = "seq 300000; echo I am $WHO; seq 300000; echo end"
    one, other = (each.last.stdout for each in Panel(TOY, [sh("a"), sh("b")], workspace).run(Program(text)))
    assert one.size == other.size > 3 * KEPT_BYTES
    assert one.identity != other.identity
    assert len(one.kept) < KEPT_BYTES + 100
    assert one.text.startswith("1\n") and "I am a" in one.text and one.text.endswith("end\n")


def test_runners_keep_the_callers_folder_and_environment_with_a_fixed_locale(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINE", "kept")
    monkeypatch.setenv("LC_ALL", "POSIX")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "a b'c"))
    (tmp_path / "a b'c").mkdir()
    with Workspace() as workspace:
        said = run(workspace, sh("a"), 'echo "$PWD $MINE ${LC_ALL#*.} $0"').last.stdout.text
    assert said == f"{tmp_path} kept UTF-8 {{dir}}/prog.sh\n"


@pytest.mark.parametrize("prefix", ["", "env -i PATH=/usr/bin:/bin"])
def test_steps_pass_on_their_artifact_and_the_last_gets_stdin(workspace, prefix):
    steps = (Step("cat {dir}/lib {} >{dir}/out", "compile", "out", twice=True), Step("sh {dir}/out"))
    runner = Runner("two", steps, prefix=prefix, files=(("lib", 'say() { echo "$1"; }\n'),))
    outcome = run(workspace, runner, 'read x; say "it\'s $x"', stdin="$(in)\n")
    assert outcome.last.stdout.text == "it's $(in)\n"
    assert outcome.steps[0].artifact.text.startswith("say()") and outcome.steps[0].second_artifact is None


def test_a_failing_step_is_named_and_stops_the_rest(workspace):
    outcome = run(workspace, Runner("two", (Step("exit 2", "compile"), Step("echo ran"))), "")
    assert (outcome.trouble, outcome.reached_end) == ("compile: exit 2", False)


def test_a_command_that_is_not_found_is_refused_before_any_run(workspace):
    with pytest.raises(SmithError, match="no-such-compiler"):
        Panel(TOY, [Runner.of("no-such-compiler -O2")], workspace)


def test_a_rebuilt_executable_is_noticed_but_a_touched_one_or_a_log_is_not(workspace, tmp_path):
    tool = tmp_path / "tool"
    tool.write_text("#!/bin/sh\necho 1\n")
    tool.chmod(0o755)
    panel = Panel(TOY, [Runner.of(f"{tool} {{}} >>{tmp_path}/log.sh")], workspace)
    panel.run(Program(""))
    tool.touch()
    panel.check_builds()
    tool.write_text("#!/bin/sh\necho 2\n")
    with pytest.raises(BuildChanged):
        panel.check_builds()


def test_a_confined_program_writes_only_in_its_own_folder(workspace, tmp_path):
    need("sandbox-exec" if sys.platform == "darwin" else "bwrap")
    text = f'echo out >{tmp_path}/escaped; echo in >"$TMPDIR/mine"; cat "$TMPDIR/mine"'
    assert run(workspace, sh("a"), text, confined=True).last.stdout.head == b"in\n"
    assert not (tmp_path / "escaped").exists()


def test_nothing_is_left_when_the_owner_is_killed_outright(tmp_path):
    script = (
        "from tests.run.test_panel import *\n"
        f"run(Workspace(), sh('a'), 'echo $$ \"$TMPDIR\" >{tmp_path}/started; kill -9 %d; sleep 60' % os.getpid())"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode == -9
    pid, folder = (tmp_path / "started").read_text().split()
    assert ends(int(pid))
    for _ in range(500):
        time.sleep(0.02 * os.path.exists(folder))  # noqa: PTH110
    assert not Path(folder).parent.exists() or not any(Path(folder).parent.iterdir())


@both_ways
@pytest.mark.parametrize("text", ["yes", "head -c 100001 /dev/zero"])
def test_a_flood_is_the_same_however_far_it_got(workspace, host, text):
    last = run(workspace, sh("a", host=host), text, Limits(output=100_000)).last
    assert (last.ending, last.status, last.stdout.size) == (Ending.FLOOD, 137, 100_000)
