"""One file of properties on one warm host serves most of these tests."""

import re
import shlex
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest

from generator.core.errors import SmithError
from generator.core.runner import Build
from generator.core.seeds import Seeds
from generator.drive.check import Checker
from generator.drive.source import Generated
from generator.judge.signature import Verdict
from generator.judge.verdict import judge
from generator.languages.clojure.runners import jvm
from generator.languages.clojure_properties.language import LANGUAGE
from generator.languages.clojure_properties.options import EXAMPLES, LAWS, PropertyOptions, PropertySetup
from generator.languages.clojure_properties.report import Report, as_vector
from generator.languages.clojure_properties.runners import TEST_CHECK
from generator.languages.clojure_properties.source import source_of
from generator.run.panel import Panel
from generator.run.workspace import Workspace

OWN = Path(__file__).with_name("properties.clj").read_text()
SHIPPED = {name: source_of(PropertyOptions(shipped=name)) for name in (LAWS, *EXAMPLES)}
SOURCE = OWN + "".join(SHIPPED.values())
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
PRICE = '(ns shop.price) (defn discounted [x] (if (System/getProperty "dear") (inc x) x))'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my shop")
    (folder / "src/shop").mkdir(parents=True)
    (folder / "src/shop/price.clj").write_text(PRICE)
    (folder / "deps.edn").write_text("{}")
    return folder


def release(project, *flags):
    bare = LANGUAGE.runner(" ".join([jvm.DEFAULT_RELEASE, *QUICK, *flags]))
    return LANGUAGE.equip(bare, PropertySetup(class_path=str(project / "src")))


@pytest.fixture(scope="module")
def panel(project):
    with Workspace() as workspace:
        yield Panel(LANGUAGE, [release(project)], workspace)


def run(panel, only="", seed=1):
    program = LANGUAGE.generate(seed, PropertyOptions(properties=SOURCE, only=only))
    return program, panel.run(program)


@pytest.fixture(scope="module")
def everything(panel):
    program, outcomes = run(panel)
    assert outcomes[0].warm and "noise" not in outcomes[0].last.stdout.text
    return program, outcomes


@pytest.fixture(scope="module")
def checks(everything):
    return {checked.name: checked for checked in Report.of(everything[1][0]).checked}


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("sorted", "fails for [[1 0]]"),
        ("throws", "throws ArithmeticException for [0]"),
        ("dependent", "fails for [7]"),
        ("impossible", "throws ExceptionInfo outside its body"),
        ("nested", "fails for [[5] 5]"),
        ("nested-check", "fails for [0]"),
        ("has-fixtures", ""),
        ("discounts", ""),
        ("(prop/for-all [x gen/nat] (>= x 0))", ""),
        ("reversing-twice-changes-nothing", ""),
        ("a-sum-exceeds-its-first-term", "fails for [0 0]"),
        ("sorting-puts-the-least-first", ""),
        ("sorting-loses-no-number", ""),
    ],
)
def test_each_way_to_write_a_property_is_checked(checks, name, verdict):
    assert checks[name].verdict == verdict and (verdict or checks[name].tests >= 100)


@pytest.mark.parametrize(
    ("name", "advice"), [("nested-in-and", "gen/let"), ("nested-lazily", "gen/let"), ("old-style", "bind names")]
)
def test_what_would_pass_unchecked_is_refused_with_the_way_to_write_it(panel, name, advice):
    title = judge(LANGUAGE, *run(panel, name)).title
    assert "would pass unchecked" in title and advice in title


def test_the_laws_hold_and_there_are_at_least_thirty(checks):
    laws = re.findall(r"\(def (\S+)\n  \(for-all", SHIPPED[LAWS])
    assert len(laws) >= 30 and [(checks[law].verdict, checks[law].tests) for law in laws] == [("", 100)] * len(laws)


def test_a_defspec_keeps_its_own_number_of_tests(checks):
    assert checks["sorting-puts-the-least-first"].tests == 200


def test_a_seed_replays_exactly_and_addresses_do_not_show(panel, checks):
    for name in ("sorted", "objects", "nested"):
        assert Report.of(run(panel, name)[1][0]).checked == [checks[name]]
    assert Report.of(run(panel, "sorted", seed=2)[1][0]).checked != [checks["sorted"]]


def test_failures_group_by_property_and_smallest_input(panel):
    signatures = {judge(LANGUAGE, *run(panel, name, seed)) for name in ("sorted", "throws") for seed in range(5)}
    assert len(signatures) == 2


def swept(panel, only, seeds):
    options = PropertyOptions(properties=SOURCE, only=only)
    return [case for batch in Checker(panel).batches(Generated(Seeds.parse(seeds)), options) for case in batch.cases]


def test_quick_seeds_share_a_run_and_get_the_verdicts_that_they_get_alone(panel, monkeypatch):
    alone = [(seed, judge(LANGUAGE, *run(panel, "rare", seed))) for seed in range(300)]
    assert 2 < sum(bool(signature) for _, signature in alone) < 30
    monkeypatch.setattr(panel, "run", counted := Mock(wraps=panel.run))
    assert [(case.key, case.signature) for case in swept(panel, "rare", "0-299")] == alone
    assert counted.call_count < 250


def test_an_outcome_that_counts_no_seeds_stands_for_none(everything):
    assert LANGUAGE.sweep(PropertyOptions()).passed(everything[1][0]) is None


