"""Takes commands, variables and private paths out of a copy.

They hide in many places: a runner with no name is named by its command, a version can name a class path, and a
trace names files. What a program prints is evidence, and may look like a path by chance, so there only what is known
to be private goes. Diagnostics lose every path outside the system's own folders.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings

from generator.core.outcome import Stream
from generator.core.program import Span
from generator.core.runner import Runner, executable_name, words_of
from generator.drive.campaign import named_apart
from smithweb.sharing.commands import withheld
from smithweb.sharing.copies import Copy, Sample
from smithweb.ui.markup import decoded

_PART = r"""/[^\s/:;,'"`()<>\[\]{}|&=]+"""
_SYSTEM = re.compile(r"/(?:dev|proc|etc|s?bin|lib\w*|usr/(?:s?bin|lib\w*|share|include))(?:/|$)")
_ANY_PATH = re.compile(rf"(?:(?<![\w/.…}}])|(?<=file://)|(?<= -[A-Za-z]))(?:{_PART}){{2,}}")
_STANDING_ALONE = r"(?:(?<![\w)\]])|(?<=-[A-Za-z]))"
"""Not as in `sum/root`, but as in `-I/root`."""
_HOMES = (rf"/(?:home|Users){_PART}", "/root")
_PLAIN_NAME = re.compile(r"[\w.+-]+(?: [\w.+-]+)?(?: #\d+)?")
_SHORTEST_SECRET = 8
_DIAGNOSTICS = ("stderr", "version")


def scrubbed(copy: Copy) -> Copy:
    names = _public_names(copy)
    private = _private(copy, names)

    def diagnostic(text: str) -> str:
        return _ANY_PATH.sub(_shortened, private(text))

    def walk(value: Any, clean: Callable[[str], str], text: str) -> Any:
        """`text` is the program that spans point into."""
        if isinstance(value, str):
            return names.get(value) or clean(value)
        if isinstance(value, bytes):
            return clean(decoded(value)).encode(errors="surrogateescape")
        if isinstance(value, tuple):
            return tuple(walk(each, clean, text) for each in value)
        if isinstance(value, Stream):
            # Floods that differ only in what was left out are told apart by their digests alone.
            kept = walk(value.kept, clean, text)
            return value if kept == value.kept else Stream.whole(kept)
        if isinstance(value, Span):
            return Span(len(private(text[: value.start])), len(private(text[: value.stop])))
        if not is_dataclass(value) or isinstance(value, type):
            return value
        text = value.program.text if isinstance(value, Sample) else text
        cleaners = {each.name: diagnostic if each.name in _DIAGNOSTICS else clean for each in fields(value)}
        return replace(value, **{name: walk(getattr(value, name), how, text) for name, how in cleaners.items()})

    key = PurePosixPath(copy.key).name if isinstance(copy.key, str) else copy.key
    facts = tuple((name, str(key) if value == copy.key else value) for name, value in copy.facts)
    clean: Copy = walk(replace(copy, key=key, facts=facts, runners=(), paths=()), private, "")
    return replace(clean, language=copy.language)


def _public_names(copy: Copy) -> dict[str, str]:
    """A name that is really a command gives way to the name of its executable."""
    commands = {runner.name: runner.command for runner in copy.runners}
    names = dict.fromkeys([*commands, *(each.runner for sample in copy.samples for each in sample.outcomes)])

    def public(name: str) -> str:
        bare = re.sub(r" (#\d+|\(\d+\))$", "", name)
        command = commands.get(name, bare)
        is_command = not _PLAIN_NAME.fullmatch(name) and (re.search(r"[/={$]", name) or bare in command)
        tells_value = name in commands and set(words_of(bare)[1:]) & set(withheld(command))
        return executable_name(name) if is_command or tells_value else name

    # Those that stay come first, so that no other is given their names.
    order = sorted(names, key=lambda name: public(name) != name)
    apart = named_apart(Runner(public(name), ()) for name in order)
    return {name: runner.name for name, runner in zip(order, apart, strict=True) if name != runner.name}


def _private(copy: Copy, names: dict[str, str]) -> Callable[[str], str]:
    """Removes what is known to belong to this installation."""
    literal: dict[str, str] = {}
    for runner in copy.runners:
        commands = [step.command.removesuffix(" {}") for step in runner.steps] + [runner.prefix, runner.host]
        literal |= {each: "…" for each in commands if " " in each and not _PLAIN_NAME.fullmatch(each)}
        # A path keeps the name of its file, below. A word of the program's own is evidence, and no secret.
        given = (value for each in commands for value in withheld(each) if not value.startswith("/"))
        values = [value for value in given if not any(value in each.program.text for each in copy.samples)]
        values += [word.partition("=")[2] for word in words_of(runner.command) if re.match(r"[A-Z_]+=", word)]
        values += [value for _, value in runner.variables]
        literal |= {value: "…" for value in values if len(value) >= _SHORTEST_SECRET}
    literal |= {runner.name: runner.name for runner in copy.runners if runner.name in literal} | names
    paths = {PurePosixPath(each) for each in _paths(copy) if each.startswith("/") and not _SYSTEM.match(each)}
    # A folder whose name holds a space or a bracket can only be matched as it is spelt.
    odd = {str(each) for path in paths for each in (path, *path.parents) if not re.fullmatch(_PART, f"/{each.name}")}
    roots = ({str(PurePosixPath(*path.parts[:3])) for path in paths} | odd) - {"/"}
    starts = "|".join([*map(re.escape, sorted(roots, key=len, reverse=True)), *_HOMES])
    spelt = map(re.escape, sorted(literal, key=len, reverse=True))
    pattern = re.compile("|".join([*spelt, rf"{_STANDING_ALONE}(?:{starts})(?!\w)(?:{_PART})*"]))
    return lambda text: pattern.sub(lambda match: literal.get(match[0]) or _shortened(match), text)


def _paths(copy: Copy) -> Iterator[str]:
    yield from (*copy.paths, str(settings.SMITH_HOME), str(Path.home()), str(Path(__file__).parents[2]))
    for runner in copy.runners:
        yield runner.folder
        lines = (runner.name, runner.command, runner.prefix, runner.host)
        for word in [word for line in lines for word in words_of(line)] + [value for _, value in runner.variables]:
            yield from (part[part.index("/") :] for part in re.split("[:=]", word) if re.match(r"(-\w*)?/", part))


def _shortened(match: re.Match[str]) -> str:
    """/home/NAME/src/clojure.jar -> …/clojure.jar. A last part with no suffix may be a person or a project."""
    path = PurePosixPath(match[0])
    if _SYSTEM.match(match[0]):
        return match[0]
    return f"…/{path.name}" if path.suffix and len(path.parts) > 3 else "…"
