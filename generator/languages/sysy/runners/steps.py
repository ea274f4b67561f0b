"""Makes runners from a file of steps. The presets are such files too."""

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.core.errors import SmithError
from generator.core.runner import Runner, Step
from generator.languages.sysy.options import SysySetup
from generator.languages.sysy.runners import toolchain

_HERE = Path(__file__).parent
_RUNTIMES = ("runtime.c", "runtime32.s")
_PLACEHOLDER = re.compile(r"(?<!\$)\{([\w.+-]+)\}")
_OURS = ("dir", "compiler", "flags")


def shipped(name: str) -> str:
    return (_HERE / name).read_text()


def runner(name: str, steps: Sequence[Step], prefix: str = "") -> Runner:
    """With the runtime libraries that its steps name."""
    files = tuple((file, shipped(file)) for file in _RUNTIMES if any(file in step.command for step in steps))
    # With a command after it, the shell says on stderr that a program was killed. The status alone cannot tell,
    # because `main` may return 139.
    last = replace(steps[-1], command=steps[-1].command.rstrip("; \n") + "; exit")
    return Runner(name, (*steps[:-1], last), prefix=prefix, files=files)


def runners(text: str, setup: SysySetup, flags: Sequence[str] = ()) -> list[Runner]:
    """One for each entry of `flags`, or else of the file's own."""
    table = _read(text)
    steps = [Step(**row) for row in table["step"]]
    named = list(dict.fromkeys(name for step in steps for name in _PLACEHOLDER.findall(step.command)))
    if unknown := [name for name in named if name not in (*_OURS, *toolchain.TOOLS)]:
        known = ", ".join(f"{{{name}}}" for name in ("", *_OURS, *toolchain.TOOLS))
        raise SmithError(f"The steps file names {{{unknown[0]}}}. It can name {known}.")
    if "compiler" in named and not setup.compiler:
        raise SmithError("These steps name {compiler}, so they need --compiler.")
    words = toolchain.require([name for name in named if name in toolchain.TOOLS], setup.prefix)
    words |= {"dir": "{dir}", "compiler": shlex.quote(setup.compiler)}
    title = table.get("name") or Path(setup.compiler).name or "steps"
    return [
        runner(
            " ".join(f"{title} {each} {setup.compiler_flags}".split()),
            _filled(steps, words | {"flags": each}, setup.compiler_flags),
            setup.prefix,
        )
        for each in flags or table.get("flags") or [""]
    ]


def _filled(steps: Sequence[Step], words: Mapping[str, str], more_flags: str) -> tuple[Step, ...]:
    commands = [_PLACEHOLDER.sub(lambda match: words[match[1]], step.command).strip() for step in steps]
    commands[0] = f"{commands[0]} {more_flags}".strip()
    return tuple(Step(command, step.name, step.artifact) for command, step in zip(commands, steps, strict=True))


def _read(text: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise SmithError(f"The steps file is not valid TOML: {error}.") from None
    _check(table, {"name": str, "flags": list, "step": list}, ("step",), "The steps file")
    if not all(isinstance(each, str) for each in table.get("flags", ())):
        raise SmithError('`flags` in the steps file must be a list of strings, such as ["-O0", "-O1"].')
    for number, row in enumerate(table["step"], 1):
        _check(row, {"name": str, "command": str, "artifact": str}, ("name", "command"), f"Step {number}")
    if not any("{}" in row["command"] for row in table["step"]):
        raise SmithError("No step names the program. Write {} where its file goes.")
    return table


def _check(table: object, types: Mapping[str, type], required: Sequence[str], what: str) -> None:
    if not isinstance(table, dict):
        raise SmithError(f"{what} must be a table: start it with [[step]].")
    for key, value in table.items():
        if key not in types:
            raise SmithError(f"{what} has the key `{key}`. Its keys are {', '.join(types)}.")
        if not isinstance(value, types[key]):
            raise SmithError(f"{what} needs a {'list' if types[key] is list else 'string'} for `{key}`.")
    for key in required:
        if not table.get(key):
            raise SmithError(f"{what} has no {'[[step]]' if key == 'step' else f'`{key}`'}.")
