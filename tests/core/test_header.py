import pytest

from generator.core.header import regenerate
from generator.languages.clojure.language import LANGUAGE

PROGRAM = LANGUAGE.generate(3, LANGUAGE.options(max_funcs=1))


@pytest.mark.parametrize("text", [PROGRAM.text.replace("\n", "\r\n"), PROGRAM.text.rstrip(), PROGRAM.text + "\n\n"])
def test_a_generated_program_is_recognised_after_an_editor_has_saved_it(text):
    assert regenerate(LANGUAGE, text) == PROGRAM


def test_an_edited_program_is_not_taken_for_the_generated_one():
    assert regenerate(LANGUAGE, PROGRAM.text + "(println 1)\n") is None
