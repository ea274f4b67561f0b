"""Finds the first expansion, word or command that a shell gets wrong although it starts from the right state.

The model knows the state before each of them, so each can run by itself, as a probe that first sets that state.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program, Span
from generator.core.tree import Node, nodes, walk
from generator.judge.likeness import sort_of
from generator.languages.shell import kinds
from generator.languages.shell.comparison import (
    Result,
    disputes,
    results,
    script_of,
    shown,
    span_of,
    specified,
    with_text,
    without,
)
from generator.languages.shell.parser import parse
from generator.languages.shell.posix.evaluate import history
from generator.languages.shell.posix.state import DEFAULT_IFS, Shell
from generator.languages.shell.printer import locate, render
from generator.languages.shell.sections import section_of, sections, without_end
from generator.languages.shell.word_parser import VARIABLE
from generator.languages.shell.words import single_quoted

_MAX_PROBES = 100
_SHOWING = (kinds.literal_word("printf"), Node(kinds.WORD, (Node(kinds.SINGLE, (), "<%s>"),)))


class Probe(NamedTuple):
    node: Node
    state: tuple[str, ...]
    """The commands that set what the node depends on."""
    section: Node


def blame(program: Program, outcomes: Sequence[Outcome], run: Run) -> Blame | None:
    script = script_of(program)
    culprit = script and _culprit(script, outcomes)
    if not script or not culprit:
        return None
    probe = _first_wrong(program, culprit, run)
    if probe is None:
        return None
    row = [results([probe.section], outcome)[0] for outcome in run(_program(program, [probe]))]
    known = next(result.known for result in row if result.outcome.runner == culprit.outcome.runner)
    values = tuple((result.outcome.runner, _value(result)) for result in row)
    if known == () or (len(row) > 1 and len({value for _, value in values}) == 1):
        return None
    return Blame(
        known[0] if known else _operation(probe.node),
        _span(program, script, probe.node),
        probe.state,
        values,
        conclusive=bool(known),
        culprits=tuple(sorted(result.outcome.runner for result in row if result.known is None)),
        likeness=_likeness(probe),
    )


def _likeness(probe: Probe) -> str:
    """The operators and the kinds of value in it and its state. Names, quotes and layout are a reduction's chance."""
    parts = (node for tree in (parse("\n".join([*probe.state, ""])), probe.node) for node in nodes(tree))
    texts = (node.text.strip() for node in parts if node.kind != kinds.NAME or not node.text.islower())
    return " ".join(sorted(set(map(sort_of, texts))))


def _value(result: Result) -> str:
    """What a probe printed, without the space that sets its status apart from output that it lacks."""
    return re.sub(r"\A (?=status=)", "", without_end(shown(result.answer)))


def isolate(program: Program, found: Blame) -> Program | None:
    """The probe that found it."""
    script = script_of(program)
    if script is None or (index := _section_at(program, script, found.span)) is None:
        return None
    for probe in _probes(sections(script)[index]):
        if probe.state == found.arguments and _span(program, script, probe.node) == found.span:
            return _program(program, [probe])
    return None


def defuse(program: Program, found: Blame) -> Program | None:
    """The script without the blamed section."""
    script = script_of(program)
    if script is None or (index := _section_at(program, script, found.span)) is None:
        return None
    return without(program, script, {index})


def _section_at(program: Program, script: Node, span: Span) -> int | None:
    spans = (span_of(program, render(section)) for section in sections(script))
    return next((index for index, each in enumerate(spans) if each.start <= span.start <= each.stop), None)


def _culprit(script: Node, outcomes: Sequence[Outcome]) -> Result | None:
    """Each shell's first wrong section counts, since the later ones may only follow from it. A new fault goes first."""
    firsts: dict[str, Result] = {}
    for row in disputes(script, outcomes).values():
        for result in row:
            earlier = firsts.get(result.outcome.runner)
            replaces = earlier and earlier.known and result.known is None and result.answer.stdout
            if result.known != () and (earlier is None or replaces):
                firsts[result.outcome.runner] = result
    return min(firsts.values(), key=lambda result: result.known is not None, default=None)


def _first_wrong(program: Program, culprit: Result, run: Run) -> Probe | None:
    probes = _probes(culprit.section)
    while probes:
        (outcome,) = run(_program(program, probes), only=[culprit.outcome.runner])
        for index, result in enumerate(results([probe.section for probe in probes], outcome)):
            if result.known is None or (result.known and culprit.known):
                return probes[index]
            if result.known:  # It may have spoilt what follows.
                break
        probes = probes[index + 1 :]
    return None


