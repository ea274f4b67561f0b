"""Blame and reduction on a real JVM, with many faults planted in it at once."""

import shlex
from functools import partial

import pytest

from generator.core.program import Program
from generator.judge.signature import Kind
from generator.judge.verdict import judge
from generator.languages.clojure.language import LANGUAGE
from generator.languages.clojure.reduction.fault import trace
from generator.reduce import runs
from generator.reduce.command import Command, reduce_by_command
from generator.reduce.failure import blame_failure, reduce_failure
from generator.run.limits import Limits
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.planted.hits import FAULTS, hits
from tests.planted.runners import HERE, healthy, planted
from tests.toolchains import need

RARE = ("quot-floors", "quot-narrow", "pop-twice", "join-empty", "and-short", "reset-lost", "subvec-throws")
RARE += ("mod-hangs", "add-in-mapv", "empty-subvec", "conj-front", "filterv-first")


@pytest.fixture(scope="module")
def workspace():
    with Workspace() as workspace, pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "SECONDS_FLOOR", 60)  # A busy machine must not change a result.
        yield workspace


@pytest.fixture(scope="module")
def panel(workspace):
    return Panel(LANGUAGE, [healthy(), planted(*RARE)], workspace)


@pytest.fixture(scope="module")
def alone(workspace):
    return Panel(LANGUAGE, [healthy()], workspace)


@pytest.fixture(scope="module")
def dialects(workspace):
    need("basilisp")
    return Panel(LANGUAGE, [healthy(), LANGUAGE.runner("basilisp run {}")], workspace)


def blamed(panel, text):
    program = Program(text)
    return blame_failure(panel, program, panel.run(program))


def reduced(panel, text, **how):
    program = Program(text)
    outcomes = panel.run(program)
    return reduce_failure(
        panel, program, judge(LANGUAGE, program, outcomes), outcomes=outcomes, **{"confirm": False, **how}
    )


def line(reduction):
    return " ".join(reduction.program.text.split())


def buried(expression):
    return f"""(ns sample.core (:require [clojure.string :as str]))
        ;; A person wrote this.
        (def total (atom 3))
        (defn- work [{{:keys [n] :or {{n 1}}}} & more]
          #_(unused)
          (let [squares (map #(* % %) (range))]
            (->> (take n squares) (reduce +) (vector {expression} more))))
        (println (hash (str (work {{:n 4}} 1/2 \\a) @total)))"""


def test_every_fault_has_a_file_and_a_row():
    assert sorted(FAULTS) == sorted(path.stem for path in HERE.glob("faults/*.clj"))


def test_blame_names_the_expression_its_arguments_and_each_value(panel):
    text = buried("(inc (quot (- n 11) 2))")
    blame = blamed(panel, text)
    assert (blame.operation, text[blame.span.start : blame.span.stop]) == ("quot", "(quot (- n 11) 2)")
    assert (blame.arguments, blame.values) == (("-7", "2"), (("healthy", "-3"), ("planted", "-4")))


@pytest.mark.parametrize(
    ("text", "marked", "wrong"),
    [
        ("(prn (let [long -7] (quot long 2)))", "(quot long 2)", "-4"),
        ("(prn (for [x [1 2 3]] (and x (inc x))))", "(and x (inc x))", "1"),
        ("(prn (for [x [2 3]] (filterv #(< x %) [1 3])))", "(filterv #(< x %) [1 3])", "[1 3]"),
        ("(prn (reduce quot [-7 2]))", "quot", "-4"),
        ("(prn (-> -7 (quot 2) inc))", "quot", "-4"),
        ("(prn (mapv #(quot % 2) [2 -7]))", "#(quot % 2)", "-4"),
        ("(prn (loop [i 0] (if (< i 90) (recur (inc i)) (quot -7 2))))", "(quot -7 2)", "-4"),
        ("(prn (reduce (fn [_ i] (quot (- 100 i) 2)) (range 102)))", "(quot (- 100 i) 2)", "-1"),
        ("(prn (try (subvec [1] 0 0) (catch Exception e (inc 1))))", "(subvec [1] 0 0)", "throws"),
        ("(prn (zero? (quot -7 2)) (pop [1 2]))", "(pop [1 2])", "[]"),
        ("(prn (let [v (with-meta [] {0 (quot -7 2)})] (meta v)))", "(quot -7 2)", "-4"),
        ("(prn (count (pop [(char 0) (str (char 0)) 1])))", "(pop [(char 0) (str (char 0)) 1])", "[\\u0000]"),
        ("(prn (last (concat (range 2000) [(quot -7 2)])))", "(quot -7 2)", "-4"),
        ("(prn (drop-last `(~@[(quot -7 2) 1])))", "(quot -7 2)", "-4"),
        ("(def a (atom 1)) (reset! a -2) (prn @a)", "(reset! a -2)", "-2, leaving (atom 1)"),
    ],
)
def test_blame_and_defuse_reach_into_any_position(panel, text, marked, wrong):
    blame = blamed(panel, text)
    assert (text[blame.span.start : blame.span.stop], blame.values[1][1]) == (marked, wrong)
    defused = LANGUAGE.defuse(Program(text), blame)
    right = panel.run(Program(text), only=["healthy"])[0].last.stdout
    after = [outcome.last.stdout for outcome in panel.run(defused)]
    assert after[0] == after[1]
    assert after[0] == right or "reset!" in text  # Its effect goes with it.


