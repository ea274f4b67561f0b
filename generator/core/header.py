"""The first line of a generated program: the command that makes it again."""

import shlex
from typing import Any

from generator.core.errors import SmithError
from generator.core.language import Language
from generator.core.options import Options
from generator.core.program import Program


def command(language: Language[Any], seed: int, options: Options) -> str:
    return shlex.join(["smith", f"--lang={language.name}", f"--seed={seed}", *options.flags()])


def header(language: Language[Any], seed: int, options: Options) -> str:
    """With its newline; empty under `--quiet`."""
    if options.quiet:
        return ""
    return f"{language.comment} {command(language, seed, options)} # generator version {language.version}\n"


def regenerate(language: Language[Any], text: str) -> Program | None:
    """The generated program, with its typed tree, if the header of `text` gives `text` again."""
    text = _as_any_editor_saves(text)
    line, start = text.partition("\n")[0], f"{language.comment} smith --lang={language.name} --seed="
    if not line.startswith(start):
        return None
    try:
        seed, *flags = shlex.split(line.removeprefix(start), comments=True)
        program = language.generate(int(seed), language.options.from_flags(flags))
    except (ValueError, SmithError):
        return None
    return program if _as_any_editor_saves(program.text) == text else None


def _as_any_editor_saves(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")
