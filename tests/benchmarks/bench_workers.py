"""Many workers on one PostgreSQL: how they scale, what a seed costs the database, and what faults cost a campaign."""

import shutil
import time
from contextlib import suppress

import psutil

from generator.core.runner import Runner
from tests.benchmarks.report import row
from tests.smithweb import postgres, storm
from tests.smithweb.processes import using_database, wait_for, worker

WORKERS = 32
SLEEP_SECONDS = 1
"""Long, so that starting 32 processes each time does not use up a small machine's cores."""
SMALLEST = {"sections": 1, "max_depth": 0}
"""For the same reason: the 32 stand for as many cores, and here they share a few."""


def main(full):
    if not postgres.programs():
        row("PostgreSQL is not installed", "skipped")
        return
    with postgres.Postgres() as server, using_database(server.new_database()):
        scaling(120 if full else 22)
        database_cost(server, 60 if full else 8)
    if full and shutil.which("bwrap"):
        faults(100_000, rounds=10)


def measured(campaign, seconds, probe=lambda: 0, warm_up=3):
    """Seeds per second once every worker is under way, and how much `probe` rose for each seed."""
    from smithweb.campaigns import control
    from smithweb.work.models import Job, Queue, Worker

    def look():
        """At the last commit, so that the seeds are counted up to the very moment that is taken."""
        campaign.refresh_from_db()
        return campaign.advanced, campaign.done, probe()

    workers, busy = Worker.objects.filter(queue=Queue.CAMPAIGN), Job.objects.filter(state="running", kind="check")
    wait_for(lambda: look()[1] and busy.count() >= workers.count())
    time.sleep(warm_up)
    first = look()
    time.sleep(seconds)
    elapsed, seeds, rise = (after - before for before, after in zip(first, look(), strict=True))
    control.stop(campaign)
    return seeds / elapsed.total_seconds(), rise / seeds


def scaling(seconds):
    from tests.smithweb.planted import launch

    speeds = []
    for count in (1, WORKERS):
        with worker("--workers", count):
            campaign = launch("0-999999", [Runner.of(f"exec sleep {SLEEP_SECONDS} # {{}}")], options=SMALLEST)
            speeds.append(measured(campaign, seconds if count > 1 else seconds / 3, warm_up=count / 2)[0])
        row(f"seeds per second on {count}, with a runner that sleeps {SLEEP_SECONDS} s", speeds[-1])
    row(f"{WORKERS} workers against {WORKERS} times one", f"{speeds[1] / speeds[0] / WORKERS:.0%}", "85%")


def database_cost(server, seconds):
    """A machine's polling costs the database some time each second, and each seed a little more."""
    from tests.smithweb.planted import HEALTHY, launch

    def cpu():
        total = 0.0
        for process in server.processes():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        return total

    with worker("--workers", 1):
        time.sleep(2)
        before = cpu()
        time.sleep(seconds)
        idle = (cpu() - before) / seconds
        speed, cost = measured(launch("0-999999", [HEALTHY]), seconds, cpu)
    cost -= idle / speed
    row("share of a core that PostgreSQL spends on an idle machine", f"{idle:.1%}")
    row("seeds per second of one worker on dash alone", speed)
    row("PostgreSQL's further CPU time for each seed, in microseconds", cost * 1e6)
    row("such workers that one core can feed, at eight to a machine", int(1 / (cost * speed + idle / 8)))
    row("seeds per second that one campaign's row lets through", ceiling())


def ceiling(batches=20, size=1000):
    """Workers take turns on that row, so this is the limit however many there are."""
    from generator.drive.case import Case
    from smithweb.campaigns.models import Campaign
    from smithweb.campaigns.store import add_cases

    campaign, began = Campaign.objects.create(language="shell", source=Campaign.Source.IMPORTED), time.monotonic()
    for _ in range(batches):
        add_cases(campaign, list(map(Case, range(size))))
    return batches * size / (time.monotonic() - began)


def faults(seeds, rounds):
    calm, stormy = (storm.run("postgresql", seeds, each, options={"sections": 1}) for each in (0, rounds))
    row(f"seconds for {seeds:,} shell seeds of one section on three machines, undisturbed", calm["seconds"])
    row(f"the same, with {sum(stormy['struck'].values())} faults of {len(stormy['struck'])} kinds", stormy["seconds"])
    row("the same cases and findings", "yes" if calm["results"] == stormy["results"] else "NO", "yes")
    row("processes and temporary files left", len(stormy["leftovers"]), "0")