def test_a_failure_amid_a_shared_run_is_kept_though_it_does_not_come_back(panel):
    (case,) = (case for case in swept(panel, "tires-once", "0-119") if case.signature)
    assert case.verdict is Verdict.UNSTABLE and case.history[-1] == case.key - 1


def test_a_failure_shows_its_facts_its_inputs_and_its_trace(panel):
    program, outcomes = run(panel, "throws", seed=-4)
    (exhibit,) = LANGUAGE.exhibits(program, outcomes)
    facts = {"Property": "throws", "Seed": "-4", "Tests": "1", "Failing size": "0"}
    assert dict(exhibit.facts) == facts | {"Shrink nodes": "0", "Shrink depth": "0"}
    panes = {pane.label: pane.text for pane in exhibit.panes}
    assert panes["Failing input"] == panes["Smallest input"] == "[0]"
    assert "properties$tenth.invoke(prog.clj:12)" in panes["Trace"]
    assert program.text[exhibit.span.start : exhibit.span.stop].startswith("(defspec throws")


def test_blame_leads_to_one_property_alone_and_then_on_to_the_others(panel):
    program, outcomes = run(panel, "throws")
    blame = LANGUAGE.blame(program, outcomes, panel.run)
    alone = LANGUAGE.isolate(program, blame).text
    assert "(defn tenth" in alone and alone.count("for-all [") == 1
    rest = LANGUAGE.defuse(program, blame)
    assert judge(LANGUAGE, rest, panel.run(rest)) is None


def test_a_property_in_a_deftest_is_pointed_out_and_a_wrong_name_refused(panel):
    _, notes = LANGUAGE.fit(PropertyOptions(properties=SOURCE), panel.runners, [], panel.run)
    assert notes == ["The deftest on line 35 is not run. Write it as a defspec."]
    with pytest.raises(SmithError, match=r"no property 'sortd'\. Choose from sorted"):
        LANGUAGE.fit(PropertyOptions(properties=SOURCE, only="sortd"), panel.runners, [], panel.run)


def test_downloads_fail_under_clojure_test_and_the_seed_is_test_checks_own(panel, project, checks, tmp_path):
    for name, file in (("lists", "spelled.clj"), ("nested", "replayed.clj")):
        program, outcomes = run(panel, name)
        files = dict(LANGUAGE.downloads(program, outcomes))
        files |= {file: files["counterexample_test.clj"], "prog.clj": program.text.replace(SOURCE, OWN)}
        for each, text in files.items():
            (tmp_path / each).write_text(text)
    assert "(let [[xs name] '[(0 0) A]]" in (tmp_path / "spelled.clj").read_text()
    script = """
    (load-file "spelled.clj")
    (prn (clojure.test/run-tests 'properties))
    (let [r (clojure.test.check/quick-check 50 (clojure.test.check.properties/for-all*
              [(clojure.test.check.generators/vector clojure.test.check.generators/nat)] #(= % (sort %))) :seed 1)]
      (prn (:num-tests r) (:failing-size r) (:fail r) (:total-nodes-visited (:shrunk r)) (:depth (:shrunk r))))
    (load-file "replayed.clj")
    (prn (clojure.test/run-tests 'counterexample-test))"""
    class_path = [jvm.jars(f"org.clojure:test.check:{TEST_CHECK}")[0], str(project / "src")]
    command = [*shlex.split(jvm.clojure_command(flags=QUICK, class_path=class_path)), "-e", script]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert printed.count("{:test 1, :pass 0, :fail 1, :error 0, :type :summary}") == 2
    ours, failure = checks["sorted"], checks["sorted"].failure
    assert f"\n{ours.tests} {failure.size} {as_vector(failure.input)} {failure.nodes} {failure.depth}\n" in printed


def test_several_runners_show_where_a_property_holds_fails_and_hangs(panel, project):
    other = release(project, "-Ddear=1", "-Dsleepy=1")
    both = Panel(LANGUAGE, [*panel.runners, other], panel.workspace, builds=[*panel.builds, Build("other")])
    program, outcomes = run(both, "discounts")
    standing = LANGUAGE.exhibits(program, outcomes)[0]
    assert dict(standing.facts) == {panel.names[0]: "holds for 100 tests", other.name: "fails for [0]"}
    hang = LANGUAGE.generate(1, PropertyOptions(properties=SOURCE, only="sleeps"))
    assert judge(LANGUAGE, hang, both.run(hang, timeout=3)).title == f"timeout in sleeps on {other.name}"


@pytest.mark.parametrize(
    ("source", "message"), [("(def a 1)", "has no properties"), ("(require 'my.code)", "--class-path or --deps")]
)
def test_a_file_that_can_check_nothing_is_refused(panel, source, message):
    with pytest.raises(SmithError, match=message):
        LANGUAGE.fit(PropertyOptions(properties=source), panel.runners, [], panel.run)


@pytest.mark.parametrize("source", ["(require '[simple-check.core :as sc])", "(ns a (:require (simple-check [core])))"])
def test_simple_check_gets_the_new_names(source):
    with pytest.raises(SmithError, match=r"simple-check\.core to clojure\.test\.check,"):
        LANGUAGE.generate(0, PropertyOptions(properties=source))
    assert LANGUAGE.generate(0, PropertyOptions(properties=f"; {source}")).text.startswith("; (")


def test_a_saved_program_replays_its_request():
    program = LANGUAGE.generate(-9, PropertyOptions(properties="(a)\r\n", only='say "é"', tests=5, quiet=True))
    assert LANGUAGE.load("prog.clj", program.text.replace("\n", "\r\n"), lambda _: None) == program
