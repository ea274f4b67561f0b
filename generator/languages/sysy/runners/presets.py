"""The ready-made runners, and the check that a runner can work at all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from generator.core.errors import SmithError
from generator.core.language import Preset
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.runner import Inspection, Runner
from generator.languages.sysy import reading
from generator.languages.sysy.options import CONTEST, SysySetup
from generator.languages.sysy.runners import steps, toolchain

_REFERENCES = {"g++": "gxx.toml", "clang": "clang.toml"}
_SAID = 1500


def _from_file(name: str, setup: SysySetup, flags: tuple[str, ...] = ()) -> list[Runner]:
    return steps.runners(steps.shipped(name), setup, flags)


def _reference(setup: SysySetup) -> list[Runner]:
    found = toolchain.installed(setup.prefix)
    return _from_file(_REFERENCES["clang" if "clang" in found and "g++" not in found else "g++"], setup)


def _of_compiler(name: str, title: str, description: str, file: str, *flags: str) -> Preset:
    return Preset(name, title, description, partial(_from_file, file, flags=flags), needs=("compiler",))


PRESETS = (
    Preset("reference", "SysY on g++ or clang", "the installed g++, or else clang, at -O0 and -O2", _reference),
    Preset(
        "steps",
        "My SysY compiler, with my own steps",
        "the steps in the file given by --steps",
        lambda setup: steps.runners(setup.steps, setup),
        needs=("steps",),
    ),
    _of_compiler("riscv", "My SysY compiler: PKU, RISC-V", "compiler -riscv IN -o OUT, under qemu", "riscv.toml"),
    _of_compiler("perf", "My SysY compiler: PKU, perf", "compiler -perf IN -o OUT, under qemu", "riscv.toml", "-perf"),
    _of_compiler("koopa", "My SysY compiler: PKU, Koopa", "compiler -koopa IN -o OUT, through koopac", "koopa.toml"),
    replace(
        _of_compiler(
            "contest", "My SysY compiler: contest", "compiler -S -o OUT IN, with and without -O1", "contest.toml"
        ),
        options={"dialect": CONTEST},
    ),
)


def runner(text: str) -> Runner:
    """`g++ -O3` and `clang -Os` are short forms. Any other command must both build and run the program."""
    tool, _, flags = text.strip().partition(" ")
    if tool in _REFERENCES and "{}" not in text:
        return replace(_from_file(_REFERENCES[tool], SysySetup(), (flags,))[0], short=text.strip())
    plain = Runner.of(text)
    return replace(steps.runner(plain.name, plain.steps), files=(("runtime.c", steps.shipped("runtime.c")),))


def inspect(runner: Runner, control: Program, run: Callable[[Program], Outcome]) -> Inspection:
    outcome = run(control)
    result = reading.read(control, outcome)
    if fault := result.trouble or result.complaint:
        step, last = runner.steps[len(outcome.steps) - 1], outcome.last
        said = (last.stderr.text + last.stdout.text).strip()[-_SAID:]
        raise SmithError(
            f"{runner.name} fails on an empty main ({fault}), so no other program was tried.\n"
            f"The step `{step.name}` ended with status {last.status}: {step.command}\n{said}".strip()
        )
    tool = runner.steps[0].command.split()[0]
    return Inspection(toolchain.version(tool, runner.prefix) if tool in _REFERENCES else "")
