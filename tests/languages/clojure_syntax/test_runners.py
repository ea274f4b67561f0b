from pathlib import Path

import pytest

from generator.core.errors import BuildChanged, SmithError
from generator.drive.check import Checker
from generator.judge.signature import Verdict
from generator.languages.clojure_syntax.known import DIVERGENCES
from generator.languages.clojure_syntax.language import LANGUAGE
from generator.languages.clojure_syntax.options import SyntaxOptions
from generator.languages.clojure_syntax.parsers.mapping import HERE
from generator.languages.clojure_syntax.result import result
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.toolchains import need


def loaded(text):
    return LANGUAGE.load("a.clj", text, lambda _: None)


def complaints(panel, program):
    return [result(program, outcome).complaint for outcome in panel.run(program)]


@pytest.mark.parametrize(("parser", "seeds"), [("reader", 100), ("lexer", 200)])
def test_the_parser_agrees_with_the_expected_tree(parsers, parser, seeds):
    panel = parsers(parser)
    for seed in range(seeds):
        program = LANGUAGE.generate(seed, SyntaxOptions())
        (outcome,) = panel.run(program)
        assert outcome.warm and not any(LANGUAGE.read(program, outcome)), seed


def test_the_other_parsers_differ_only_in_known_ways(parsers):
    checker = Checker(parsers("tree-sitter", "tools.reader"))
    cases = [checker.check(seed, LANGUAGE.generate(seed, SyntaxOptions())) for seed in range(40)]
    assert [case.key for case in cases if case.signature or case.aside] == []
    assert {name for case in cases for name in case.known} == {known.name for known in LANGUAGE.known()}


@pytest.mark.parametrize("divergence", DIVERGENCES, ids=lambda each: each.known.name)
def test_a_known_reproducer_fails_where_it_is_said_to_and_not_on_the_reader(parsers, divergence):
    panel = parsers("reader", "tools.reader" if divergence.parser == "tools.reader" else "tree-sitter")
    on_reader, on_parser = complaints(panel, loaded(divergence.known.reproducer))
    assert on_parser and not on_reader


@pytest.mark.parametrize(
    ("text", "operation"),
    [
        (";\ra", "tree-sitter-return"),
        ("(;\r)", "tree-sitter-return"),
        ("nil/a", "tree-sitter-constant-namespace"),
        ("true/b", "tree-sitter-constant-namespace"),
        ("nil/a ;\ra", "symbol"),
    ],
)
def test_a_known_fault_goes_by_its_name_whatever_the_symptom_if_it_is_the_only_one(parsers, text, operation):
    panel, program = parsers("tree-sitter"), loaded(text)
    assert LANGUAGE.blame(program, panel.run(program), panel.run).operation == operation


def test_a_rejection_by_tree_sitter_points_at_the_bracket_that_it_could_not_close(parsers):
    program = loaded("a (b [c ;\r] d) e")
    assert result(program, parsers("tree-sitter").run(program)[0]).span.start == program.text.index("[")


def test_a_known_fault_is_news_in_a_parser_that_is_not_known_to_have_it(parsers):
    case = Checker(parsers("tree-sitter", "pygments")).check(0, loaded(";\ra"))
    assert case.verdict is Verdict.MISMATCH and "pygments" in case.signature.title and not case.known


@pytest.mark.parametrize("text", ["##Inf", "1N", "1.5M", "1e10", "0xFF", "2r101", "+'", "#!a", "a:b"])
def test_our_lexer_gets_right_what_pygments_own_does_not(parsers, text):
    ours, stock = complaints(parsers("lexer", "pygments"), loaded(text))
    assert stock and not ours


def test_pygments_own_lexer_is_not_blamed_for_its_way_of_colouring(parsers):
    assert complaints(parsers("pygments"), loaded('(f \'a #"b" nil :c \\d "e" 1) ;g')) == [""]


def test_the_reader_evaluates_nothing(parsers, tmp_path):
    program = loaded(f'#=(spit "{tmp_path}/ran" 1) #java.io.FileWriter["{tmp_path}/ran"]')
    assert complaints(parsers("reader", "tools.reader"), program) == ["", ""]
    assert not list(tmp_path.iterdir())


def test_a_grammar_is_built_from_its_folder_or_given_as_a_library_with_a_mapping(tmp_path, monkeypatch):
    need("cc")
    monkeypatch.setenv("SMITH_HOME", str(tmp_path / "home"))
    source = tmp_path / "grammar/src/parser.c"
    source.parent.mkdir(parents=True)
    source.write_text(Path(__file__).with_name("borrowed_grammar.c").read_text())
    mapping = tmp_path / "my mapping.toml"
    mapping.write_text((HERE / "tree-sitter.toml").read_text().replace('kwd_lit = "keyword"', 'kwd_lit = "symbol"'))
    with Workspace() as workspace:
        folder = LANGUAGE.runner(f"tree-sitter:{tmp_path}/grammar")
        Panel(LANGUAGE, [folder], workspace)
        (library,) = (tmp_path / "home/grammars").iterdir()
        panel = Panel(LANGUAGE, [folder, LANGUAGE.runner(f"tree-sitter:{library}:{mapping}")], workspace)
        assert complaints(panel, loaded("(a :b)")) == ["", "keyword parsed as symbol"]
        assert panel.run(loaded(""))[0].warm and complaints(panel, loaded("")) == ["", ""]
        source.write_text(source.read_text() + "\n")
        with pytest.raises(BuildChanged):
            panel.check_builds()


@pytest.mark.parametrize(
    ("runner", "message"),
    [
        ("echo", "must print the neutral tree"),
        ("tree-sitter:/", "tree-sitter generate"),
        ("tree-sitter:no_wheel", "no_wheel"),
    ],
)
def test_a_runner_that_is_no_parser_is_refused(parsers, runner, message):
    with pytest.raises(SmithError, match=message):
        parsers(runner)
