"""Whatever is done to a valid input, its reader gives a result or a `SmithError`."""

import random
import re
from contextlib import suppress
from functools import partial

import pytest

from generator.core.errors import SmithError
from generator.core.header import header, regenerate
from generator.core.seeds import Seeds
from generator.languages import registry
from generator.languages.sysy.options import SysySetup
from generator.languages.sysy.runners import steps

ODD = (*"()[]{}'\"`\\#$;,.-=@^~%&|<>*/\n\r\t\0\x1b\xa0é٣²😀\ufeff", "", "0", "-1", "1e999", "0x", "9" * 20, "9" * 5000)
STEPS = 'name = "a"\nflags = ["", "-O1"]\n[[step]]\nname = "b"\ncommand = "{compiler} {flags} {}"\nartifact = "c.s"\n'


def mutated(text, chance):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, other = chance.randrange(len(pieces) + 1), chance.randrange(len(pieces) + 1)
        alike = [each for each in pieces if each[:1].isalnum() == "".join(pieces[at : at + 1]).isalnum()] or [""]
        new = chance.choice(([], [chance.choice(ODD)], [chance.choice(alike)], pieces[other : other + 9]))
        pieces[at : at + chance.choice((0, 1, 1, 1, 4, len(pieces)))] = new
    return "".join(pieces)


def read_program(language, text):
    with suppress(SmithError):
        language.load(f"prog{language.extensions[0]}", text, lambda _: None)
    syntax = language.syntax()
    syntax.tokens(syntax.render(syntax.parse(text)))


def read_header(language, line):
    regenerate(language, line)


def readers():
    """By name: a function of a text, and one that gives a valid text for a seed."""
    found = {
        "seeds": (Seeds.parse, lambda _: "-5--1, 7,10-99"),
        "steps": (lambda text: steps.runners(text, SysySetup(compiler="cc")), lambda _: STEPS),
    }
    for language in map(registry.get, registry.names()):
        found[language.name] = partial(read_program, language), partial(generated, language)
        found[f"{language.name} header"] = partial(read_header, language), partial(full_header, language)
    return found


def generated(language, seed):
    return language.generate(seed, language.options(quiet=True)).text


def full_header(language, seed):
    numbers = (f" --{name}={option.low}" for name, option in language.options.declared().items() if option.high)
    return header(language, seed, language.options()).replace(" # g", "".join(numbers) + " # g")


@pytest.mark.parametrize("name", readers())
def test_only_a_clear_error_comes_out(name):
    read, valid = readers()[name]
    chance, text = random.Random(name), valid(1)
    read(text)
    for _ in range(25):
        with suppress(SmithError):
            read(mutated(text, chance))
