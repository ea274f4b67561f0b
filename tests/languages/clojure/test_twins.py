"""Twin rules reach real divergences from ordinary rows."""

import pytest

from generator.core.program import Program
from generator.languages.clojure import forms, printer, twins
from generator.languages.clojure.catalogue import reader, rows
from generator.languages.clojure.language import LANGUAGE
from tests.languages.clojure.jvms import panel


def built(name, types, arguments):
    """The form that the generator makes of the row with this name and these holes."""
    row = next(row for row in rows.all_rows() if (row.name, " ".join(map(str, row.parameters))) == (name, types))
    given = [node._replace(type=type) for node, type in zip(reader.read(arguments), row.parameters, strict=True)]
    return row.template.fill(given, "1").children[0]._replace(text=row.key)


def a_condp():
    row = next(row for row in rows.all_rows() if row.construct == "condp")
    return reader.read("(condp = (int -7) -7 1 'a 2 3)")[0]._replace(text=row.key)


@pytest.mark.parametrize(
    ("rule", "first", "values"),
    [
        ("inline, applied", built("min", "Double Double", "-0.0 0.0"), "-0.0 0.0"),
        ("condp, case", a_condp(), "1 3"),
        ("fn, loop", built("fn", "Trips F", "2 (float 0.1)"), "0.1 0.10000000149011612"),
        ("vector, map", built("contains?", "(Vec T) Long", "[7] 4294967296"), "true false"),
        ("long, bigint", built("quot", "Long NonZero", f"{-(2**63)} -1"), f"{-(2**63)} {2**63}N"),
        ("plain, hyphenated names", reader.read("(let [v1 1 v2 2] ((fn [] (+ v1 v2))))")[0], "3 ClassFormatError"),
        ("sequence, into", built("take-nth", "Positive (Ordered T)", "2 [1 2 3]"), "(1 3) [1 3]"),
        ("persistent, transient", built("dissoc", "(Map K T) K", "(sorted-map 1 2) 1"), "{} {}"),
    ],
)
def test_a_rule_derives_a_twin_that_runs(rule, first, values):
    second = printer.flat(twins.derive(rule, first))
    caught = "(catch Throwable e (symbol (.getSimpleName (class (.getCause e)))))"
    text = f"(prn {printer.flat(first)} (try (eval '{second}) {caught}))"
    assert panel().run(Program(text))[0].last.stdout.text.strip() == values


def test_a_rule_gives_no_twin_for_a_row_that_it_does_not_hold_for():
    assert twins.derive("long, bigint", built("bit-and", "Long Long", "1 2")) is None
    assert twins.derive("inline, applied", forms.call("unknown", forms.number(1))) is None


def test_a_computed_literal_is_as_primitive_as_it_was():
    first = forms.call("/", *(forms.number(text)._replace(type=True) for text in ("1", "0.0", "2N")))
    second = printer.flat(twins.derive("literal, computed", first))
    assert second == "(/ (long (identity 1)) (double (identity 0.0)) (identity 2N))"


def test_every_rule_is_used():
    options = LANGUAGE.options(max_twins=200, max_values=1, max_funcs=0, no_swarm=True)
    text = "".join(LANGUAGE.generate(seed, options).text for seed in range(25))
    assert [name for name in twins.rules() if f'({name})"' not in text] == []