def test_blame_holds_when_the_probes_print_more_than_a_stored_outcome_keeps(panel):
    wide = '(dotimes [i 30] (count (apply str (repeat 1000 "' + "x" * 30 + '"))))'
    blame = blamed(panel, f"{wide} (prn (hash [(quot -7 2) {wide}]))")
    assert (blame.operation, blame.arguments) == ("quot", ("-7", "2"))


def test_defusing_one_fault_leaves_the_next_and_all_other_values(panel):
    program = Program("(prn (for [x [-7 9 -9]] (quot x 2)) (pop [1 2]))")
    defused = LANGUAGE.defuse(program, blamed(panel, program.text))
    assert [outcome.last.stdout.text for outcome in panel.run(defused)] == ["(-3 4 -4) [1]\n", "(-3 4 -4) []\n"]
    assert blamed(panel, defused.text).operation == "pop"


def test_a_failure_that_probes_hide_is_reduced_without_blame(panel):
    text = "(def n 5) (prn (inc n)) (defmacro shown [] (println (count (pop [7 8 9])))) (shown)"
    assert blamed(panel, text) is None
    found = reduced(panel, text)
    assert (line(found), found.blame) == ("(prn (pop [0 0]))", None)


@pytest.mark.parametrize(
    ("expressions", "smallest"),
    [
        (
            ["(quot -700 9)", "(quot (* n 1000) -7)", "(apply quot [5 -3])", "(inc (.. (quot -7 2) longValue))"],
            "(prn (quot -1 2))",
        ),
        (["(quot 77777777777777 3)", "(quot 9223372036854775807 n)"], "(prn (quot 2147483648 1))"),
        (['(pop ["x" :y 3.5])', "(pop (vec (range 40)))"], "(prn (pop [0 0]))"),
        (['(str/join "--" ["x" "" "y"])'], '(prn (clojure.string/join "a" [0 ""]))'),
        (["(and (pos? n) (neg? n))"], "(prn (and 0 1))"),
        (["(reset! total (- n))"], "(prn @(doto (atom 0) (reset! -1)))"),
        (["(count (with-precision 5 (pop [1 2 3])))"], "(prn (pop [0 0]))"),
        (["(vec (amap (long-array 2) i out (let [x i] (quot x -2))))"], "(prn (quot -1 2))"),
        (["(subvec [1 2 3] 2 2)"], "(subvec [] 0 0)"),
        (["(conj [:a :b] n)", "(into (vector-of :long) (range n))", "(eval '(conj [1 2] 3))"], "(prn (conj [0 0] 1))"),
        (["(loop [i 0 v []] (if (< i 3) (recur (inc i) (conj v (fn [] i))) (mapv #(%) v)))"], "(prn (conj [0 0] 1))"),
        (["(mapv (fn [x] (* 2 (unchecked-add x n))) [5 6])"], "(prn (mapv (fn [a] (unchecked-add 0 0)) [0]))"),
        (
            ["(let [v (subvec [1 2 3] 1)] (if (empty? v) 1 2))", "(map empty? (cons (subvec [1 2] 1) nil))"],
            "(prn (empty? (subvec [0] 0)))",
        ),
    ],
)
def test_each_fault_ends_at_one_exact_minimum(panel, expressions, smallest):
    assert {line(reduced(panel, buried(expression))) for expression in expressions} == {smallest}


def test_a_program_without_blame_does_not_slip_to_printing_an_address(panel):
    text = "(defmacro m [] (count (pop [7 8 9]))) (prn (hash (str [(m) (count (map inc [1]))])))"
    assert "pop" in line(reduced(panel, text))


