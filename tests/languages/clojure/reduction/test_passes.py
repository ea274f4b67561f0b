"""Clojure's passes, and what is kept from ever running. None of this needs a JVM."""

import pytest

from generator.core.program import Program
from generator.languages.clojure.language import LANGUAGE
from generator.languages.clojure.parser import parse
from generator.languages.clojure.printer import flat
from generator.languages.clojure.reduction import passes
from generator.languages.clojure.reduction.outline import outline
from generator.reduce import passes as general
from generator.reduce.order import count_tokens

SYNTAX = LANGUAGE.syntax()


def test_metadata_is_never_left_on_a_number():
    origin = Program("(defn f [^long x] x)")
    admitted = (SYNTAX.admit(each.tree, origin) for each in general.shrink_leaves(SYNTAX, parse(origin.text)))
    assert all(parse(each.text) for each in admitted if each)


def test_a_library_is_never_left_unloaded():
    origin = Program("(require 'clojure.set) (clojure.set/union)")
    assert SYNTAX.admit(parse(origin.text), origin)
    assert not SYNTAX.admit(parse("(clojure.set/union)"), origin)


def test_tokens_are_counted_as_the_reader_cuts_them():
    assert count_tokens(SYNTAX, "(println (quot -1 2))") == 8
    assert SYNTAX.tokens('(bit-and "a ) b", \\( #{@x}) ; c d') == [
        *("(", "bit-and", '"a ) b"', "\\(", "#{", "@", "x", "}", ")", "; c d")
    ]


@pytest.mark.parametrize(
    ("propose", "before", "after"),
    [
        (passes.tidy, "(defn f [] 1) (defn g [] (f)) (def h 2) (prn h)", "(def h 2) (prn h)"),
        (
            passes.tidy,
            "(ns a (:require [clojure.set :as s] [clojure.walk :as w])) (s/union)",
            "(require 'clojure.set) (clojure.set/union)",
        ),
        (passes.narrow, "(defn f [] 1) (defn g [] 2) (prn [(f) 0 (g) 0])", "(defn g [] 2) (prn [(g) 0])"),
        (passes.print_value, "(defn sum [x] x) (println (sum (inc 1)))", "(prn (inc 1))"),
        (passes.inline_binding, "(let [a 1 b (fn [a] a)] (b a))", "(let [b (fn [a] a)] (b 1))"),
        (passes.inline_binding, "(def a 1) (prn a)", "(prn 1)"),
        (passes.inline_function, "(defn f [x y] (- y x)) (f 1 2)", "(- 2 1)"),
        (passes.inline_function, "(defmacro m [& b] (let [c (gensym)] `[~c ~@(pop b)])) (m 1 2)", "(pop [1 2])"),
        (passes.inline_function, "((fn [x] (inc x)) 2)", "(inc 2)"),
        (passes.unwrap, "(defn s-quot [a b] (if (zero? b) 0 (quot a b))) (s-quot 1 2)", "(quot 1 2)"),
        (passes.drop_parameter, "(defn f [a b] b) (f 1 2)", "(defn f [b] b) (f 2)"),
        (
            passes.drop_parameter,
            "(loop [i 0 a 1] (when (< i 2) (recur (inc i) a)))",
            "(loop [i 0] (when (< i 2) (recur (inc i))))",
        ),
        (passes.unroll, "(dotimes [i 9] (prn i))", "(let [i 0] (prn i))"),
        (passes.unroll, "(doseq [x [1 2]] (prn x))", "(let [x 2] (prn x))"),
        (passes.unroll, "(loop [i 0] (if (< i 2) (recur (inc i)) i))", "(let [i 0] (if (< i 2) (inc i) i))"),
        (passes.unthread, "(->> x (map f) count)", "(count (map f x))"),
        (passes.unthread, "(cond-> x a (conj 1))", "(conj x 1)"),
        (passes.flatten, "(let [a 1] (let [b a] b))", "(let [a 1 b a] b)"),
        (
            lambda tree: general.rename(SYNTAX, tree),
            "(defrecord Point [x1]) (let [p9 (->Point 1)] p9)",
            "(defrecord a [b]) (let [c (->a 1)] c)",
        ),
    ],
)
def test_each_pass_proposes_its_edit(propose, before, after):
    assert after in [flat(tree) for tree in propose(parse(before))]


ORIGIN = Program(
    """(defn twice [n] (* 2 n))
       (prn (take 3 (map twice (range))) (loop [i 0] (if (< i 3) (recur (inc i)) i)) (let [[x] [1]] x))"""
)


@pytest.mark.parametrize(
    "text",
    [
        "(prn (twice 1))",
        "(prn x)",
        "(let [x] x)",
        "(let 0 1)",
        "(if 1)",
        "(prn {1})",
        "(prn #{0 0})",
        "(prn let)",
        "(recur 1)",
        "(fn 0)",
        "(prn (gensym))",
        "(prn `a#)",
        "(prn (map inc (range)))",
        "(count (range))",
        "(vec (range 9223372036854775807))",
        "(loop [i 0] (recur (inc i)))",
        "(loop [i 0] (if (< i 3) (recur i) i))",
        "(loop [i 0] (if (< i) (recur (inc i)) i))",
        "(loop [i 0] (if i (recur (inc i)) i))",
        "(loop [i 0] (if (< i 3) (recur (+ i 0)) i))",
    ],
)
def test_a_candidate_that_cannot_compile_end_or_repeat_is_never_run(text):
    assert SYNTAX.admit(parse(text), ORIGIN) is None


@pytest.mark.parametrize("text", [ORIGIN.text, "(prn (first (range)))", "(loop [i 0] (if (< i 1) (recur (inc i)) 0))"])
def test_a_sound_candidate_is_admitted(text):
    assert SYNTAX.admit(parse(text), ORIGIN)


@pytest.mark.parametrize("seed", range(25))
def test_generated_programs_are_understood(seed):
    assert outline(parse(LANGUAGE.generate(seed, LANGUAGE.options()).text, remarks=False)).malformed == 0
