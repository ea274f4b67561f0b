"""What each planted fault is in, and the search for generated programs that hit it."""

from functools import cache
from typing import NamedTuple

from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.judge.signature import Signature
from generator.judge.verdict import judge

HANG_SECONDS = 3


class Fault(NamedTuple):
    kind: str
    operation: str
    """What a right blame names."""
    context: str = ""
    """What else a program needs in order to show it."""


FAULTS = {
    "quot-floors": Fault("arithmetic", "quot"),
    "quot-narrow": Fault("arithmetic", "quot"),
    "rem-sign": Fault("arithmetic", "rem"),
    "shift-unmasked": Fault("arithmetic", "bit-shift-left"),
    "max-negative": Fault("arithmetic", "max"),
    "or-low-bit": Fault("arithmetic", "bit-or"),
    "odd-negative": Fault("arithmetic", "odd?"),
    "reverse-drops": Fault("collections", "reverse"),
    "conj-front": Fault("collections", "conj"),
    "merge-left": Fault("collections", "merge"),
    "dissoc-last": Fault("collections", "dissoc"),
    "pop-twice": Fault("collections", "pop"),
    "filterv-first": Fault("collections", "filterv"),
    "join-empty": Fault("strings", "join"),
    "subs-short": Fault("strings", "subs"),
    "includes-empty": Fault("strings", "includes?"),
    "and-short": Fault("macro", "and"),
    "for-skips": Fault("macro", "for"),
    "reset-lost": Fault("state", "reset!"),
    "swap-twice": Fault("state", "swap!"),
    "subvec-throws": Fault("throw", "subvec"),
    "mod-hangs": Fault("hang", "mod"),
    "add-in-mapv": Fault("context", "unchecked-add", "mapv"),
    "subs-in-swap": Fault("context", "subs", "swap!"),
    "empty-subvec": Fault("context", "empty?", "subvec"),
    "vec-of-range": Fault("context", "vec", "range"),
}


class Hit(NamedTuple):
    seed: int
    program: Program
    signature: Signature
    outcomes: tuple[Outcome, ...]


@cache
def generated(language, seed, options):
    """Each fault is looked for in the same programs."""
    return language.generate(seed, options).stored()


def hits(panel, name, options, seeds):
    """The programs that pass on the panel's first runner and fail on its second, which has this fault."""
    fault, language = FAULTS[name], panel.language
    for seed in seeds:
        program = generated(language, seed, options)
        if not all(f"{word} " in program.text for word in (fault.operation, fault.context)):
            continue
        outcomes = panel.run(program, timeout=HANG_SECONDS if fault.kind == "hang" else None)
        if "Syntax error" in outcomes[1].last.stderr.text:
            continue  # A planted function is no longer inlined, and so gives no primitive. That is not the fault.
        if (signature := judge(language, program, outcomes)) and not judge(language, program, outcomes[:1]):
            yield Hit(seed, program, signature, outcomes)
