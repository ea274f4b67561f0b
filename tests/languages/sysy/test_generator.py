import hashlib
import os
import re
import subprocess
import sys
from functools import cache

import pytest

from generator.core.errors import SmithError
from generator.core.header import regenerate
from generator.core.tree import nodes
from generator.languages.sysy import forms
from generator.languages.sysy.constructs import Construct, breaches, constructs
from generator.languages.sysy.evaluate.library import LIBRARY
from generator.languages.sysy.language import LANGUAGE
from generator.languages.sysy.options import CONTEST, PKU, SysyOptions
from generator.languages.sysy.parser import parse
from tests.benchmarks.bench_sysy_agreement import disagreements
from tests.languages.sysy.compilers import REFERENCES, answers
from tests.languages.sysy.student import FAULTS, compile_text
from tests.toolchains import need

right = cache(compile_text)


@cache
def sample(count, **options):
    return [LANGUAGE.generate(seed, SysyOptions(**options)) for seed in range(count)]


@pytest.mark.parametrize("dialect", [PKU, CONTEST])
def test_gxx_clang_and_the_sanitizers_agree_with_the_evaluator(dialect):
    need("g++", "clang++")
    assert not list(disagreements(range(10), SysyOptions(dialect=dialect)))


def test_gxx_agrees_under_the_other_options(tmp_path):
    need("g++")
    programs = [
        *sample(3, dialect=CONTEST, putf=True, timers=True),
        *sample(3, forward_decls=True),
        *sample(2, max_array_dim=5, max_block_depth=10, max_expr_complexity=50),
        *(program for level in range(1, 9) for program in sample(12, level=level, dialect=PKU)[:2]),
    ]
    assert answers(programs, REFERENCES["g++ -O0"], tmp_path) == [program.expected for program in programs]


@pytest.mark.parametrize("dialect", [PKU, CONTEST])
@pytest.mark.parametrize("level", range(1, 9))
def test_a_level_uses_its_chapter_and_no_later_one(level, dialect):
    trees = [parse(program.text).tree for program in sample(12, level=level, dialect=dialect)]
    assert not any(breaches(tree, dialect, level) for tree in trees)
    assert level == 2 or any(breaches(tree, dialect, level - 1) for tree in trees)
    assert len({program.expected for program in sample(12, level=level, dialect=dialect)}) > 6


def test_the_whole_language_appears():
    programs = [*sample(60), *sample(30, dialect=CONTEST), *sample(3, dialect=CONTEST, putf=True, timers=True)]
    every = [node for program in programs for node in nodes(program.tree)]
    assert {node.text for node in every if node.kind == forms.BINARY} == set(forms.PRECEDENCE)
    assert {node.text for node in every if node.kind == forms.UNARY} == set("+-!")
    assert {node.kind for node in every} >= forms.STATEMENTS | forms.EXPRESSIONS
    assert {forms.name_of(node) for node in every if node.kind == forms.CALL} >= set(LIBRARY) - {"getfarray"}
    assert any(
        node.kind == forms.CALL and forms.name_of(node) == forms.name_of(function)
        for function in every
        if function.kind == forms.FUNCTION
        for node in nodes(function)
    )


@pytest.mark.parametrize("fault", FAULTS)
def test_programs_reach_the_code_of_each_planted_fault(fault):
    def reaches(program):
        try:
            return compile_text(program.text, fault) != right(program.text)
        except (Exception, SystemExit):
            return True

    assert any(map(reaches, sample(60)))


def test_a_counter_that_a_continue_took_past_its_end_is_no_subscript():
    assert LANGUAGE.generate(954, SysyOptions()).expected


def test_a_repair_that_breaks_a_type_is_given_up():
    assert LANGUAGE.generate(10784, SysyOptions()).expected


def test_the_bytes_belong_to_this_generator_version():
    """When this fails on purpose, raise `Sysy.version` along with the digest."""
    text = "".join(program.text for program in [*sample(60), *sample(30, dialect=CONTEST)])
    assert (LANGUAGE.version, hashlib.sha256(text.encode()).hexdigest()[:12]) == (2, "46c65ab789a3")


def smith(entry, *words, **variables):
    command = [sys.executable, "-c", f"from generator.cli.main import {entry}; {entry}()", *words]
    return subprocess.run(command, capture_output=True, check=True, env=os.environ | variables).stdout.decode()


def test_the_command_gives_the_same_bytes_under_any_hash_seed():
    assert smith("smith", "--lang", "sysy", "--seed", "7", PYTHONHASHSEED="123") == sample(60)[7].text


def test_the_header_makes_the_program_again():
    program = sample(30, dialect=CONTEST)[4]
    assert regenerate(LANGUAGE, program.text) == program


def test_out_dir_writes_the_files_of_the_course(tmp_path):
    smith("smith", "--lang", "sysy", "--seeds", "0-3", "--out-dir", str(tmp_path))
    for seed, program in enumerate(sample(60)[:4]):
        text, stdin, out = ((tmp_path / f"seed-{seed}{suffix}").read_bytes() for suffix in (".sy", ".in", ".out"))
        assert (text.decode(), stdin.decode()) == (program.text, program.stdin)
        assert out == program.expected.stdout + b"%d\n" % program.expected.status


def test_sysy_smith_keeps_to_its_subset():
    for program in sample(15, **LANGUAGE.stand_in):
        assert not {Construct.ARRAY, Construct.FLOAT, Construct.CONSTANT} & constructs(program.tree).keys()
        assert (program.stdin, program.expected.status) == ("", 0)
        assert program.expected.stdout
    assert smith("sysy_smith", "--seed", "2", "--no-argc", "--no-forward-decls").endswith("  return 0;\n}\n")


def test_forward_decls_writes_prototypes_and_then_callers_first():
    text = smith("sysy_smith", "--seed", "2", "--forward-decls", "--max-funcs", "3")
    assert re.search(r"^(int|void) \w+\(.*\);\n", text, re.MULTILINE)
    defined = [item for item in parse(text).tree.children if item.kind == forms.FUNCTION and len(item.children) == 3]
    assert forms.name_of(defined[0]) == "main"


@pytest.mark.parametrize(
    ("option", "construct"),
    [
        ("no_arrays", Construct.ARRAY),
        ("no_consts", Construct.CONSTANT),
        ("no_loops", Construct.WHILE),
        ("no_comments", Construct.COMMENT),
    ],
)
def test_a_feature_can_be_switched_off(option, construct):
    assert not any(construct in constructs(program.tree) for program in sample(10, **{option: True}))


def test_the_size_flags_hold():
    for program in sample(10, max_funcs=2, max_array_dim=1, max_array_len_per_dim=3, no_consts=True):
        every = list(nodes(program.tree))
        assert sum(node.kind == forms.FUNCTION for node in every) <= 3
        assert all(len(node.children) <= 1 for node in every if node.kind == forms.SIZES)
        assert all(int(count) <= 3 for count in re.findall(r"putarray\((\d+)", program.text))


@pytest.mark.parametrize(
    "options", [{"putf": True}, {"level": 5, "return_zero": True}, {"forward_decls": True, "no_forward_decls": True}]
)
def test_options_that_contradict_each_other_are_refused(options):
    with pytest.raises(SmithError):
        SysyOptions(**options)
