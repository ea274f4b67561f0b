"""Any Clojure text becomes a tree that prints as the same forms."""

import pytest

from generator.core.errors import Unreadable
from generator.core.tree import walk
from generator.languages.clojure import forms
from generator.languages.clojure.language import LANGUAGE
from generator.languages.clojure.parser import parse, span_at
from generator.languages.clojure.printer import flat, render


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("a.b/c", forms.SYMBOL),
        ("::a/b", forms.KEYWORD),
        *((text, forms.NUMBER) for text in ("-1/2", "1N", "1.5M", "0xFF", "2r101", "1e10", "##-Inf")),
        ('"a\\"\n;b"', forms.STRING),
        *((text, forms.CHARACTER) for text in ("\\newline", "\\(", "\\u00e9")),
        ('#"\\d+"', forms.REGEX),
        ("#:a{:b 1}", forms.MAP),
        ("#::{:b 1}", forms.MAP),
        ("#{1 [2]}", forms.SET),
        ("#(+ % %2)", forms.LAMBDA),
        ("#?(:clj 1 :cljs 2)", forms.CONDITIONAL),
        ("#?@(:clj [1])", forms.SPLICING_CONDITIONAL),
        ("`(a ~b ~@c d#)", forms.SYNTAX_QUOTE),
        ("'()", forms.QUOTE),
        ("@a", forms.DEREF),
        ("#'a", forms.VAR),
        ("#=(+ 1)", forms.EVAL),
        ("#_a", forms.DISCARD),
        ("^:a ^{:b 1} ^long [x]", forms.META),
        ("^:a @x", forms.META),
        ('#inst "2020"', forms.TAGGED),
    ],
)
def test_all_reader_syntax_is_read(text, kind):
    (form,) = parse(text).children
    assert (form.kind, flat(form)) == (kind, text)


def test_remarks_are_kept_or_left_out():
    text = "; one\r\n(a, #_ #_ b c ; two\r\n d)\r\n"
    assert [flat(form) for form in parse(text, remarks=False).children] == ["(a d)"]
    assert [node.text for _, node in walk(parse(render(parse(text)))) if node.kind == forms.COMMENT] == [
        "; one",
        "; two",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_a_generated_program_prints_as_it_was(seed):
    text = LANGUAGE.generate(seed, LANGUAGE.options(quiet=True)).text
    assert render(parse(text)) == text


def test_a_lone_carriage_return_ends_a_comment():
    assert [form.text for form in parse('; a\r1 "\r"', remarks=False).children] == ["1", '"\r"']


def test_spans_count_characters_and_pass_over_remarks():
    text = '; é\n(f "é" #_x ^long (g 1))'
    spans = [span_at(text, path) for path in ((0, 2), (0, 2, 1))]
    assert [text[span.start : span.stop] for span in spans] == ["^long (g 1)", "(g 1)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a)\n(b\n(c)\n", "line 2"),
        ("(a)\n\n)", "line 3"),
        ('\n"abc', "line 2"),
        ("[" * 100_000 + "]" * 100_000, "deep"),
        ("1 " * 2**21, "at most 2 MiB"),
    ],
    ids=["unclosed", "unopened", "string", "deep", "long"],
)
def test_what_cannot_be_read_is_refused_with_its_line(text, message):
    with pytest.raises(Unreadable, match=message):
        parse(text)
