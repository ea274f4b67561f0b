"""Flags made from a language's declarations, and those that several commands share."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from generator.core.errors import SmithError
from generator.core.home import cores
from generator.core.options import Fields, Option, Shape, Value, flag
from generator.core.program import MAX_PROGRAM_BYTES, decode
from generator.languages import registry

FieldsT = TypeVar("FieldsT", bound=Fields)

MAX_JOBS = 256
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 120}


class Seconds(click.ParamType[float, Any]):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = click.FLOAT.convert(value, param, ctx)
        if not 0 < seconds < math.inf:
            self.fail(f"{value} is not a positive number of seconds.", param, ctx)
        return seconds


def language_flag() -> click.Option:
    """`main` reads it before the command is built, since it decides what the other flags are."""
    text = f"one of {', '.join(registry.names())}; it decides the other flags"
    return click.Option(["--lang"], metavar="L", expose_value=False, help=text)


def jobs_flag() -> click.Option:
    return click.Option(
        ["--jobs"], type=click.IntRange(1, MAX_JOBS), default=min(cores(), MAX_JOBS), help="how many to run at once"
    )


def declared_flags(fields: type[Fields], *shapes: Shape) -> list[click.Parameter]:
    """A flag for each field, or for each of these shapes. One that is not given has the value None."""
    return [_flag(name, option) for name, option in fields.declared().items() if not shapes or option.shape in shapes]


def _flag(name: str, option: Option) -> click.Option:
    names = [flag(name), name]
    if option.shape is Shape.SWITCH:
        return click.Option(names, is_flag=True, default=None, help=option.help)
    if option.shape is Shape.NUMBER:
        text = f"{option.help}  [default: {option.default}; {option.low} to {option.high}]"
        return click.Option(names, type=int, metavar="N", help=text)
    text = f"{option.help}  [default: {option.default}]" if option.default else option.help
    if option.shape is Shape.CHOICE:
        return click.Option(names, type=click.Choice(option.choices, case_sensitive=False), help=text)
    return click.Option(names, metavar=option.shape.name, help=text)


def filled(fields: type[FieldsT], given: Mapping[str, Any], defaults: Mapping[str, Value] | None = None) -> FieldsT:
    """The fields, from the flags that were given and then from `defaults`. Other flags are passed over."""
    values = dict(defaults or {})
    for name, option in fields.declared().items():
        if (value := given.get(name)) is not None:
            if option.shape is Shape.FILE:
                path, value = value, read_text(Path(value))
                if not value.strip():
                    raise SmithError(f"{path}, given as {flag(name)}, is empty.")
            elif option.shape is Shape.PATH and Path(value).exists():
                value = str(Path(value).absolute())
            values[name] = value
    return fields.of(values)


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return decode(file.read(MAX_PROGRAM_BYTES + 1), str(path))


def refuse_both(given: Mapping[str, Any], one: str, other: str) -> None:
    if given[one] and given[other]:
        raise SmithError(f"Give {flag(one)} or {flag(other)}, not both.")
