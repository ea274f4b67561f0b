"""Compiling and then running, with stand-ins for the compiler."""

import pytest

from generator.core.errors import SmithError
from generator.judge.signature import Verdict
from generator.languages.shell.payloads import COMMANDS
from generator.languages.wisp.language import LANGUAGE
from generator.languages.wisp.options import WispSetup
from tests.languages.wisp.compilers import stand_in


@pytest.fixture
def case_of(checker, tmp_path):
    def check(emits):
        runners = LANGUAGE.presets()[0].runners(WispSetup(compiler=stand_in(tmp_path, emits)))
        return checker(*runners).check(0, LANGUAGE.control)

    return check


def test_a_right_script_passes(case_of):
    assert case_of("echo echo ok").verdict is Verdict.OK


def test_other_bytes_from_a_second_compilation_are_unstable(case_of):
    case = case_of('echo "echo ok # $$"')
    assert case.verdict is Verdict.UNSTABLE
    assert "compile: other bytes the second time" in case.signature.title


def test_shells_that_print_other_bytes_are_a_mismatch_that_keeps_the_emitted_script(case_of):
    case = case_of("echo 'echo ok${ZSH_VERSION+!}'")
    assert case.signature.title == "outputs differ: ash, bash, dash against zsh"
    assert {outcome.steps[0].artifact.text for outcome in case.outcomes} == {"echo ok${ZSH_VERSION+!}\n"}


def test_another_exit_status_alone_is_a_mismatch(case_of):
    assert case_of("echo 'echo ok; exit ${BASH_VERSION+3}'").verdict is Verdict.MISMATCH


def test_a_fault_that_every_shell_shares_is_found_by_the_known_answer(case_of):
    assert case_of("echo echo no").signature.title == "wrong output on ash, bash, dash, zsh"


def test_a_payload_that_runs_is_named(case_of):
    assert case_of(f"echo 'echo {COMMANDS[0]}'").signature.title.startswith("a payload ran")


def test_a_rejected_program_is_an_error_of_the_compile_step(case_of):
    case = case_of("exit 1")
    assert (case.verdict, case.signature.title) == (Verdict.ERROR, "compile: exit 1 on ash, bash, dash, zsh")


def test_a_missing_compiler_is_named(tmp_path):
    with pytest.raises(SmithError, match="put it on PATH"):
        LANGUAGE.presets()[0].runners(WispSetup(compiler=str(tmp_path / "absent")))
