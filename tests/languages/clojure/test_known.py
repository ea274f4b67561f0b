"""Known divergences are real, are recognised, and hide nothing else."""

from pathlib import Path

import pytest

from generator.core.program import Program
from generator.drive.check import Checker
from generator.drive.triage import Triage
from generator.judge.signature import Verdict
from generator.languages.clojure import printer
from generator.languages.clojure.catalogue import vocabulary
from generator.languages.clojure.known.catalogue import entries
from generator.languages.clojure.language import LANGUAGE
from tests.languages.clojure.jvms import panel
from tests.toolchains import need

ENTRIES = entries()["divergence"]
HELPERS = printer.render_file(map(printer.render, vocabulary.preamble({"smith-hash", "smith-twin"}, False)))
OTHER_RUNNER = {"Clojure": "1.11.1", "Basilisp": "basilisp run {}", "nbb": "nbb {}"}


def twin(name, number=1):
    entry = ENTRIES[name]
    return f'(smith-twin "{number} {entry["label"]}" [] {entry["form"]} #(do {entry["twin"]}))'


def summed(*values):
    return Program(f'{HELPERS}(println "checksum:" (smith-hash [{" ".join(values)}]))')


def judged(program, *runners):
    """Without the cold confirmation, which is the driver's own."""
    running = panel(*runners)
    return Checker(running)._judge(0, program, running.run(program))


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if "twin" in entry])
def test_twins_that_are_known_to_differ_do_and_are_recognised_without_another_run(name):
    program = summed(twin(name))
    excuse = LANGUAGE.excuse(program, panel().run(program), run=None)
    assert excuse and (excuse.known, excuse.remainder) == ((name,), None)


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if "twin" not in entry])
def test_runners_that_are_known_to_differ_do_and_are_recognised(name):
    entry = ENTRIES[name]
    other = OTHER_RUNNER[entry["runners"].split()[0]]
    if "{}" in other:
        need(other.split()[0])
    program = Program(f"(require '[clojure.set :as set])\n(prn {entry['form']})")
    healthy, faulty = panel("1.12.5", other).run(program)
    assert healthy.last.stdout.text.strip() == entry["against"]
    assert entry["gives"] in faulty.last.stdout.text + faulty.last.stderr.text
    case = judged(program, "1.12.5", other)
    assert (case.known, case.signature) == ((name,), None)


def test_a_constant_whose_hash_is_the_largest_int_is_known_too():
    case = judged(Program("(prn (case 0 -9223372032559808513N :hit :miss))"), "1.12.5")
    assert (case.known, case.signature) == (("case-of-largest-int",), None)


def test_without_excuses_one_divergence_in_two_operations_is_one_finding():
    checker = Checker(panel("1.11.1", "1.12.5"), known=False)
    cases = [
        checker.check(0, Program(f"(prn {form})")) for form in ("(drop 2147483648 [1])", "(nthnext [1] 2147483648)")
    ]
    (first,) = Triage(checker).causes(cases[0], ())
    (second,) = Triage(checker).causes(cases[1], {first.key})
    assert (second.key, second.operation, second.reproducer) == (first.key, "drop-overflows", None)


def test_a_known_twin_does_not_hide_a_new_one():
    new = '(smith-twin "2 max (inline, applied)" [1 2] (max 1 2) #(apply min [1 2]))'
    case = judged(summed(twin("max-of-zeros"), new))
    assert (case.known, case.verdict) == (("max-of-zeros",), Verdict.MISMATCH)
    assert "twins differ: 2 max" in case.outcomes[0].last.stdout.text


def test_a_known_difference_does_not_hide_a_new_one():
    case = judged(Program("(prn (nthrest [] 1) (clojure-version))"), "1.11.1", "1.12.5")
    assert case.known == ("nthrest-keeps-empty-collection",)
    assert case.signature


def test_a_function_with_a_known_divergence_is_not_excused_for_another():
    case = judged(Program("(prn (nthrest (range 13) (:minor *clojure-version*)))"), "1.11.1", "1.12.5")
    assert case.signature
    assert case.known == ()


def test_the_docs_list_every_known_divergence():
    page = (Path(__file__).parents[3] / "docs" / "bugs" / "clojure.md").read_text()
    assert [each.name for each in LANGUAGE.known() if f"| {each.name} | {each.title}" not in page] == []
