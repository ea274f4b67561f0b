"""A failing case in words, for `--show-outputs`."""

from collections.abc import Iterator
from textwrap import indent

from generator.cli.screen import visible
from generator.drive.case import Case
from generator.judge.signature import Kind
from generator.run.panel import Panel


def shown(panel: Panel, case: Case) -> Iterator[str]:
    program, language = case.program, panel.language
    assert program and case.signature
    for outcome in case.outcomes:
        last = outcome.last
        yield f"  {outcome.runner}" + ("" if last.succeeded else f" ({outcome.trouble})") + ":"
        yield _block(last.stdout.text or "(no output)")
        if not last.succeeded and last.stderr.size:
            yield _block(last.stderr.text, "    stderr: ")
    for exhibit in language.exhibits(program, case.outcomes):
        yield f"  {exhibit.title}" + (f", line {exhibit.span.line(program.text)}" if exhibit.span else "") + ":"
        yield from (f"    {name}: {value}" for name, value in exhibit.facts)
        for pane in exhibit.panes:
            yield f"    {pane.label}:"
            yield _block("\n".join(filter(None, (pane.text.rstrip("\n"), pane.note))), "      ")
    if case.signature.kind is Kind.UNSTABLE:
        return
    blame = language.blame(program, case.outcomes, panel.run)
    if blame is None:
        yield "  Nothing is blamed: the failure does not show when the program is probed, or it cannot be probed."
        return
    yield f"  Blamed: {blame.operation}, line {blame.span.line(program.text)}:"
    yield _block(program.text[blame.span.start : blame.span.stop])
    if blame.arguments:
        yield f"    arguments: {', '.join(blame.arguments)}"
    yield from (f"    {value} on {runner}" for runner, value in blame.values)


def _block(text: str, prefix: str = "    ") -> str:
    return indent(visible(text.rstrip("\n")), prefix, lambda _: True)
