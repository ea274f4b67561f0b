"""Shows the expected tree beside a parser's, around the place where they part."""

from collections.abc import Iterator, Sequence

from generator.core.evidence import Exhibit, Pane
from generator.core.outcome import Outcome
from generator.core.program import Program, Span
from generator.languages.clojure_syntax import neutral
from generator.languages.clojure_syntax.compare import Tree
from generator.languages.clojure_syntax.neutral import LEAVES, Form
from generator.languages.clojure_syntax.result import Result, result

_CONTEXT_LINES = 12
_EXCERPT = 40
_MAX_INDENT = 20


def exhibits(program: Program, outcomes: Sequence[Outcome]) -> list[Exhibit]:
    results = ((outcome.runner, result(program, outcome)) for outcome in outcomes)
    return [_exhibit(program, runner, said) for runner, said in results if said.complaint or said.trouble]


def _exhibit(program: Program, runner: str, said: Result) -> Exhibit:
    text, span = program.text, said.span
    facts = () if span is None else (("Text", _excerpt(text, span)),)
    if said.difference:
        panes = [
            Pane("Expected", _drawn(text, said.expected, said.difference.expected, span)),
            Pane(runner, _drawn(text, said.actual, said.difference.actual, span)),
        ]
    else:
        panes = [Pane(runner, said.detail)]
        if program.expected and said.rejected:
            panes.insert(
                0, Pane("Expected", _drawn(text, neutral.decode(program.expected.stdout).tree or (), None, span))
            )
    return Exhibit(f"{runner}: {said.complaint or said.trouble}", tuple(panes), facts, span)


def _drawn(text: str, tree: Tree, marked: Form | None, span: Span | None) -> str:
    """A line for each form near `marked`, or near `span` if this tree has no form there."""
    rows = list(_rows(tree, 0))
    offset = span.start if span else 0
    near = (index for index, (_, form) in enumerate(rows) if form is marked or (form.start or 0) >= offset)
    centre = next(near, len(rows))
    first, end = max(0, centre - _CONTEXT_LINES), centre + _CONTEXT_LINES + 1
    lines = [
        f"{'>' if form is marked else ' '} {'  ' * min(depth, _MAX_INDENT)}{_described(text, form)}"
        for depth, form in rows[first:end]
    ]
    return "\n".join(["  …"] * (first > 0) + lines + ["  …"] * (end < len(rows))) or "  no forms"


def _rows(tree: Tree, depth: int) -> Iterator[tuple[int, Form]]:
    for form in tree:
        yield depth, form
        yield from _rows(form.children, depth + 1)


def _described(text: str, form: Form) -> str:
    if form.extent is None:
        return form.kind
    spelling = f"  {_excerpt(text, form.extent)}" if form.kind in LEAVES else ""
    return f"{form.kind} {form.start}-{form.stop}{spelling}"


def _excerpt(text: str, span: Span) -> str:
    """On one line, with the characters that cannot be seen named, since those are often the cause."""
    shown = text[span.start : min(span.stop, span.start + _EXCERPT)]
    visible = "".join(each if each.isprintable() else f"<U+{ord(each):04X}>" for each in shown)
    return visible + ("…" if span.stop - span.start > _EXCERPT else "")