def test_generated_programs_reduce_in_few_runs_and_are_confirmed_cold(panel):
    options = LANGUAGE.options(classic=True, no_vectors=True)
    ending = (seed for seed in range(2000) if "mod " not in LANGUAGE.generate(seed, options).text)
    found = hits(panel, "quot-floors", options, ending)
    hit = next(hit for hit in found if blamed(panel, hit.program.text).operation == "quot")
    reduction = reduced(panel, hit.program.text, confirm=True, jobs=2)
    assert line(reduction) in ("(prn (quot -1 2))", "(prn (quot 2147483648 1))")
    assert reduction.confirmed
    assert not any(outcome.warm for outcome in reduction.outcomes)
    assert reduction.runs < 50


def test_a_hang_is_blamed(panel):
    program = Program("(prn (inc (mod 5 (- 3))))")
    run = partial(panel.run, timeout=4)
    blame = LANGUAGE.blame(program, run(program), run)
    assert (blame.operation, blame.values) == ("mod", (("healthy", "-1"), ("planted", "hangs")))


@pytest.mark.parametrize("seed", range(6))
def test_probes_leave_a_generated_program_as_it_was(alone, seed):
    program, seen = LANGUAGE.generate(seed, LANGUAGE.options()), []
    trace(program, lambda probed, **_: seen.extend(alone.run(probed)) or tuple(seen))
    printed = [each for each in seen[0].last.stdout.text.splitlines() if not each.startswith("[:smith/")]
    assert printed == alone.run(program)[0].last.stdout.text.splitlines()


TWIN = """(defn smith-twin [label inputs value twin]
            (let [other (twin)]
              (when-not (= (str value) (str other))
                (println "twins differ:" label "\\n  inputs:" inputs "\\n  first:" value "\\n  second:" other))
              value))
          (println "checksum:" (hash [(inc 1) {}]))"""


@pytest.mark.parametrize(
    ("twin", "smallest"),
    [
        (
            """(let [a1 (conj [:a :b] :c)]
                 (smith-twin "1 get (vector, map)" [a1 17179869185]
                   (get a1 17179869185) #(get (zipmap (range) a1) 17179869185)))""",
            '(prn :twins "get (vector, map)" (get [0] 4294967296) :versus (get (zipmap (range) [0]) 4294967296))',
        ),
        (
            '(smith-twin "4 max (inline, applied)" [] (max 0.0 -0.0) #(apply max [0.0 -0.0]))',
            '(prn :twins "max (inline, applied)" (max 0.0 -0.0) :versus (apply max [0.0 -0.0]))',
        ),
    ],
)
def test_twins_on_one_runner_reduce_to_a_line_with_both_forms(alone, twin, smallest):
    text = TWIN.replace("{}", twin)
    found = reduced(alone, text)
    assert (line(found), found.signature.kind) == (smallest, Kind.WRONG)
    defused = LANGUAGE.defuse(Program(text), blamed(alone, text))
    assert judge(LANGUAGE, defused, alone.run(defused)) is None


def test_a_stand_in_with_the_wrong_runners_value_sets_no_twins_apart(workspace):
    faulty_first = Panel(LANGUAGE, [planted(*RARE), healthy()], workspace)
    text = TWIN.replace("{}", '(smith-twin "1 quot (long, bigint)" [] (quot -7 2) #(quot -7N 2N))')
    defused = LANGUAGE.defuse(Program(text), blamed(faulty_first, text))
    assert judge(LANGUAGE, defused, faulty_first.run(defused)) is None


def test_a_test_command_gets_the_same_passes_and_the_values(alone, workspace):
    """Only a value, and no edit of the text, can take the place of the sum."""
    program = Program(buried("(quot (- (count (str/join (range n))) 11) 2)"))
    grep = shlex.join(["grep", "-qE", r"\(quot (-7|\(- \(count \(\S*join \(range n\)\)\) 11\)) 2\)"])
    found = reduce_by_command(Command(grep, LANGUAGE, "prog.clj", workspace, Limits()), program, alone.run)
    assert line(found) == "(quot -7 2)"


def test_an_order_that_goes_no_further_is_not_blamed_even_beside_an_effect(dialects):
    text = "(def a (atom 0)) (prn (do (swap! a inc) (reduce + (keys {5 0 4 0 3 0 2 0 1 0 0 0}))) (get [7] -1))"
    assert blamed(dialects, text).operation == "get"


def test_a_reduction_across_dialects_does_not_slip_to_what_they_do_differently_by_design(dialects):
    """Probes hide the order in which Basilisp evaluates these arguments."""
    text = "(def a (atom 0)) (prn [(count (seq {:a 0 0 0 1 0})) (count #{2 1 0}) @a (do (reset! a 1) 2)])"
    found = reduced(dialects, text)
    assert "reset!" in line(found)
    assert not found.others
