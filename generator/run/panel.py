"""Runs a program on each of a campaign's runners."""

import time
from bisect import bisect
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.core.errors import BuildChanged, SmithError
from generator.core.language import Language
from generator.core.outcome import KEPT_BYTES, Outcome, StepOutcome, Stream
from generator.core.program import Program
from generator.core.runner import Build, HostCommand, InProcess, Runner
from generator.run.builds import build_of, has_changed
from generator.run.cold import run_steps
from generator.run.host import Host
from generator.run.limits import Limits
from generator.run.workspace import Workspace

_NOT_EXECUTABLE, _NOT_FOUND = 126, 127
_INSPECT_SECONDS = 10
_START_ROOM = 3
_HOSTLESS_SECONDS = 300


class Panel:
    """Safe to call from several threads: each call takes hosts of its own."""

    def __init__(
        self,
        language: Language[Any],
        runners: Sequence[Runner],
        workspace: Workspace,
        limits: Limits | None = None,
        *,
        warm: bool = True,
        builds: Sequence[Build] | None = None,
    ) -> None:
        """Unless `builds` are given, runners that the workspace has not seen are inspected, which may refuse them."""
        self.language, self.runners, self.workspace = language, tuple(runners), workspace
        self.limits = limits or Limits()
        self.names = tuple(runner.name for runner in self.runners)
        if len(set(self.names)) < len(self.names):
            raise SmithError("Two runners have the same name. Rename one.")
        self._file = "prog" + language.extensions[0]
        self._hosts = [_host_of(language, runner) if warm else None for runner in self.runners]
        # One after another: launchers that fill a cache of dependencies race when started together.
        self.builds = tuple(builds or map(self._inspect, self.runners))

    @property
    def warm(self) -> bool:
        return any(self._hosts)

    def run(
        self,
        program: Program,
        *,
        only: Sequence[str] | None = None,
        on: Runner | None = None,
        cold: bool = False,
        timeout: float | None = None,
        twice: bool = False,
        together: bool = False,
        whole: bool = False,
    ) -> tuple[Outcome, ...]:
        """`twice` repeats the steps that must be stable. `together` runs all runners at once, for someone who waits.

        `whole` cuts no output down. It is for probes, whose outcomes are read and never stored.
        """
        if on:
            return Panel(self.language, [on], self.workspace, self.limits).run(program, cold=cold, timeout=timeout)
        limits = self.limits if timeout is None else replace(self.limits, timeout=timeout)
        chosen = [index for index, name in enumerate(self.names) if only is None or name in only]

        def run_one(index: int) -> Outcome:
            runner, build = self.runners[index], self.builds[index]
            step = None if cold or program.stdin or program.confined else self._run_warm(index, program, limits)
            # A timeout that suits a host leaves no room for a start.
            room = _START_ROOM * build.start_seconds if self._hosts[index] else 0
            cold_limits = replace(limits, timeout=limits.timeout + room) if room and not step else limits
            steps = (step,) if step else self._run_cold(runner, program, cold_limits, twice)
            reached_end = bool(step) or len(steps) == len(runner.steps)
            return Outcome(runner.name, steps, build.digest, build.version, reached_end, warm=bool(step))

        if together and len(chosen) > 1:
            with ThreadPoolExecutor(len(chosen)) as threads:
                outcomes = tuple(threads.map(run_one, chosen))
        else:
            outcomes = tuple(map(run_one, chosen))
        return outcomes if whole else _capped(outcomes)

    def check_builds(self) -> None:
        """Raises `BuildChanged`, after ending that runner's hosts. Whatever ran since the last check is void."""
        for runner, build in zip(self.runners, self.builds, strict=True):
            if has_changed(build):
                self.workspace.end_hosts(runner)
                raise BuildChanged(f"The runner {runner.name!r} was rebuilt while it was in use.")

    def end_hosts(self) -> None:
        for runner in self.runners:
            self.workspace.end_hosts(runner)

    def _run_cold(self, runner: Runner, program: Program, limits: Limits, twice: bool) -> tuple[StepOutcome, ...]:
        with self.workspace.one_run(runner, self.language) as environment:
            return run_steps(runner, program, self._file, environment, limits, twice)

    def _run_warm(self, index: int, program: Program, limits: Limits) -> StepOutcome | None:
        """None when the program has to run cold after all."""
        how, runner = self._hosts[index], self.runners[index]
        if how is None:
            return None
        if isinstance(how, InProcess):
            start = time.monotonic()
            stdout = Stream.whole(how.run(program))
            return StepOutcome(stdout=stdout, seconds=time.monotonic() - start)
        key = (runner, self.language.name, self.builds[index].digest)
        if time.monotonic() < self.workspace.hostless.get(key, 0):
            return None
        idle = self.workspace.take(key)
        host = idle or Host(how.command, runner, self._file, self.workspace.environment(runner, self.language), limits)
        try:
            if idle or host.start(limits):
                return host.run(program.text, limits)
            self.workspace.hostless[key] = time.monotonic() + _HOSTLESS_SECONDS
            return None
        finally:
            self.workspace.give_back(key, host)

    def _inspect(self, runner: Runner) -> Build:
        seen = self.workspace.builds.get((runner, self.language.name))
        if seen and not has_changed(seen):
            return seen
        if runner.folder and not Path(runner.folder).is_dir():
            raise SmithError(f"The runner {runner.name!r} starts in {runner.folder}, which is not a folder.")
        limits = replace(self.limits, timeout=max(self.limits.timeout, _INSPECT_SECONDS))
        asked: list[Outcome] = []

        def run(program: Program) -> Outcome:
            steps = self._run_cold(runner, program, limits, twice=False)
            outcome = Outcome(runner.name, steps, reached_end=len(steps) == len(runner.steps))
            if outcome.last.status in (_NOT_EXECUTABLE, _NOT_FOUND):
                said = outcome.last.stderr.text.strip().rpartition("\n")[2].removeprefix("/bin/sh: 2: ")
                raise SmithError(f"The command of the runner {runner.name!r} was not found or cannot run: {said}")
            asked.append(outcome)
            return outcome

        inspection = self.language.inspect(runner, run)
        if not asked and not inspection.version:
            run(self.language.control)
        with self.workspace.one_run(runner, self.language) as environment:
            build = build_of(runner, inspection, environment)
        build = replace(build, start_seconds=asked[0].seconds if asked else 0)
        self.workspace.builds[runner, self.language.name] = build
        return build


def _host_of(language: Language[Any], runner: Runner) -> HostCommand | InProcess | None:
    return HostCommand(runner.host) if runner.host else language.host(runner)


def _capped(outcomes: tuple[Outcome, ...]) -> tuple[Outcome, ...]:
    """Cut long streams down, keeping the place where the runners' outputs first differ."""
    steps = [step for outcome in outcomes for step in outcome.steps]
    if all(step.stdout.size + step.stderr.size + step.artifact.size <= KEPT_BYTES for step in steps):
        return outcomes
    outputs = [outcome.last.stdout.head for outcome in outcomes]
    low, high = min(outputs), max(outputs)  # What these two share at the start, all share.
    difference = bisect(range(len(low)), False, key=lambda index: not high.startswith(memoryview(low)[: index + 1]))

    def cap(step: StepOutcome) -> StepOutcome:
        return replace(
            step,
            stdout=step.stdout.capped(difference),
            stderr=step.stderr.capped(),
            artifact=step.artifact.capped(),
            second_artifact=step.second_artifact and step.second_artifact.capped(),
        )

    return tuple(replace(outcome, steps=tuple(map(cap, outcome.steps))) for outcome in outcomes)
