"""A finding's title."""

from collections.abc import Sequence
from typing import Any

from generator.core.evidence import Blame
from generator.core.language import Language
from generator.judge.baseline import suspects
from generator.judge.signature import Kind, Signature

_LONGEST_VALUE = 40
_MOST_NAMED = 3


def title(
    language: Language[Any], signature: Signature, blame: Blame | None, runners: Sequence[str], reproducer: str
) -> str:
    """Such as `quot: -1 on nightly, 0 on 1.12.5`, with the suspects first."""
    if blame is None:
        line = reproducer.strip()
        fits = 0 < len(line) <= _LONGEST_VALUE and line.isprintable()
        return f"{line}: {signature.title}" if fits else signature.title
    if blame.conclusive and (known := [each for each in language.known() if each.name == blame.operation]):
        return known[0].title
    wrong = suspects(signature, runners)
    by_value: dict[str, list[str]] = {}
    for runner, value in sorted(blame.values, key=lambda pair: pair[0] not in wrong):
        by_value.setdefault(value, []).append(runner)
    if len(by_value) < 2 or signature.kind not in (Kind.DIFFER, Kind.FAIL):
        return signature.title if blame.operation in signature.title else f"{blame.operation}: {signature.title}"
    parts = (f"{_short(value)} on {_named(names)}" for value, names in by_value.items())
    return f"{blame.operation}: {', '.join(parts)}"


def _short(value: str) -> str:
    value = value.strip("\n").replace("\n", "\\n") or "nothing"
    return value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 1] + "…"


def _named(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} others"