def _program(origin: Program, probes: Sequence[Probe]) -> Program:
    program = with_text(origin, "".join(render(probe.section) for probe in probes))
    assert program
    return program


def _probes(section: Node) -> list[Probe]:
    """Inner ones first. The last is the section itself, which needs no state."""
    inner: dict[Node, Probe] = {}
    for probe in islice(_inner_probes(section), _MAX_PROBES):
        inner.setdefault(probe.section, probe)  # An expansion and the word that holds only it have the same probe.
    last = specified(render(section_of(tuple(each for each in section.children if each.kind != kinds.COMMENT))))
    return [*inner.values(), *([Probe(section, (), last[0])] if last else [])]


def _inner_probes(section: Node) -> Iterator[Probe]:
    written = {id(node) for node in nodes(section)}  # What eval runs stands nowhere in the script.
    seen: set[tuple[int, tuple[str, ...]]] = set()
    for node, shell in history(section):
        if id(node) not in written or not (command := _as_command(node)):
            continue
        source = render(command)
        functions = [render(Node(kinds.FUNCTION, (body,), name)) for name, body in shell.functions.items()]
        functions = functions if re.search(r"\b[fgh][0-9]*\b", source) else []
        names = _names(command, shell)
        state = (*_state(shell, names, source + "".join(functions)), *functions)
        if (id(node), state) in seen:
            continue
        seen.add((id(node), state))
        after = " ".join(["printf ' %s'", '"status=$?"', *(f'"{name}=${{{name}-unset}}"' for name in names)])
        after += ' "$#" "$@"' * (kinds.command_name(command) in ("set", "shift"))
        lines = specified("\n".join([*state, source, after if _may_act(command, node) else "", ""]))
        if lines and (found := specified(render(section_of(lines[0].children)))):
            yield Probe(node, state, found[0])


def _as_command(node: Node) -> Node | None:
    if node.kind in kinds.EXPANSIONS:
        return Node(kinds.SIMPLE, (*_SHOWING, Node(kinds.WORD, (Node(kinds.DOUBLE, (node,)),))))
    if node.kind == kinds.WORD:
        plain = all(part.kind == kinds.LITERAL for part in node.children)
        return None if plain or node in _SHOWING else Node(kinds.SIMPLE, (*_SHOWING, node))
    return node if node.kind in kinds.COMMANDS else None


def _may_act(command: Node, node: Node) -> bool:
    """Whether there is more to see than what it prints."""
    return command is node or any(each.kind == kinds.UPDATE or each.text in ("=", ":=") for each in nodes(node))


def _names(command: Node, shell: Shell) -> list[str]:
    """The variables that a command may use, through a function or eval too."""
    text = " ".join(node.text for tree in (command, *shell.functions.values()) for node in nodes(tree))
    words = dict.fromkeys(re.findall(r"\w+", text))
    named = {node.text for node in nodes(command) if node.kind == kinds.NAME}
    return [
        word
        for word in words
        if VARIABLE.fullmatch(word) and word != "IFS" and (word in named or word in shell.variables)
    ]


def _state(shell: Shell, names: Sequence[str], source: str) -> Iterator[str]:
    for name in (*names, "IFS"):
        value = shell.variables.get(name)
        if value is not None and (name, value) != ("IFS", DEFAULT_IFS):
            yield f"{name}={_quoted(value)}"
    if "IFS" not in shell.variables:
        yield "unset IFS"
    if shell.arguments and re.search(r"\$\{?[0-9@*#]|shift|for ", source):
        yield " ".join(["set", "--", *map(_quoted, shell.arguments)])
    if shell.options:
        yield "set -" + "".join(sorted(shell.options))
    if shell.status > 0 and "$?" in source and "e" not in shell.options:
        yield f"(exit {shell.status})"


def _quoted(value: str) -> str:
    return single_quoted(value.encode("latin-1").decode(errors="replace"))


def _span(program: Program, script: Node, node: Node) -> Span:
    if render(script) == program.text:
        for path, each in walk(script):
            if each is node and path:
                return locate(script, path)
    return span_of(program, render(node))


def _operation(node: Node) -> str:
    """A label that holds no name and no value."""
    if node.kind == kinds.PARAMETER:
        name = node.children[0].text
        operator = "" if node.text == kinds.BRACED else node.text
        return "${#x}" if operator == kinds.LENGTH else f"${{{name if name in '@*#?' else 'x'}{operator}}}"
    if node.kind == kinds.SIMPLE:
        name = kinds.command_name(node)
        return "assignment" if not name else "function call" if re.fullmatch(r"[fgh][0-9]*", name) else name
    return {kinds.WORD: "field splitting", kinds.SUBSTITUTION: "command substitution"}.get(node.kind, node.kind)
