"""The entry points. Each picks the language and the command, and turns errors into messages and exit codes."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NoReturn

import click

from generator.core.errors import SmithError
from generator.core.language import Language
from generator.core.options import flag
from generator.languages import registry

BAD_USAGE = 2
INTERRUPTED = 130


def smith() -> NoReturn:
    _start()


def clojure_smith() -> NoReturn:
    _start(stand_in="clojure")


def sysy_smith() -> NoReturn:
    _start(stand_in="sysy")


def _start(stand_in: str = "") -> NoReturn:
    status = main(sys.argv[1:], stand_in)
    gc.freeze()  # Python's search for cycles at exit would be a good part of a short run.
    sys.exit(status)


def main(words: Sequence[str], stand_in: str = "") -> int:
    """With `stand_in`, behave as that language's older tool: its feature set, and no known divergence excused."""
    name = f"{stand_in}-smith" if stand_in else "smith"
    verb = words[0] if words and words[0] in ("drive", "reduce", "runners") else ""
    rest = ["--help" if word == "-hh" else word for word in words[bool(verb) :]]
    for number in (signal.SIGINT, signal.SIGTERM):  # A script's background job inherits an ignored SIGINT.
        signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # What programs print need not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command = _command(verb, rest, stand_in)
        with command.make_context(f"{name} {verb}".strip(), rest) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except SmithError as error:
        click.echo(f"Error: {error}", err=True)
    except OSError as error:
        click.echo(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}", err=True)
    return BAD_USAGE


def _command(verb: str, words: Sequence[str], stand_in: str) -> click.Command:
    """Each command's module is imported only when it is used, so that printing a program starts fast."""
    named = _named_language(words) or (registry.get(stand_in) if stand_in else None)
    if verb == "runners":
        from generator.cli import runners

        return runners.command(named)
    if verb == "reduce":
        from generator.cli import reduce

        return reduce.command(named or _language_of_file(words, reduce.command(None)))

    def command_for(language: Language[Any]) -> click.Command:
        defaults = language.stand_in if stand_in else {}
        if verb == "drive":
            from generator.cli import drive

            return drive.command(language, defaults, known=not stand_in)
        from generator.cli import generate

        return generate.command(language, defaults)

    command = command_for(named or registry.get(registry.DEFAULT))
    implied = None if named else _language_of_flags(words, command)
    return command_for(implied) if implied else command


def _named_language(words: Sequence[str]) -> Language[Any] | None:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word == "--lang" or word.startswith("--lang="):
            return registry.get(word.partition("=")[2] or following)
    return None


def _language_of_flags(words: Sequence[str], default: click.Command) -> Language[Any] | None:
    """The language with a preset that needs a flag which the default one lacks, such as the compiler to test."""
    given = {word.partition("=")[0] for word in takewhile("--".__ne__, words) if word.startswith("--")}
    foreign = given - {"--help", *(name for parameter in default.params for name in parameter.opts)}
    for language in map(registry.get, registry.names() if foreign else ()):
        if any(flag(need) in foreign for preset in language.presets() for need in preset.needs):
            return language
    return None


def _language_of_file(words: Sequence[str], plain: click.Command) -> Language[Any] | None:
    """By the extension of the one word that is a file and not a flag's value."""
    options = (each for each in plain.params if isinstance(each, click.Option) and each.is_flag)
    switches = {"--", *(name for option in options for name in (*option.opts, *option.secondary_opts))}
    for before, word in zip(["", *words], words, strict=False):
        is_value = before.startswith("-") and "=" not in before and before not in switches
        if not is_value and not word.startswith("-"):
            return registry.for_file(Path(word))
    return registry.get(registry.DEFAULT)
