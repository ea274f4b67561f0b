import pytest

from generator.core.errors import Unreadable
from generator.core.program import Program
from generator.languages.clojure_syntax.layout import Layout
from generator.languages.clojure_syntax.reader import TooDeep, may_be_too_deep, read
from generator.languages.clojure_syntax.result import result

VALID = (
    *("", "1'a", "a#b'c%", ":/", "a//", "String/1", ":1/a", "\\(", "\\o377", '"\\1 "', "36rZZ", "08.", "08/09", "~ @a"),
    *("#_#_a b c", "^:a ^b c", "#^[a] b", "^a #js {}", "^#?(:clj a) b", "#?()", "#:a {:b 1}", "#::{}", "#=(a)"),
    *("{#?@(:clj [:a 1]) :b 2}", "{:a #?(:clj 1) #?(:cljs 2)}", "#{1 1.0 1M}", '#{"a" \\a a :a}', "#(% %1 %&)"),
    *("`(~@a)", "#a.B[1]", "::any/alias", "#!a\n;b", "#{[] {} #{}}", "#:a{:b 1 :_/b 2}", "#{nil `nil}", "^:a `true"),
)
INVALID = (
    *("(", ")", "(]", '"a', "'", "1a", "08", "1/0", "2r2", "37r1", "1.5N", "a:", "a::b", "a/", ":", "::/", ":a/1"),
    *("\\ab", "\\ud800", "\\o400", '"\\q"', '"\\1a"', "##Foo", "#<a>", "#:a", "#:a/b{}", "#1 a", "#(#())", "#(%a)"),
    *("{:a}", "{:a 1 :a 2}", "#{1 0x1}", "#{1/1 1N}", "#{() []}", "#{\\a \\u0061}", "#{'a (quote a)}", "#{`1 1}"),
    *("#:a{:b 1 :a/b 2}", "#{^:a b b}", "^1 a", "^:a 1", "^:a `:b", "`~@a", "#{'true `true}"),
    *("#{##NaN ##NaN}", "#::{:a 1 ::a 2}", "#::b{:a 1 ::b/a 2}", "#{#:a{1 2} {1 2}}", "#{`.a '.a}", "^`#a b c"),
)


@pytest.mark.parametrize("text", VALID)
def test_we_read_what_clojure_reads(parsers, text):
    program = Layout(read(text)).program()
    assert program.text == text
    assert result(program, parsers("reader").run(program)[0]).reading == ("", "", "", "")


@pytest.mark.parametrize("text", INVALID)
def test_we_refuse_what_clojure_refuses(parsers, text):
    with pytest.raises(Unreadable, match="line 2: "):
        read("\n" + text)
    assert result(Program(text), parsers("reader").run(Program(text))[0]).rejected


@pytest.mark.parametrize("text", ["(" * 100_000 + ")" * 100_000, "'" * 100_000 + "a", "[#{" * 501 + "}]" * 501])
def test_deep_nesting_is_refused(text):
    assert may_be_too_deep(text)
    with pytest.raises(TooDeep, match="more than 1,000 deep"):
        read(text)


def test_nesting_at_the_limit_is_compared_on_every_parser(parsers):
    program = Layout(read("[" * 1000 + "a" + "]" * 1000)).program()
    for outcome in parsers("tree-sitter", "reader", "lexer").run(program):
        assert not any(result(program, outcome).reading)


def test_a_long_flat_file_is_not_suspected_of_depth():
    assert not may_be_too_deep("(a [b 'c] #{d})\n" * 10_000)
