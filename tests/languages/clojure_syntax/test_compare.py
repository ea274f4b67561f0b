import json

import pytest

from generator.core.outcome import Outcome, StepOutcome, Stream
from generator.languages.clojure_syntax.language import LANGUAGE
from generator.languages.clojure_syntax.result import result


def judged(text, report):
    program = LANGUAGE.load("a.clj", text, lambda _: None)
    printed = report if isinstance(report, bytes) else json.dumps(report).encode()
    return program, Outcome("mine", (StepOutcome(stdout=Stream.whole(printed)),))


@pytest.mark.parametrize(
    ("text", "report", "complaint"),
    [
        ("(a)", {"tree": [["list", 0, 3, [["symbol", 1, 2]]]]}, ""),
        ("(a)", {"tree": [["list", 0, 3, [["number", 1, 2]]]]}, "symbol parsed as number"),
        ("(a)", {"tree": [["list", 0, 3]]}, "symbol missing"),
        ("(a)", {"tree": [["symbol", 1, 2]]}, "list missing"),
        (" a", {"tree": [["symbol", 0, 1], ["symbol", 1, 2]]}, "extra symbol"),
        ("'a b", {"tree": [["quote", 0, 4, [["symbol", 1, 2], ["symbol", 3, 4]]]]}, "wrong extent of quote"),
        ("'ab", {"tree": [["quote", 0, 2, [["symbol", 1, 2]]], ["symbol", 2, 3]]}, "wrong extent of symbol"),
        ("a", {"error": {"message": "no"}}, "rejects valid source"),
        # What a parser cannot express is not held against it, and all else still is.
        ("(a)", {"tree": [["list", None, None, [["symbol"]]]]}, ""),
        ("(a)", {"tree": [["vector", None, None, [["symbol"]]]]}, "list parsed as vector"),
        (";c\n#_b a", {"tree": [["symbol", 7, 8]], "omits": ["comment", "discard"]}, ""),
        (";c\n#_b a", {"tree": [["symbol", 7, 8]], "omits": ["comment"]}, "discard missing"),
        (";c\r\n", {"tree": [["comment", 0, 4]]}, ""),
        ("nil", {"tree": [["symbol", 0, 3]], "merges": {"nil": "symbol"}}, ""),
        ("[a 1]", {"tree": [["symbol", 1, 2], ["number", 3, 4]], "flat": True}, ""),
        ("[1N]", {"tree": [["number", 1, 2], ["symbol", 2, 3]], "flat": True}, "wrong extent of number"),
        ("😀 é", {"tree": [["symbol", 0, 4], ["symbol", 5, 7]], "offsets": "utf-8"}, ""),
        ("😀 é", {"tree": [["symbol", 0, 2], ["symbol", 3, 4]], "offsets": "utf-16"}, ""),
        ("😀 é", {"tree": [["symbol", 0, 2], ["symbol", 3, 4]]}, "wrong extent of symbol"),
    ],
)
def test_the_first_difference_is_named(text, report, complaint):
    said = result(*judged(text, report))
    assert (said.trouble, said.complaint) == ("", complaint)


@pytest.mark.parametrize("report", [b"", b"(source)", b"\xff", {}, {"tree": [["sym_lit", 0, 1]]}, {"forms": []}])
def test_output_that_is_no_neutral_tree_never_passes(report):
    assert result(*judged("a", report)).trouble


def test_the_exhibit_marks_the_span_and_sets_the_trees_side_by_side():
    program, outcome = judged("\n[-a]", {"tree": [["vector", 1, 5, [["number", 2, 4]]]]})
    (exhibit,) = LANGUAGE.exhibits(program, [outcome])
    assert program.text[exhibit.span.start : exhibit.span.stop] == "-a"
    assert dict(exhibit.facts) == {"Text": "-a"}
    assert [(pane.label, pane.text) for pane in exhibit.panes] == [
        ("Expected", "  vector 1-5\n>   symbol 2-4  -a"),
        ("mine", "  vector 1-5\n>   number 2-4  -a"),
    ]
