"""The model: what it says that scripts print, and what it refuses."""

import pytest

from generator.core.errors import Unreadable
from generator.languages.shell.parser import parse
from generator.languages.shell.posix.evaluate import evaluate
from generator.languages.shell.posix.state import Unspecified


@pytest.mark.parametrize(
    ("text", "stdout", "status"),
    [
        ("IFS=': '; x=' a : b::c: '; printf '<%s>' $x", "<a><b><><c>", 0),
        ("set -- 'a b' ''; printf '<%s>' \"x$@y\"", "<xa b><y>", 0),
        ("x=a.b.c; echo ${x%.*} ${x%%.*} ${x#*.} ${x##*.} ${#x}", "a.b a b.c c 5\n", 0),
        ("x='*'; case a in \"$x\") echo 1;; [!a]) echo 2;; $x) echo 3;; esac", "3\n", 0),
        ("n=010; echo $((-7/2)) $((-7%2)) $((n<<=1)) $((1|2&0x3))", "-3 -1 16 3\n", 0),
        ("x='1 + 2'; echo $(($x * 3))", "7\n", 0),
        ("printf '%-3s|%03d|%#x|%b' a 7 255 'b\\cc' more", "a  |007|0xff|b", 0),
        ('read x y <<-E; echo "$x|$y"\n\ta\\ b c  d \nE\n', "a b|c  d\n", 0),
        ("set -e; false && :; f() { false; echo a; }; f || echo b; f; echo c", "a\n", 1),
        ("for x in a b; do for y in c d; do echo $x$y; continue 2; done; done; exit 3", "ac\nbc\n", 3),
        ("x=`echo \\`echo a\\``; (x=b); eval 'echo $x'", "a\n", 0),
    ],
)
def test_it_gives_the_answer_that_posix_requires(text, stdout, status):
    answer = evaluate(parse(text))
    assert (answer.stdout.decode(), answer.status) == (stdout, status)


@pytest.mark.parametrize(
    "text",
    [
        "echo $((9223372036854775807 + 1))",
        "n=-9223372036854775808; echo $((n / -1))",
        "echo $((1--1))",
        "n=-1; echo $((1-$n))",
        "echo $(((n=1) + (n=2)))",
        "n=m; m=1; echo $((n))",
        "echo $((-1 >> 1))",
        "case a in [^a]) ;; esac",
        "set -- a b; x=$@",
        "set -- a ''; echo $@",
        "echo 'a\\n'",
        "echo -n a",
        "echo a | read x; echo $x",
        "echo ${u?}",
        "[ a -a b ]",
        "f() { :; }; x=a f; echo $x",
        "cat <<E\n${u-'a'}\nE\n",
        "cat <<E\n${u-~}\nE\n",
        "break",
        "shift",
    ],
)
def test_it_refuses_what_posix_leaves_open(text):
    with pytest.raises((Unspecified, Unreadable)):
        evaluate(parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "echo *",
        "x='?'; echo $x",
        "echo ~",
        "echo $HOME",
        "read x",
        "cat a",
        "while :; do :; done",
        "f() { f; }; f",
        'f() { f "$1$1"; }; f a',
        'set -- a; while :; do set -- "$@" "$@"; done',
    ],
)
def test_it_refuses_what_depends_on_the_machine_or_never_ends(text):
    with pytest.raises((Unspecified, Unreadable)):
        evaluate(parse(text))


@pytest.mark.parametrize("text", ["false && rm a", "false && echo >a", "x=rm; false && $x a", "(" * 5000, "! " * 9])
def test_no_script_can_name_another_command_or_a_file_even_where_it_never_runs(text):
    with pytest.raises(Unreadable):
        parse(text)


@pytest.mark.parametrize(
    "text", ["{ echo a}", "{ echo a }", "if :; then echo >/dev/null fi", "case a ina) ;; esac", "(:) (:)", ": ; ; :"]
)
def test_a_syntax_error_is_not_read_as_a_script(text):
    with pytest.raises(Unreadable):
        parse(text)
