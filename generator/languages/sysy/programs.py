"""Makes programs with their right answers: from a seed, from an edited tree, or from the course's files."""

import re
from collections.abc import Callable

from generator.core.errors import Unreadable
from generator.core.program import Answer, Program
from generator.core.tree import Node
from generator.languages.sysy import forms
from generator.languages.sysy.constructs import Construct, constructs
from generator.languages.sysy.evaluate.machine import Invalid, Refused, TooLong
from generator.languages.sysy.evaluate.program import Evaluation, evaluate
from generator.languages.sysy.printer import render

_INPUT_NOTE = "// stdin: "
_NOTED_INPUT = re.compile(rf"^{_INPUT_NOTE}([^\r\n]*)", re.MULTILINE)
_FITS_A_COMMENT = re.compile(r"[ -\[\]-~]{1,2000}")
_FEATURES = {
    Construct.ARRAY: "arrays",
    Construct.CONSTANT: "consts",
    Construct.WHILE: "loops",
    Construct.COMMENT: "comments",
}


def is_note(node: Node) -> bool:
    """A comment that we put in front of a program, and which is no part of its tree."""
    return node.kind == forms.COMMENT and node.text.startswith((_INPUT_NOTE, "// smith "))


def written(tree: Node, stdin: str, evaluation: Evaluation, header: str = "") -> Program:
    """Input of one line is repeated in a comment, so that the file can be passed on by itself."""
    if _FITS_A_COMMENT.fullmatch(stdin):
        header += f"{_INPUT_NOTE}{stdin}\n"
    if forms.CRLF in tree.text:
        header = header.replace("\n", "\r\n")
    return Program(header + render(tree), stdin, evaluation.answer, tree=tree)


def features(tree: Node, stdin: str) -> tuple[str, ...]:
    used = constructs(tree)
    named = [name for construct, name in _FEATURES.items() if construct in used]
    return (*named, *["input"] * bool(stdin), *["crlf"] * (forms.CRLF in tree.text))


def out_file(answer: Answer) -> bytes:
    """The course's format: the output, a newline if it lacks one, then the exit status."""
    gap = b"\n" if answer.stdout and not answer.stdout.endswith(b"\n") else b""
    return answer.stdout + gap + b"%d\n" % answer.status


def _stated_answer(name: str, text: str) -> Answer:
    printed, newline, status = text.replace("\r\n", "\n").rstrip().rpartition("\n")
    if not re.fullmatch(r"\s*[0-9]{1,3}", status):
        raise Unreadable(f"{name}: its .out file must end in a line with the exit status, not in {status[:40]!r}.")
    return Answer((printed + newline).encode(), int(status))


def load(name: str, text: str, beside: Callable[[str], str | None]) -> Program:
    """The `.out` file must agree with the evaluator, and is trusted where that gives up."""
    from generator.languages.sysy.parser import parse

    given, out = beside(".in"), beside(".out")
    noted = _NOTED_INPUT.search(text)
    stdin = given.replace("\r\n", "\n") if given is not None else noted[1] if noted else ""
    stated = None if out is None else _stated_answer(name, out)
    try:
        parsed = parse(text)
    except Unreadable as error:
        raise Unreadable(f"{name} is not SysY: {error}") from None
    try:
        answer = evaluate(parsed.tree, stdin).answer
    except Refused as refusal:
        if isinstance(refusal, TooLong) and stated:
            return Program(text, stdin, stated)
        raise Unreadable(f"{name} {verdict(refusal)}: line {parsed.line(refusal.node)}: {refusal.cause}.") from None
    if stated and (difference := _difference(stated, answer)):
        raise Unreadable(f"{name} does not give what its .out file says: {difference}. Correct or delete that file.")
    return Program(text, stdin, answer)


def verdict(refusal: Refused) -> str:
    if isinstance(refusal, TooLong):
        return "has no .out file, and cannot be evaluated"
    return "is not SysY" if isinstance(refusal, Invalid) else "has undefined behaviour"


def _difference(stated: Answer, answer: Answer) -> str:
    """Editors add and strip spaces at the ends of lines. Compilers are held to the evaluator's own bytes."""
    theirs, ours = ([line.rstrip() for line in out_file(each).split(b"\n")] for each in (stated, answer))
    for number, (one, other) in enumerate(zip(theirs, ours, strict=False), 1):
        if one != other:
            shown = (repr(line[:40].decode(errors="replace")) for line in (one, other))
            return "line {} is {}, but the program gives {}".format(number, *shown)
    return "" if theirs == ours else "their lengths differ"
