"""`smith drive`: run many programs on several runners, and report what disagrees."""

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from generator.cli.choose import chosen_runners, preset_asked, runner_flags, typed_runner
from generator.cli.flags import SETTINGS, Seconds, declared_flags, filled, jobs_flag, language_flag, refuse_both
from generator.cli.report import Report
from generator.cli.screen import Screen
from generator.cli.watch import Watch
from generator.core.errors import SmithError
from generator.core.language import Language
from generator.core.options import Options, Shape, Value
from generator.core.runner import Runner
from generator.core.seeds import Seeds
from generator.drive import findings
from generator.drive.campaign import Campaign, preset_named
from generator.drive.corpus import Corpus
from generator.drive.pool import Pool
from generator.drive.replay import replay
from generator.drive.source import Generated, Source
from generator.run.limits import Limits
from generator.run.workspace import Workspace

_HELP = """Run many programs on several runners, and report what disagrees. Generator options go after `--`.

\b
Exit codes: 0 all agreed; 1 a divergence that is not known; 2 bad usage;
3 a program failed on every runner or could not be judged; 130 interrupted."""


def command(language: Language[Any], defaults: Mapping[str, Value], known: bool) -> click.Command:
    def drive(**given: Any) -> int:
        refuse_both(given, "seeds", "corpus")
        refuse_both(given, "warm", "cold")
        given |= _forwarded(language, given["generator_options"])
        options, source = _options(language, given, defaults), _source(language, given)
        _check_writable(given["fail_dir"], given["json"], given["junit"])
        runners, baseline = _runners(language, given)
        limits = Limits(given["timeout"], unconfined=given["unconfined"])
        campaign = Campaign(language, options, runners, limits, not given["cold"], known and not given["no_known"])
        with Workspace() as workspace:
            return _run(campaign, source, baseline, workspace, given)

    return click.Command(None, SETTINGS, drive, _flags(language), _HELP)


def _flags(language: Language[Any]) -> list[click.Parameter]:
    file, folder = click.Path(dir_okay=False, path_type=Path), click.Path(file_okay=False, path_type=Path)
    return [
        language_flag(),
        click.Option(["--seeds"], metavar="S", help="N, A-B or a comma list of both  [default: 0-9]"),
        click.Option(["--corpus"], multiple=True, metavar="PATH", help="check these files, folders or archives"),
        *declared_flags(language.options, Shape.FILE),
        click.Option(["--time"], type=Seconds(), help="stop after this long; without --seeds, count up from 0"),
        jobs_flag(),
        *runner_flags(language),
        click.Option(["--baseline"], metavar="RUNNER", help="a runner's name or command; exit 1 only for regressions"),
        click.Option(["--warm"], is_flag=True, help="run on hosts where the launcher is known  [default]"),
        click.Option(["--cold"], is_flag=True, help="start a process for every run"),
        click.Option(["--timeout"], type=Seconds(), default=language.timeout, show_default=True, help="for each run"),
        click.Option(["--fail-dir"], type=folder, default="failures", show_default=True, help="where failures go"),
        click.Option(["--show-outputs"], is_flag=True, help="print each failure's outputs and blame"),
        click.Option(["--reduce"], is_flag=True, help="reduce failures and group them by cause"),
        click.Option(["--no-known"], is_flag=True, help="report known divergences like any other"),
        click.Option(["--json"], type=file, help="write the counts and findings as JSON"),
        click.Option(["--junit"], type=file, help="write the findings as JUnit XML"),
        click.Argument(["generator_options"], nargs=-1, metavar="[-- GENERATOR OPTIONS]"),
    ]


def _forwarded(language: Language[Any], words: tuple[str, ...]) -> dict[str, Any]:
    parser = click.Command(None, SETTINGS, params=declared_flags(language.options))
    given = parser.make_context("smith drive --", list(words)).params
    return {name: value for name, value in given.items() if value is not None}


def _options(language: Language[Any], given: Mapping[str, Any], defaults: Mapping[str, Value]) -> Options:
    preset = preset_asked(language, given)
    options: Options = filled(
        language.options, given, {**(preset_named(language, preset).options if preset else {}), **defaults}
    )
    return options


def _source(language: Language[Any], given: Mapping[str, Any]) -> Source:
    if given["corpus"]:
        return Corpus.find(language, given["corpus"], given["jobs"])
    if given["seeds"] is not None:
        return Generated(Seeds.parse(given["seeds"]))
    return Generated(Seeds.onward(0) if given["time"] else Seeds.parse("0-9"))


def _runners(language: Language[Any], given: Mapping[str, Any]) -> tuple[tuple[Runner, ...], str]:
    """With the baseline's name. A baseline that is none of the runners joins them, in front."""
    runners, asked = chosen_runners(language, given), given["baseline"]
    if not asked:
        return runners, ""
    typed = typed_runner(language, asked, given)
    if baseline := next((runner for runner in runners if runner.name == asked or runner.steps == typed.steps), None):
        runners = (baseline, *(runner for runner in runners if runner != baseline))
    else:
        runners = chosen_runners(language, given, before=[typed])
    if len(runners) < 2:
        raise SmithError("--baseline needs another runner to compare with it. Add one with --runner.")
    return runners, runners[0].name


def _check_writable(*paths: Path | None) -> None:
    """Find out now, not after hours of work."""
    for path in filter(None, paths):
        nearest = next(folder for folder in (path.absolute(), *path.absolute().parents) if folder.exists())
        if not os.access(nearest, os.W_OK) or (nearest != path.absolute() and not nearest.is_dir()):
            raise SmithError(f"{path} cannot be written. Choose another place.")


def _run(campaign: Campaign, source: Source, baseline: str, workspace: Workspace, given: Mapping[str, Any]) -> int:
    start, fail_dir = time.monotonic(), given["fail_dir"]
    screen = Screen(len(source), given["time"], campaign.options.quiet)
    campaign, notes = campaign.prepared(workspace)
    workspace.end_hosts()
    for runner, build in zip(campaign.runners, campaign.builds, strict=True):
        screen.note(f"Runner {runner.name}: {build.version or 'version unknown'}, build {build.digest[:8]}")
    for note in notes:
        screen.note(note)
    report = Report(campaign.language.name, findings.Findings(campaign, fail_dir, baseline), baseline)
    try:
        if baseline:
            places = [fail_dir / findings.FOLDER, *map(Path, given["corpus"])]
            report.replayed += replay(campaign.panel(workspace), places, baseline)
        pool = Pool(source, given["jobs"], given["time"], given["reduce"] or bool(baseline))
        Watch(campaign, workspace, screen, report, fail_dir, given["show_outputs"]).follow(pool)
    finally:
        report.seconds = time.monotonic() - start
        for path, write in ((given["json"], report.json), (given["junit"], report.junit)):
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(write())
        screen.say("\n".join(report.lines()))
    return report.exit_code()
