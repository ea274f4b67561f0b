import re
from dataclasses import replace
from pathlib import Path

import pytest

from generator.core.program import Answer
from generator.drive.cause import key_of
from generator.drive.check import Checker
from generator.judge.signature import Verdict
from generator.judge.verdict import judge
from generator.languages import shell
from generator.languages.shell.known import divergences, explain, family
from generator.languages.shell.language import LANGUAGE
from generator.languages.shell.parser import parse
from tests.languages.shell.faults import in_sections, misreading, script

SMALLEST = "n=-9223372036854775808"
FLAKY = "broken-pipe-in-substitution"


@pytest.mark.parametrize("known", divergences(), ids=lambda known: known.name)
def test_each_reproducer_is_short_specified_and_shows_its_divergence(known, panel):
    program = script(known.reproducer)
    assert program.expected
    assert known.reproducer.count("\n") <= 3
    for outcome in panel(*map(family, known.shells)).run(program):
        answer = Answer(outcome.last.stdout.head, outcome.last.status)
        explanation = explain(parse(program.text), outcome.version, answer)
        if outcome.version in known.shells and known.name != FLAKY:
            assert explanation == (known.name,), outcome.runner


def test_the_conditions_in_the_model_and_the_data_file_name_the_same_divergences():
    source = "".join(path.read_text() for path in Path(shell.__file__).with_name("posix").glob("*.py"))
    calls = re.findall(r"(?:errs|may_derail)\(.*", source)
    assert set(re.findall(r'"(\w+(?:-\w+)+)"', "".join(calls))) == {known.name for known in divergences()}


def check(panel, program):
    return Checker(panel).check(0, program)


def test_the_smallest_integer_is_excused_on_zsh(panel):
    case = check(panel("dash", "zsh"), in_sections(f"{SMALLEST}; echo $((n + 1))"))
    assert (case.known, case.signature) == (("smallest-integer",), None)


def test_the_same_wrong_value_is_reported_on_another_shell(panel):
    case = check(panel("bash", misreading("dash", "s/5808;/580;/")), in_sections(f"{SMALLEST}; echo $((n + 1))"))
    assert case.signature
    assert not case.known


def test_the_same_wrong_value_is_reported_on_zsh_where_it_is_no_operand(panel):
    case = check(panel("dash", misreading("zsh", "s/5808;/580;/")), in_sections(f"{SMALLEST}; echo $n"))
    assert case.signature
    assert not case.known


@pytest.mark.parametrize("apart", [False, True], ids=["in its section", "in another section"])
def test_another_fault_beside_the_smallest_integer_is_still_reported(panel, apart):
    bodies = [f"{SMALLEST}; echo $((n))", "x=abab; echo ${x%%b*}"]
    program = in_sections(*bodies) if apart else in_sections("; ".join(bodies))
    case = check(panel("dash", misreading("zsh", "s/%%b/%b/")), program)
    assert case.verdict is Verdict.MISMATCH
    assert case.signature
    assert "%%b" in case.program.text
    assert case.known == (("smallest-integer",) if apart else ())


def test_sections_behind_a_known_syntax_error_are_still_checked(panel):
    program = in_sections("echo é", "x=abab; echo ${x%%b*}")
    assert check(panel("dash", "yash"), program).excused
    case = check(panel("dash", misreading("yash", "s/%%b/%b/")), program)
    assert case.signature
    assert case.known == ("non-ascii-source",)


@pytest.mark.parametrize("command", ["echo ${x%%b*}", 'echo "${x%%b*}"', "printf '<%s>' \"${x%%b*}\""])
def test_a_wrong_expansion_is_blamed_wherever_it_stands(panel, command):
    shells, program = panel("dash", misreading("bash", "s/%%b/%b/")), in_sections(f"x=abab; {command}")
    assert LANGUAGE.blame(program, shells.run(program), shells.run).operation == "${x%%}"


def test_another_shells_known_divergence_does_not_split_a_finding(panel):
    shells, keys = panel("dash", "yash", misreading("bash", "s/%%b/%b/")), set()
    for text in ("x=abab; echo ${x%%b*}", "x=abéb; echo ${x%%b*}"):
        program = in_sections(text)
        outcomes = shells.run(program)
        blame = replace(LANGUAGE.blame(program, outcomes, shells.run), likeness="x")
        keys.add(
            (key_of(LANGUAGE, signature := judge(LANGUAGE, program, outcomes), program, outcomes, blame), signature)
        )
    assert len({key for key, _ in keys}) == 1 < len(keys)


def test_without_excuses_a_known_divergence_is_a_mismatch(panel):
    case = Checker(panel("dash", "ash"), known=False).check(0, script('x=1; echo "$((0&&(x=5))) $x"\n'))
    assert case.signature.title == "outputs differ: ash against dash"
