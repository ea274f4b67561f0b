"""The flags that choose runners, for every command that runs programs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import click

from generator.cli.flags import declared_flags, filled
from generator.core.errors import SmithError
from generator.core.language import Language
from generator.core.options import flag
from generator.core.runner import Runner, short_name
from generator.drive.campaign import named_apart, preset_named

_DECLARATIONS = {
    "name": ("NAME", "what to call runner I, counting from 0"),
    "dialect": ("D", "the dialect that runner I implements"),
    "host": ("CMD", "a command that serves runner I warm"),
}


def runner_flags(language: Language[Any]) -> list[click.Parameter]:
    presets = ", ".join(preset.name for preset in language.presets())
    return [
        click.Option(["--runner"], multiple=True, metavar="CMD", help="a command to test; {} is the program's file"),
        *(
            click.Option([f"--runner-{field}"], type=(int, str), multiple=True, metavar=f"I {metavar}", help=text)
            for field, (metavar, text) in _DECLARATIONS.items()
        ),
        click.Option(["--preset"], metavar="NAME", help=f"ready-made runners: {presets}"),
        *declared_flags(language.setup),
        click.Option(["--unconfined"], is_flag=True, help="run scripts that people brought with no sandbox"),
    ]


def preset_asked(language: Language[Any], given: Mapping[str, Any]) -> str | None:
    """The preset that the flags name or imply. None when `--runner` alone says what to run."""
    if given["preset"]:
        return preset_named(language, given["preset"]).name
    for preset in language.presets():
        if preset.needs and all(given.get(name) for name in preset.needs):
            # A file of the campaign's own does not overrule `--runner`; a compiler to test does join it.
            return preset.name if not given["runner"] or set(preset.needs) & set(language.setup.declared()) else None
    return None if given["runner"] else preset_named(language).name


def typed_runner(language: Language[Any], text: str, given: Mapping[str, Any]) -> Runner:
    runner = language.equip(language.runner(text), filled(language.setup, given))
    return replace(runner, name=short_name(runner.name))


def chosen_runners(
    language: Language[Any], given: Mapping[str, Any], *, before: Sequence[Runner] = ()
) -> tuple[Runner, ...]:
    """The preset's runners, then each `--runner`. Those `before` them are not counted by `--runner-name`."""
    runners: list[Runner] = []
    if name := preset_asked(language, given):
        preset = preset_named(language, name)
        for need in preset.needs:
            if not given.get(need):
                raise SmithError(f"The preset {name} needs {flag(need)}.")
        runners += preset.runners(filled(language.setup, given))
    runners += [typed_runner(language, text, given) for text in given["runner"]]
    for field in _DECLARATIONS:
        for index, value in given[f"runner_{field}"]:
            if not 0 <= index < len(runners):
                raise SmithError(f"--runner-{field} names runner {index}, but they run from 0 to {len(runners) - 1}.")
            runners[index] = replace(runners[index], **{field: value})
    return named_apart([*before, *runners])
