import pytest

from generator.core.errors import Unreadable
from generator.core.program import Answer
from generator.languages.sysy.language import LANGUAGE
from generator.languages.sysy.programs import out_file

ECHO = "int main() {\n  putint(getint());\n  putch(getch());\n  return 3;\n}\n"
ENDLESS = "int a[9000000];\nint main() { putint(a[0]); return 0; }"


def load(text, files=None):
    return LANGUAGE.load("t.sy", text, (files or {}).get)


@pytest.mark.parametrize(("stdout", "written"), [(b"", b"7\n"), (b"a", b"a\n7\n"), (b"a\n", b"a\n7\n")])
def test_an_out_file_ends_in_the_status_on_a_line_of_its_own(stdout, written):
    assert out_file(Answer(stdout, 7)) == written


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("out", ["5\n3", "5\n3\n", "5\n3\n\n", "5 \n3 \n"])
def test_a_course_test_loads_however_it_was_saved(newline, out):
    files = {".in": "5" + newline, ".out": out.replace("\n", newline)}
    assert load(ECHO.replace("\n", newline), files).expected == Answer(b"5\n", 3)


def test_input_comes_from_the_comment_when_there_is_no_file():
    assert load("// stdin: 4;\n" + ECHO).expected == Answer(b"4;", 3)
    assert load("// stdin: 4;\n" + ECHO, {".in": "6!"}).expected == Answer(b"6!", 3)


def test_an_undefined_file_is_refused_with_its_line_and_cause():
    with pytest.raises(Unreadable, match=r"t\.sy has undefined behaviour: line 3: 1 / 0 divides by zero"):
        load("int main() {\n  int a = 0;\n  return 1 / a;\n}\n", {".out": "0"})


def test_an_out_file_that_is_wrong_raises_no_false_alarm():
    with pytest.raises(Unreadable, match="line 1 is '6', but the program gives '5'"):
        load(ECHO, {".in": "5\n", ".out": "6\n3\n"})
    with pytest.raises(Unreadable, match="must end in a line with the exit status"):
        load(ECHO, {".in": "5\n", ".out": "hello\n"})


def test_the_out_file_is_trusted_where_the_evaluator_gives_up():
    assert load(ENDLESS, {".out": "0\n0\n"}).expected == Answer(b"0\n", 0)
    with pytest.raises(Unreadable, match=r"has no \.out file, and cannot be evaluated: line 1"):
        load(ENDLESS)


def test_a_file_with_no_main_is_not_a_program():
    with pytest.raises(Unreadable, match="there is no `int main"):
        load("")
