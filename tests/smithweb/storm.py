"""Runs a shell campaign on three machines while faults strike, and reports what came of it.

Each machine has a `SMITH_HOME`, a small disk and, on PostgreSQL, a proxy of its own. The small disks are mounted in
a bubblewrap namespace, so `run` starts this module again inside one.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import requests
from django.db import Error, connection, transaction

from generator.core.runner import Runner
from tests.smithweb.postgres import Postgres, Proxy
from tests.smithweb.processes import ROOT, serve, using_database, wait_for, worker

LEASE_SECONDS = 3
MACHINES = 3


def run(database, seeds, rounds, pause=0.0, order=0, options=None):
    """Each fault strikes `rounds` times, in an order drawn from `order`. Each seed takes at least `pause` seconds."""
    with tempfile.TemporaryDirectory(prefix="smithweb-storm-") as folder:
        Path(folder).chmod(0o755)
        sizes = {f"disk{number}": 16 for number in range(MACHINES)} | {"database": 192 + seeds // 250}
        command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
        for name, megabytes in sizes.items():
            command += ["--size", str(megabytes * 2**20), "--tmpfs", f"{folder}/{name}"]
        command += [sys.executable, "-m", __spec__.name, json.dumps([folder, database, seeds, rounds, order, options])]
        variables = {"SMITH_LEASE_SECONDS": str(LEASE_SECONDS), "PAUSE": str(pause or ""), "DATABASE_URL": ""}
        done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def launch(seeds, options=None):
    from tests.smithweb import planted

    misreads = "sed 's/%o/%x/g; s/shift 2/shift 1/g; s/\\^=/|=/g' {} >{dir}/read && dash {dir}/read"
    # Only whole seeds are slowed down, not the many candidates of their reductions.
    faulty = Runner.of(f'[ "$PAUSE" ] && grep -q -e --seed= {{}} && sleep "$PAUSE"; {misreads}', "faulty")
    return planted.launch(f"0-{seeds - 1}", [planted.HOSTED, faulty], options=options or {})


def annotate():
    """What a person does with the first finding. False while there is none."""
    from smithweb.campaigns.examine import start_reduction
    from smithweb.triage.edits import add_note
    from smithweb.triage.models import Member

    if member := Member.objects.exclude(cause=None).order_by("pk").first():
        with transaction.atomic():
            add_note(member.cause.finding, "Seen amid the storm.", "a person")
            start_reduction(member.case)
    return bool(member)


def settled(campaign):
    from smithweb.work.models import Job

    campaign.refresh_from_db()
    return not campaign.active and not Job.objects.unfinished().exclude(kind="upkeep").exists()


def results(campaign):
    """All that must be the same with faults as without."""
    from smithweb.campaigns.models import Reduction
    from smithweb.triage.models import Event, Member

    cases = campaign.cases.filter(position__isnull=False).order_by("position")
    findings = defaultdict(set)
    for finding, seed in Member.objects.filter(case__in=cases).values_list("cause__finding", "case__seed"):
        findings[finding].add(seed)
    return {
        "state": campaign.state,
        "counts": {status.value: count for status, count in campaign.counts.items()},
        "cases": [list(row) for row in cases.values_list("seed", "status", "signature")],
        "signatures": dict(campaign.signatures.values_list("key", "count")),
        "findings": sorted(map(sorted, findings.values())),
        "notes": list(Event.objects.filter(note=True).values_list("text", flat=True)),
        "reductions": [list(row) for row in Reduction.objects.values_list("state", "confirmed", "minimal")],
        "features": campaign.statistics.features,
    }


class Storm:
    def __init__(self, folder, database, order, stack):
        self.folder, self.random = Path(folder), random.Random(order)
        self.postgres, self.proxies = None, []
        if database == "postgresql":
            small_log = ["max_wal_size=48MB", "min_wal_size=32MB"]
            self.postgres = stack.enter_context(Postgres(*small_log, within=self.folder / "database"))
            url = self.postgres.new_database()
            self.proxies = [Proxy(self.postgres.port) for _ in range(MACHINES)]
            urls = [url.replace(f":{self.postgres.port}/", f":{proxy.port}/") for proxy in self.proxies]
        else:
            url = f"sqlite:///{self.folder}/database/smithweb.sqlite3"
            urls = [url] * MACHINES
        stack.enter_context(using_database(url))
        self.server = stack.enter_context(serve("--workers", 0, SMITH_HOME=self.folder / "server"))
        self.machines = []
        for number, theirs in enumerate(urls):
            places = {"SMITH_HOME": self.folder / f"home{number}", "TMPDIR": self.folder / f"disk{number}"}
            joining = worker("--workers", 1, "--name", number, DATABASE_URL=theirs, **places)
            self.machines.append(stack.enter_context(joining))

    def faults(self):
        """On SQLite, only those that can stop a writer in the middle of a transaction."""
        writers = [self.worker, self.machine, self.database_disk]
        processes = [self.host, self.idle_worker, self.cluster, self.web_server, self.database]
        return [*writers, *processes, self.disk, self.cut_off, self.reset_connections] if self.postgres else writers

    def victim(self, busy=True):
        """A machine's number and one of its workers."""
        from smithweb.work.models import Worker

        def choose():
            workers = Worker.objects.alive().filter(jobs__isnull=not busy, on_shift=busy)
            found = [each for each in workers.values_list("machine__name", "pid") if psutil.pid_exists(each[1])]
            return found and self.random.choice(sorted(found))

        name, pid = wait_for(lambda: self.patiently(choose), 60)
        return int(name), psutil.Process(pid)

    def patiently(self, query):
        try:
            return query()
        except Error:
            connection.close()
            if self.postgres:
                self.postgres.start()

    def host(self):
        def hosts():
            family = [process for machine in self.machines for process in machine.family()]
            return [
                process for process in family if process.cmdline()[-1:] and process.cmdline()[-1].endswith("host.sh")
            ]

        self.random.choice(wait_for(hosts)).kill()

    def worker(self):
        self.victim()[1].kill()

    def idle_worker(self):
        from smithweb.work.models import Worker

        for pid in Worker.objects.filter(on_shift=False).values_list("pid", flat=True)[:2]:
            psutil.Process(pid).kill()

    def cluster(self):
        self.victim()[1].parent().kill()

    def machine(self):
        machine = self.machines[self.victim()[0]]
        machine.process.kill()
        machine.process.wait()
        wait_for(lambda: not machine.family() and not any(machine.temporary.iterdir()), 30)
        machine.start()

    def web_server(self):
        (web,) = psutil.Process(self.server.process.pid).children()
        web.kill()
        with requests.Session() as http:
            http.trust_env = False
            assert http.get(f"{self.server.url}/static/none", timeout=60).status_code == 404

    def database(self):
        self.postgres.kill()
        time.sleep(1)
        wait_for(self.postgres.start)

    def cut_off(self):
        """For longer than a lease. It then comes back with its connections, and with results that are too late."""
        proxy = self.proxies[self.victim()[0]]
        proxy.open.clear()
        time.sleep(1.5 * LEASE_SECONDS)
        proxy.open.set()

    def reset_connections(self):
        self.proxies[self.victim()[0]].reset()

    def disk(self):
        _fill(self.machines[self.victim()[0]].temporary)

    def database_disk(self):
        _fill(self.folder / "database")

    def strike(self, campaign, rounds):
        """At random points of the campaign's first two thirds."""
        faults = self.faults() * rounds
        self.random.shuffle(faults)
        points = sorted(self.random.uniform(1, campaign.total * 2 / 3) for _ in faults)
        struck, annotated = Counter(), False
        for fault, point in zip(faults, points, strict=True):
            wait_for(lambda point=point: self.patiently(lambda: _done(campaign) >= point), 600)
            annotated = annotated or self.patiently(annotate)
            while self.patiently(lambda: _done(campaign)) != campaign.total:
                with suppress(psutil.NoSuchProcess):  # An earlier fault got there first.
                    fault()
                    struck[fault.__name__] += 1
                    break
        wait_for(lambda: annotated or self.patiently(annotate))
        return struck

    def leftovers(self):
        for each in (self.server, *self.machines):
            each.ready().interrupt()
        return [
            str(left) for each in (self.server, *self.machines) for left in (*each.family(), *each.temporary.iterdir())
        ]


def _done(campaign):
    campaign.refresh_from_db()
    return campaign.done


def _fill(folder):
    with tempfile.TemporaryFile(dir=folder, buffering=0) as filler:
        end = time.monotonic() + 1.5
        while time.monotonic() < end:
            try:
                filler.write(bytes(2**20))
            except OSError:
                time.sleep(0.005)


def main(folder, database, seeds, rounds, order, options):
    with ExitStack() as stack:
        storm = Storm(folder, database, order, stack)
        campaign, began = launch(seeds, options), time.monotonic()
        struck = storm.strike(campaign, rounds)
        wait_for(lambda: storm.patiently(lambda: settled(campaign)), 120 + seeds / 20, nap=0.5)
        report = {"results": results(campaign), "struck": struck, "seconds": time.monotonic() - began}
        json.dump(report | {"leftovers": storm.leftovers()}, sys.stdout)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
