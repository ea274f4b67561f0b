import pytest

from generator.core.tree import splice, walk
from generator.drive.check import Checker
from generator.drive.triage import Triage
from generator.judge.verdict import judge
from generator.languages.shell.language import LANGUAGE
from generator.languages.shell.options import ShellOptions
from generator.reduce.failure import reduce_failure
from tests.languages.shell.faults import in_sections, misreading, script

SYNTAX = LANGUAGE.syntax()
GREEDY = r"s/\(\${[a-z]\)%%/\1%/g"


def first_failure(checker):
    cases = (checker.check(seed, LANGUAGE.generate(seed, ShellOptions())) for seed in range(300))
    return next(case for case in cases if case.signature)


def test_blame_names_the_expansion_with_its_inputs_and_each_value(panel):
    shells = panel("bash", misreading("dash", GREEDY))
    program = in_sections("echo a", 'x=ab; y=$x$x; if :; then echo "<${y%%b*}>"; fi')
    blame = LANGUAGE.blame(program, shells.run(program), shells.run)
    assert program.text[blame.span.start : blame.span.stop] == "${y%%b*}"
    assert (blame.operation, blame.arguments) == ("${x%%}", ("y='abab'",))
    assert blame.values == (("bash", "<a>"), ("faulty dash", "<aba>"))
    assert LANGUAGE.defuse(program, blame).text == '(echo a); echo " END $?"\n'


def test_a_planted_fault_is_found_and_reduced_to_one_minimal_line(panel):
    shells = panel("bash", misreading("dash", GREEDY))
    case = first_failure(Checker(shells))
    reduction = reduce_failure(shells, case.program, case.signature)
    text = reduction.program.text
    assert reduction.confirmed
    assert text.count("\n") == 1
    assert "%%" in text
    assert reduction.tokens <= 14
    tree = SYNTAX.parse(text)
    for path, node in walk(tree):
        for index in SYNTAX.removable(node):
            smaller = SYNTAX.admit(splice(tree, (*path, index), ()), reduction.program)
            assert smaller is None or judge(LANGUAGE, smaller, shells.run(smaller)) != reduction.signature


def test_two_faults_in_one_script_give_two_reproducers(panel):
    checker = Checker(panel("dash", "ash", "zsh"), known=False)
    program = in_sections("n=1; m=$((0 && (n = 5))); echo $m $n", "IFS=:; x=a:b:; set -- $x; echo $#")
    causes = list(Triage(checker).causes(checker.check(0, program), set()))
    assert {cause.operation for cause in causes} >= {"no-short-circuit", "trailing-delimiter"}
    assert all(cause.reproducer.program.text.count("\n") == 1 for cause in causes)


def test_one_fault_is_one_finding_whatever_values_and_commands_show_it(panel):
    edits = r"s/\((([a-z] *\)\^=/\1|=/g; s/\((([a-z] *\)<<=/\1*=/g; s/\([;{] shift\) 2/\1 1/g"
    checker = Checker(panel("bash", misreading("dash", edits)))
    shows = {
        "^=": ["n=14; echo $((n ^= 2))", "n=12; echo $((n ^= 1 << 2))", "m=1; n=1; : $((m ^= n)); echo $m"],
        "<<=": ["n=3; echo $((n <<= 3))", "n=5; m=1; echo $((n <<= m))"],
        "shift": ["set -- a b c; { shift 2; echo $#; }", 'set -- x y z; shift 2; printf %s "$1"'],
    }

    def key(body):
        (cause,) = Triage(checker).causes(checker.check(0, in_sections(body)), set())
        return cause.key

    keys = [set(map(key, bodies)) for bodies in shows.values()]
    assert list(map(len, keys)) == [1, 1, 1] and len(set.union(*keys)) == 3


def test_a_candidate_that_leaves_specified_behaviour_is_refused():
    origin = script("set -f; x='*'; echo $x\n")
    tree = SYNTAX.parse(origin.text)
    assert SYNTAX.admit(splice(tree, (0,), ()), origin) is None
    assert SYNTAX.admit(splice(tree, (1,), ()), origin).expected.stdout == b"\n"


def test_the_case_page_shows_what_posix_requires(panel):
    program = in_sections("echo a", "echo $((010))")
    (exhibit,) = LANGUAGE.exhibits(program, panel("dash", "ksh").run(program))
    assert [(pane.label, pane.text) for pane in exhibit.panes[1:]] == [
        ("POSIX, dash", "8\n END 0\n"),
        ("ksh", "10\n END 0\n"),
    ]
    assert exhibit.facts == (("ksh", "known: An octal constant is read as decimal"),)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n\n# only a comment",
        '#!/bin/bash\nfor f in "${a[@]}"; do  # é\n  [[ $f =~ x ]] && cat <<-EOF >out\n\t$f\n\tEOF\ndone &\n',
        "if (( ; then 'open",
    ],
)
def test_any_file_is_read_without_loss(text):
    assert SYNTAX.render(SYNTAX.parse(text)) == text
