"""Triage in the dashboard, on real JVMs: eight faults at once, a flood of failures, and a bisect over releases."""

import tempfile
import time

from generator.core.program import Program
from generator.judge.verdict import judge
from generator.languages import registry
from generator.languages.clojure.reduction.fault import LIMITS, trace
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.benchmarks.report import fresh_seeds, row
from tests.planted.runners import healthy, planted
from tests.smithweb.processes import serve, using_database, wait_for

LANGUAGE = registry.get("clojure")
EIGHT = (
    *("quot-floors", "quot-narrow", "pop-twice", "rem-sign"),
    *("merge-left", "or-low-bit", "reverse-drops", "subs-short"),
)
FLOOD = (*EIGHT, "swap-twice")
_HOURS = 3 * 3600


def main(full):
    first = fresh_seeds(1).start
    for part, seeds in ((eight_faults, 5000 if full else 300), (flood, 1200 if full else 600), (bisect, 0)):
        with tempfile.TemporaryDirectory() as folder, using_database(f"sqlite:///{folder}/smithweb.sqlite3"), serve():
            part(f"{first}-{first + seeds - 1}")


def run(seeds, *faults):
    from smithweb.campaigns import control
    from smithweb.campaigns.models import Campaign

    campaign = control.launch(Campaign(language=LANGUAGE.name, seeds=seeds, runners=(healthy(), planted(*faults))))
    wait_for(lambda: campaign.refresh_from_db() or not campaign.active, _HOURS, nap=0.5)
    assert campaign.state == "finished", campaign.message
    return campaign


def eight_faults(seeds):
    from smithweb.triage.models import Finding, Pending

    began, campaign = time.monotonic(), run(seeds, *EIGHT)
    wait_for(lambda: not Pending.objects.exists(), _HOURS, nap=1)
    row(f"seconds until {campaign.failures:,} failures of seeds {seeds} were grouped", time.monotonic() - began)
    row("findings", Finding.objects.count(), "10 or fewer")
    with Workspace() as workspace:
        audit(Panel(LANGUAGE, [healthy(), *(planted(fault, name=fault) for fault in EIGHT)], workspace))


def audit(panel):
    """Runs each finding's reproducers and cases on runners that have one fault each."""
    from smithweb.triage.models import Finding, Member

    def faults_in(program, among):
        right, *others = panel.run(program, only=["healthy", *among])
        wrong = {each.runner for each in others if LANGUAGE.read(program, each) != LANGUAGE.read(program, right)}
        return wrong | ({"none of ours"} if judge(LANGUAGE, program, [right]) else set())

    def strikes(program, fault):
        """Its wrong value may go no further, in a program that fails by another fault."""
        if faults_in(program, [fault]):
            return True
        right, wrong = trace(program, panel.run, LIMITS[-1], ["healthy", fault]).roots
        return [frame.value for frame in right.descendants()] != [frame.value for frame in wrong.descendants()]

    own, mixed = set(), 0
    for finding in Finding.objects.order_by("-count"):
        faults = set().union(*(faults_in(cause.case.program(), EIGHT) for cause in finding.own_first()))
        members = Member.objects.filter(cause__finding=finding).select_related("case__detail")
        strays = sum(not strikes(each.case.program(), fault) for fault in faults & {*EIGHT} for each in members)
        row(f"  {finding.title[:44]} [{', '.join(sorted(faults))}]"[:68], f"{finding.count}, {strays} astray")
        if len(faults) != 1 or faults <= own:
            print(f"    {finding.own_first()[0].text[-600:]}")
        own |= faults if len(faults) == 1 else set()
        mixed += len(faults) > 1 or strays > 0
    row("faults with a finding of their own", len(own & {*EIGHT}), str(len(EIGHT)))
    row("mixed findings", mixed, "0")


def flood(seeds):
    from smithweb.triage.models import Pending

    run("0-199")  # So that neither is timed while Python or the first JVM warms up.
    calm, flooded = run(seeds), run(seeds, *FLOOD)
    row("seeds per second on healthy runners", calm.speed)
    share, waiting = flooded.failures / flooded.done, Pending.objects.count()
    row(f"with {share:.0%} of seeds failing, and {waiting:,} still to group at its end", flooded.speed)
    row("the flood against the healthy speed", f"{flooded.speed / calm.speed:.0%}", "50%")


def bisect(_):
    from smithweb.triage import asking
    from smithweb.triage.models import Cause
    from smithweb.triage.ranges import stretches

    runners = [LANGUAGE.runner(release) for release in ("1.11.1", "1.12.5")]
    trial = asking.try_out(LANGUAGE.name, Program("(prn (nthrest [] 1))\n"), runners, "")
    wait_for(lambda: trial.refresh_from_db() or not trial.active)
    asking.keep_trial(trial)
    began, asked = time.monotonic(), asking.bisect(wait_for(Cause.objects.first), None, "")
    wait_for(lambda: asked.refresh_from_db() or not asked.active, _HOURS)
    assert not asked.error, asked.error
    for stretch in stretches(asked.probes, asked.cause.sides):
        row(f"{asked.cause.text.strip()} on {stretch}", stretch.said)
    ran = sum(probe.reading is not None for probe in asked.probes)
    row(f"seconds for the bisect, which ran {ran} of {len(asked.probes)} releases", time.monotonic() - began)
