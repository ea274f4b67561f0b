"""One fault in one case, named so that the same fault gets the same name in any case and on any machine."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from generator.core.evidence import Blame
from generator.core.language import Language
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.drive.case import Case
from generator.judge.likeness import likeness
from generator.judge.signature import Kind, Signature

FORM = 3
"""Of the keys. It rises when the same fault would get another key; stored findings then get theirs again."""


@dataclass(frozen=True)
class Reproducer:
    program: Program
    signature: Signature
    outcomes: tuple[Outcome, ...]
    tokens: int
    blame: Blame | None = None
    confirmed: bool = False
    """It was run cold. Only the first reproducer of each key is."""
    reproduced: int = 1
    attempts: int = 1
    runs: int = 0
    """How many runs its reduction took."""


@dataclass(frozen=True)
class Cause:
    key: str
    """Cases with equal keys are one finding."""
    title: str
    signature: Signature
    operation: str
    case: Case
    """The case that was triaged, or for a later cause, what remained of it once the earlier ones were harmless."""
    blame: Blame | None = None
    """In `case.program`."""
    reproducer: Reproducer | None = None
    """None when the case joined a key that was `seen`, with no full reduction."""
    known: tuple[str, ...] = ()
    """Set when it turned out to be a known divergence after all, and so is no finding."""
    unreduced: str = ""
    """Why its triage failed."""


def unexplained(case: Case) -> Cause:
    """For a case that is not triaged: its signature is all that tells it from others."""
    assert case.signature
    return Cause(case.signature.key, case.signature.title, case.signature, "", case)


def attributed(language: Language[Any], case: Case, name: str) -> Cause:
    """For a case of a known divergence, with the key that a conclusive blame on it gives."""
    assert case.signature
    title = next(each.title for each in language.known() if each.name == name)
    return Cause(_key(language, [name]), title, case.signature, name, case)


def key_of(
    language: Language[Any], signature: Signature, reproducer: Program, outcomes: Sequence[Outcome], blame: Blame | None
) -> str:
    """It depends on the reduced failure alone, so the order in which cases are triaged changes no finding."""
    if blame and blame.conclusive:
        parts = [blame.operation]
    elif signature.kind is Kind.UNSTABLE:  # What makes a runner differ from itself is rarely in the program.
        parts = [signature.key]
    elif (own := language.likeness(reproducer, outcomes)) is not None:
        parts = [signature.key, own]
    else:
        tokens = language.syntax().tokens(reproducer.text)
        who = " ".join(blame.culprits) if blame and blame.culprits else signature.key
        parts = [who, blame.operation if blame else "", likeness(blame, tokens)]
    return _key(language, parts)


def _key(language: Language[Any], parts: Sequence[str]) -> str:
    text = "\n".join([str(FORM), language.name, *parts])
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
