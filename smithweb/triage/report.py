"""A finding for people outside the dashboard: as a copy to share, as Markdown, and as a regression corpus."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.core.outcome import Ending, Outcome
from generator.core.runner import Runner
from generator.drive import findings as saved
from generator.languages import registry
from smithweb.campaigns.models import Status
from smithweb.runners.models import Runner as StoredRunner
from smithweb.sharing.commands import public
from smithweb.sharing.copies import Copy, of_case
from smithweb.sharing.scrub import scrubbed
from smithweb.triage.models import Bisect, Cause, Finding, FindingSet, Result
from smithweb.triage.ranges import stretches
from smithweb.triage.sides import Shows, fault
from smithweb.ui.abridge import abridged


def copy_of(finding: Finding, cause: Cause) -> Copy:
    """With no notes, and no names of people."""
    copy = of_case(cause.case)
    facts = [("Language", registry.get(finding.language).title), ("Cases", f"{finding.count:,}")]
    if cause.tokens is not None:
        facts.append(("Reproduced", f"{cause.reproduced} of {cause.attempts} times"))
    if releases := _affected(cause):
        facts.append(("Affects", releases))
    if fixed := [result.runner for result in cause.results.order_by("runner") if result.state == "fixed"]:
        facts += [("Fixed on", name) for name in fixed]
    return replace(
        copy,
        kind="Finding",
        title=finding.title,
        status=Status(finding.verdict).label,
        original=replace(copy.original, title="Program" if cause.tokens is None else "Reproducer"),
        reproducer=None,
        facts=tuple(facts),
        runners=tuple((_named_anywhere(finding) | {runner.name: runner for runner in copy.runners}).values()),
    )


def _named_anywhere(finding: Finding) -> dict[str, Runner]:
    """The runners that its title or facts can name. A name may be a command, so scrubbing has to know them all."""
    names = set(Result.objects.filter(cause__finding=finding).values_list("runner", flat=True))
    for probes in Bisect.objects.filter(cause__finding=finding).values_list("probes", flat=True):
        names.update(probe.name for probe in probes)
    stored = StoredRunner.objects.filter(language=finding.language, name__in=names)
    return {name: Runner.of(name) for name in sorted(names)} | {runner.name: runner.definition for runner in stored}


def _affected(cause: Cause) -> str:
    bisect = Bisect.objects.filter(cause=cause, error="").select_related("job").last()
    found = stretches(bisect.probes, cause.sides) if bisect and not bisect.active else []
    return ", ".join(str(stretch) for stretch in found if stretch.shows is Shows.REPRODUCES)


def markdown(finding: Finding, cause: Cause) -> str:
    """It is for a public tracker, so like a shared copy it holds no private paths, variables or values of flags."""
    copy, language = scrubbed(copy_of(finding, cause)), registry.get(finding.language)
    program, file = copy.original.program, f"prog{language.extensions[0]}"
    shown = dict(zip(cause.sides.readings, abridged(copy.original.outcomes), strict=False))
    right, wrong = (
        [shown[name] for name in names if name in shown] for names in (cause.sides.right, cause.sides.wrong)
    )
    parts = [f"# {_plain(copy.title)}", "## Reproducer", _fenced(program.text, language.extensions[0][1:])]
    if program.stdin:
        parts += ["With this on stdin:", _fenced(program.stdin)]
    for exhibit in copy.original.exhibits:
        for pane in (pane for pane in exhibit.panes if pane.code and pane.note):
            parts += [f"{_plain(pane.label)}, giving {_code(pane.note)}:", _fenced(pane.text)]
    parts.append("## Expected")
    if program.expected and (program.expected.exact or not right):
        parts += [_fenced(program.expected.stdout.decode(errors="replace")), f"Exit status {program.expected.status}."]
    elif right:
        parts += _outputs(right)
    else:
        faults = dict.fromkeys(fault(cause.sides.readings[name]) for name in cause.sides.wrong)
        parts.append(f"A run without this: {_plain('; '.join(faults))}.")
    parts += ["## Actual", *_outputs(wrong), "## Versions"]
    versions = [(each.runner, each.version or f"build {each.build or 'unknown'}") for each in shown.values()]
    parts.append("\n".join(f"- {_plain(name)}: {_plain(value)}" for name, value in (*versions, *copy.facts[2:])))
    commands = (_command(runner, file) for runner in cause.case.campaign.runners if runner.name in cause.sides.wrong)
    return "\n\n".join([*parts, "## Command", _fenced("\n".join(dict.fromkeys(commands)), "sh")]) + "\n"


def _outputs(outcomes: Sequence[Outcome]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[Outcome]] = {}
    for outcome in outcomes:
        alike.setdefault((outcome.last.stdout.identity, outcome.trouble), []).append(outcome)
    for group in alike.values():
        last = group[0].last
        ending = "" if last.succeeded else f" ({group[0].trouble})"
        yield f"On {_plain(', '.join(each.runner for each in group))}{ending}:"
        errors = last.stderr.text if not last.succeeded and last.ending is Ending.EXITED else ""
        yield _fenced(last.stdout.text + errors)


def _command(runner: Runner, file: str) -> str:
    return public(runner.command).replace("{dir}", ".").replace("{}", file)


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", text))])


def _fenced(text: str, kind: str = "") -> str:
    fence = _ticks(text, 3)
    return f"{fence}{kind}\n{text.removesuffix(chr(10))}\n{fence}"


def _code(text: str) -> str:
    return f"{_ticks(text, 1)} {' '.join(text.split())} {_ticks(text, 1)}"


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|~&@$!])", r"\\\1", " ".join(text.split()))


def corpus(findings: FindingSet) -> Iterator[tuple[str, bytes]]:
    """The files of a folder that `smith drive --corpus` replays, and `--baseline` judges."""
    causes = Cause.objects.filter(finding__in=findings).select_related("finding", "case__campaign", "case__detail")
    for cause in causes.order_by("finding", "pk").iterator(100):
        campaign, case = cause.case.campaign, cause.case.value()
        record = saved.Record(cause.finding.title, cause.key, case.key, wrong=cause.sides.wrong_answers)
        folder = saved.folder_name(f"{cause.finding_id} {cause.operation}", cause.key)
        for name, data in saved.finding_files(campaign.get_language(), record, case, campaign.runners).items():
            yield f"regressions/{cause.language}/{folder}/{name}", data
