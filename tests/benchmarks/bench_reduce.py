"""Reduces programs that hit planted faults. The short form takes a sample of the faults.

A run is one execution on one runner: probes, screens and confirmation count.
"""

import time
from collections import Counter
from itertools import islice
from statistics import median
from typing import NamedTuple

from generator.judge.verdict import judge
from generator.languages.clojure.language import LANGUAGE
from generator.reduce.failure import reduce_failure
from generator.reduce.order import count_tokens
from generator.reduce.result import Reduction
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.benchmarks.report import fresh_seeds, row
from tests.planted.hits import FAULTS, Hit, generated, hits
from tests.planted.runners import healthy, planted

SHORT = ("quot-floors", "pop-twice", "subs-short", "subvec-throws", "vec-of-range")
LARGE = LANGUAGE.options(max_funcs=200, max_globals=20)
MAX_SECONDS = 90
"""A reduction is stopped after this long, and counts with what it has."""
LARGE_TOKENS = range(7000, 10_000)
"""Ten times a program of default options."""


class Sample(NamedTuple):
    fault: str
    hit: Hit
    reduction: Reduction
    seconds: float
    large: bool

    @property
    def is_true(self):
        """It shows the planted fault, cold, and the healthy runner finds nothing wrong with it."""
        found = self.reduction
        blamed = found.blame and found.blame.operation == FAULTS[self.fault].operation
        return bool(found.minimal and found.confirmed and blamed) and not judge(
            LANGUAGE, found.program, found.outcomes[:1]
        )


def main(full: bool) -> None:
    each, usual = (3, fresh_seeds(1500)) if full else (1, fresh_seeds(1000))
    large = [seed for seed in usual[:150] if _tokens(generated(LANGUAGE, seed, LARGE)) in LARGE_TOKENS]
    sources = [(LANGUAGE.options(), each, usual), (LANGUAGE.options(classic=True), each, usual)]
    sources.append((LARGE, 1, large))
    samples, cold, unstarted = [], [], []
    with Workspace() as workspace:
        for fault in FAULTS if full else SHORT:
            panel = Panel(LANGUAGE, [healthy(), planted(fault)], workspace)
            own = [
                _reduced(panel, fault, hit, large=options is LARGE)
                for options, wanted, seeds in sources
                for hit in islice(hits(panel, fault, options, seeds), 1 if FAULTS[fault].kind == "hang" else wanted)
            ]
            samples += own
            _describe(fault, own)
            if own:
                first = own[0].hit
                cold.append(panel.run(first.program, only=["healthy"], cold=True)[0].seconds)
                if fault in SHORT:
                    panel.end_hosts()
                    unstarted.append(_reduced(panel, fault, first, large=False).seconds)
            workspace.end_hosts(panel.runners[1])
    _summarise(samples, median(cold), median(unstarted))


def _tokens(program):
    return count_tokens(LANGUAGE.syntax(), program.text)


def _reduced(panel, fault, hit, large):
    start = time.monotonic()

    def late():
        return time.monotonic() - start > MAX_SECONDS

    reduction = reduce_failure(panel, hit.program.stored(), hit.signature, outcomes=hit.outcomes, jobs=2, stop=late)
    return Sample(fault, hit, reduction, time.monotonic() - start, large)


def _texts(samples):
    return Counter(" ".join(sample.reduction.program.text.split()) for sample in samples)


def _describe(fault, samples):
    runs = median(sample.reduction.runs for sample in samples) if samples else 0
    print(f"  {fault} ({FAULTS[fault].kind}): {len(samples)} seeds, median {runs:.0f} runs", flush=True)
    for text, times in _texts(samples).most_common():
        print(f"    {times:2} x {text[:200]}", flush=True)
    for sample in samples:
        if not sample.is_true:
            print(f"    seed {sample.hit.seed} did not end at the planted fault")


def _summarise(samples, cold, unstarted):
    usual, large = ([each for each in samples if each.large is size] for size in (False, True))
    groups = [[each for each in samples if each.fault == fault] for fault in dict.fromkeys(s.fault for s in samples)]
    canonical = sum(_texts(group).most_common(1)[0][1] >= 0.8 * len(group) for group in groups)
    row("faults hit, and programs reduced", f"{len(groups)}, {len(samples)}")
    row("tokens before, median: default size", median(each.reduction.tokens_before for each in usual))
    row("tokens before, median: large", median(each.reduction.tokens_before for each in large))
    row("tokens after, median", median(each.reduction.tokens for each in samples), "at most 12")
    row("runs, median", runs := median(each.reduction.runs for each in usual))
    row("runs, most", max(each.reduction.runs for each in samples))
    row("runs on large programs / default", median(each.reduction.runs for each in large) / runs, "at most 3")
    row(
        "results that show the planted fault alone", f"{sum(each.is_true for each in samples)} of {len(samples)}", "all"
    )
    row("faults with one reproducer from 80% of their seeds", f"{canonical} of {len(groups)}", "all")
    row("a cold JVM run, seconds", cold)
    row(
        "time to the confirmed result / a cold run, hosts warm",
        median(each.seconds for each in usual) / cold,
        "at most 5",
    )
    row("the same, when the hosts have to start first", unstarted / cold)
