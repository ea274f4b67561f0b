"""What two reproducers of one fault have in common, and two faults in one operation do not."""

import re
from collections.abc import Sequence

from generator.core.evidence import Blame

_INTEGER = re.compile(r"[-+]?\d{1,30}N?")
_DECIMAL = re.compile(r"[-+]?\d+(\.\d*|(\.\d*)?[eE][-+]?\d+|/\d+)M?|##\S+")
_NEAR = 2


def sort_of(text: str) -> str:
    """A value or a token, less the details that a reduction leaves to chance: `-7` and `-1` are alike."""
    if _INTEGER.fullmatch(text):
        number = int(text.rstrip("N"))
        return "large" if abs(number) >= 2**31 - 1 else "negative" if number < 0 else "integer"
    if _DECIMAL.fullmatch(text):
        return "decimal"
    return text[0] if text[:1] in ('"', "'", "[", "(", "{", ":", "\\") else text


def symptom(blame: Blame) -> str:
    """How the values differ."""
    values = list(dict.fromkeys(value for _, value in sorted(blame.values)))
    if len(values) == 2 and all(map(_INTEGER.fullmatch, values)):
        one, other = (int(value.rstrip("N")) for value in values)
        return f"off by {other - one}" if abs(other - one) <= _NEAR else "far off"
    return ""


def likeness(blame: Blame | None, tokens: Sequence[str]) -> str:
    """Of a reproducer with these tokens. Where the arguments are known they say all; their context is chance."""
    if blame and blame.likeness:
        return blame.likeness
    if blame and blame.arguments:
        return " ".join([symptom(blame), *sorted(set(map(sort_of, blame.arguments)) - {"integer"})])
    return " ".join(sorted(set(map(sort_of, tokens))))
