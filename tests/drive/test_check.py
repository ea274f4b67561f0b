"""Each way to report a false bug or to miss a true one."""

import pytest

from generator.core.errors import BuildChanged
from generator.core.options import Options
from generator.core.program import Program
from generator.core.runner import Runner, Step
from generator.core.seeds import Seeds
from generator.drive.check import Checker
from generator.drive.source import Generated
from generator.judge.signature import Kind, Verdict
from generator.run.limits import Limits
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.toy import TOY, sh


@pytest.fixture
def checker():
    with Workspace() as workspace:
        yield lambda *runners, timeout=30, **how: Checker(Panel(TOY, runners, workspace, Limits(timeout)), **how)


def cases(checker, seeds):
    return [case for batch in checker.batches(Generated(Seeds.parse(seeds)), Options()) for case in batch.cases]


@pytest.mark.parametrize(
    ("text", "verdict", "title"),
    [
        ("echo $WHO", Verdict.MISMATCH, "outputs differ: a against b"),
        ("[ $WHO = a ]", Verdict.ERROR, "exit 1 on b"),
        ("exit 4", Verdict.ERROR, "exit 4 on a, b"),
        ("yes", Verdict.ERROR, "too much output on a, b"),
        ("echo $$", Verdict.UNSTABLE, "two runs differ on a, b"),
    ],
)
def test_a_failure_says_how_the_runners_split(checker, text, verdict, title):
    case = checker(sh("b"), sh("a")).check(0, Program(text))
    assert (case.verdict, case.signature.title) == (verdict, title)


def test_stderr_is_not_compared(checker):
    assert checker(sh("a"), sh("b")).check(0, Program("echo $WHO >&2")).verdict is Verdict.OK


def test_only_the_first_case_of_a_signature_is_confirmed(checker):
    found = cases(checker(sh("a", host=True), sh("b", "echo wrong", host=True)), "1-3")
    assert [(case.verdict, case.confirmed) for case in found] == [(Verdict.MISMATCH, n == 0) for n in range(3)]


def test_a_failure_that_a_host_invents_is_unstable_and_has_the_hosts_history(checker):
    found = cases(checker(sh("a"), sh("b", '[ "${WARM:-0}" = 3 ] && echo stale', host=True)), "10-13")
    assert [case.verdict for case in found] == [Verdict.OK, Verdict.OK, Verdict.UNSTABLE, Verdict.OK]
    assert (found[2].history, found[2].confirmed) == ((10, 11), False)


def test_a_failure_that_a_host_hides_is_found_by_the_cold_sample(checker, monkeypatch):
    monkeypatch.setattr("generator.drive.check.COLD_SHARE", 1000)
    found = cases(checker(sh("a"), sh("b", '[ "$WARM" ] || echo cold', host=True)), "1-5")
    assert any(case.verdict is Verdict.MISMATCH and case.confirmed for case in found)


def test_a_stall_is_no_timeout(checker, tmp_path):
    stall_once = f'[ "$SEED" ] && mkdir {tmp_path}/stalled && sleep 60'
    (case,) = cases(checker(sh("a"), sh("b", stall_once), timeout=1), "1")
    assert case.verdict is Verdict.OK and (tmp_path / "stalled").exists()


def test_a_hang_is_a_timeout_beside_a_control_that_passes(checker):
    (case,) = cases(checker(sh("a"), sh("b", "sleep 60"), timeout=0.5), "1")
    assert case.signature.title == "timeout on b"


def test_a_timeout_does_not_count_while_the_control_hangs_too(checker, tmp_path):
    stalling = checker(Runner.of(f"[ -e {tmp_path}/stalled ] && sleep 60; sh {{}}"), timeout=0.1)
    (tmp_path / "stalled").touch()
    (case,) = cases(stalling, "1")
    assert case.signature is None and "trivial program" in case.aside


def test_running_out_of_disk_is_retried_and_never_a_finding(checker, tmp_path):
    full = "echo No space left on device >&2 && exit 1"
    (once,) = cases(checker(sh("a"), sh("b", f"mkdir {tmp_path}/once && {full}")), "1")
    (always,) = cases(checker(sh("a"), sh("b", full)), "1")
    assert once.verdict is Verdict.OK
    assert (always.verdict, always.signature, always.aside) == (Verdict.ERROR, None, "b ran out of memory or disk")


def test_a_compiler_that_writes_other_bytes_the_second_time_is_unstable(checker):
    steps = (Step('{ cat {}; echo "# $$"; } >{dir}/out', "compile", "out", twice=True), Step("sh {dir}/out"))
    (case,) = cases(checker(Runner("c", steps)), "1")
    assert case.signature.kind is Kind.UNSTABLE


def test_a_known_divergence_that_strikes_only_in_the_cold_sample_is_not_unstable(checker, monkeypatch):
    monkeypatch.setattr("generator.drive.check.COLD_SHARE", 10**6)
    case = checker(sh("a"), sh("b", host=True)).check(
        0, Program('[ "$WARM" ] || echo ${WHO#a} | grep b || : # known\n')
    )
    assert (case.excused, case.signature) == (True, None)


def test_a_known_divergence_is_labelled_and_hides_no_other(checker):
    known, other = "echo $WHO # known\n", "echo again $WHO\n"
    alone = checker(sh("a"), sh("b")).check(0, Program(known))
    both = checker(sh("a"), sh("b")).check(0, Program(known + other))
    unexcused = checker(sh("a"), sh("b"), known=False).check(0, Program(known))
    assert alone.excused and alone.known == ("marked",)
    assert (both.excused, both.known, both.program.text) == (False, ("marked",), other)
    assert unexcused.signature and not unexcused.known


def test_results_from_a_runner_rebuilt_in_flight_are_dropped(checker, tmp_path):
    tool = tmp_path / "tool.sh"
    tool.write_text('. "$1"\n')
    rebuilding = Runner("a", (Step(f"sh {tool} {{}}"),), variables=(("FAULT", f"echo '#' >>{tool}"),))
    batches = checker(rebuilding).batches(Generated(Seeds.parse("1")), Options())
    with pytest.raises(BuildChanged):
        next(batches)
