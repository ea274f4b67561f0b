"""Lays out a campaign's four pictures from running sums. None of them reads a case."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from django.utils.html import format_html_join

from generator.judge.signature import Kind
from smithweb.campaigns.models import Campaign, Status
from smithweb.triage.backlog import MAX_CELLS
from smithweb.triage.models import Chart, Finding, Hit

WIDTH, HEIGHT = 1000, 100
COLUMNS, CELL = 40, 12
_LEVELS = 4
_POINTS = 100
_CHANCE = 0.005
"""A feature goes with a finding if chance would put it in so many of its cases less often than this."""


def _level(count: float, most: float) -> int:
    """0 for none, and up to `_LEVELS` for the most."""
    return math.ceil(_LEVELS * count / most) if count else 0


@dataclass(frozen=True)
class Series:
    name: str
    total: int
    points: str


def timeline(campaign: Campaign, firsts: Sequence[int]) -> list[Series]:
    """Each line rises to its own total. `firsts` are the positions at which the findings were first hit."""
    if not campaign.elapsed:
        return []
    # Ticks that came after the campaign's row was read would lie outside the box.
    reached = {f"{name}__lte": getattr(campaign, name) for name in ("elapsed", *Status.values)}
    ticks = list(campaign.ticks.filter(**reached).values_list("elapsed", *Status.values))
    ticks = [
        (0.0, *(0 for _ in Status)),
        *ticks[:: len(ticks) // _POINTS + 1],
        (campaign.elapsed, *campaign.counts.values()),
    ]
    times = [WIDTH * tick[0] / campaign.elapsed for tick in ticks]
    lines = [
        _series(status.label, zip(times, (tick[column] for tick in ticks), strict=True), total)
        for column, (status, total) in enumerate(campaign.counts.items(), 1)
        if total
    ]
    done, steps = [sum(tick[1:]) for tick in ticks], [(0.0, 0)]
    for before, position in enumerate(sorted(firsts)):
        index = min(bisect_left(done, position + 1), len(done) - 1)
        part = min(1.0, (position + 1 - done[index - 1]) / max(1, done[index] - done[index - 1]))
        time = times[index - 1] + part * (times[index] - times[index - 1])
        steps += [(time, before), (time, before + 1)]
    return [*lines, _series("findings", [*steps, (WIDTH, len(firsts))], len(firsts))]


def _series(name: str, points: Iterable[tuple[float, int]], total: int) -> Series:
    return Series(name, total, " ".join(f"{x:.0f},{HEIGHT - HEIGHT * y / (total or 1):.0f}" for x, y in points))


@dataclass(frozen=True)
class Cell:
    x: int
    y: int
    level: int | None
    """None for a stretch that has not been checked."""
    title: str
    query: str


@dataclass(frozen=True)
class SeedMap:
    cells: Sequence[Cell]
    each: int
    most: int
    width: int = COLUMNS * CELL

    @property
    def height(self) -> int:
        return CELL * math.ceil(len(self.cells) / COLUMNS)

    @property
    def squares(self) -> str:
        """Built here, since a template takes ten times as long. The keyboard has the seed list's own jump."""
        square = (
            '<a href="?{}" tabindex="-1"><title>{}</title><rect x="{}" y="{}" width="10" height="10" class="{}"/></a>'
        )
        return format_html_join(
            "", square, ((cell.query, cell.title, cell.x, cell.y, f"level-{cell.level}") for cell in self.cells)
        )


def seed_map(campaign: Campaign, chart: Chart) -> SeedMap:
    extent, width = campaign.total or campaign.cursor, chart.width
    if campaign.time_budget or not campaign.active:
        extent = campaign.cursor
    while extent > width * MAX_CELLS:
        width *= 2
    joined = width // chart.width
    counts = [sum(chart.cells[index * joined : (index + 1) * joined]) for index in range(math.ceil(extent / width))]
    most, seeds = max(counts, default=0), campaign.get_seeds() if campaign.source == Campaign.Source.SEEDS else None
    cells = []
    for index, count in enumerate(counts):
        start, stop = index * width, min((index + 1) * width, extent)
        if seeds:
            ranges = seeds.part(start, stop).ranges
            word, first, last = "seed", ranges[0][0], ranges[-1][-1]
        else:
            word, first, last = "program", start + 1, stop
        query = f"status={'failures' if count else 'all'}&after={start - 1}#cases"
        checked = count or start < campaign.done
        which = f"{word} {first}" if first == last else f"{word}s {first} to {last}"
        title = f"{which}: {count:,} failed" if checked else f"{which}: not checked yet"
        row, column = divmod(index, COLUMNS)
        cells.append(Cell(column * CELL, row * CELL, _level(count, most) if checked else None, title, query))
    return SeedMap(cells, width, most)


@dataclass(frozen=True)
class Pair:
    other: str
    differ: int | None
    """None for a runner and itself."""
    share: float = 0.0
    level: int = 0


def agreement(campaign: Campaign) -> list[tuple[str, list[Pair]]]:
    """For each two runners, on how many programs they were on different sides."""
    apart: Counter[frozenset[str]] = Counter()
    for signature, count in campaign.signatures.values_list("signature", "count"):
        for one, other in combinations(signature.sides if signature.kind is not Kind.UNSTABLE else (), 2):
            for pair in product(one.runners, other.runners):
                apart[frozenset(pair)] += count
    names, most = [runner.name for runner in campaign.runners], max(apart.values(), default=0)

    def pair_of(name: str, other: str) -> Pair:
        count = apart[frozenset((name, other))]
        return Pair(other, None if name == other else count, 100 * count / (campaign.done or 1), _level(count, most))

    return [(name, [pair_of(name, other) for other in names]) for name in names] if len(names) > 1 else []


@dataclass(frozen=True)
class Feature:
    name: str
    among_cases: int
    among_all: int
    """Both in percent."""


def telling_features(cases: int, used: Mapping[str, int], programs: int, usual: Mapping[str, int]) -> list[Feature]:
    """Those that a finding's cases use more often than chance would have it, the most telling first."""
    scored = []
    for name, count in used.items():
        share, base = count / cases, usual.get(name, 0) / programs
        if 0 < base < share and (surprise := cases * _divergence(share, base)) > -math.log(_CHANCE):
            flag = name.removeprefix("no_").replace("_", "-")
            scored.append((surprise, Feature(flag, round(100 * share), round(100 * base))))
    return [feature for _, feature in sorted(scored, key=lambda each: -each[0])[:3]]


def _divergence(share: float, base: float) -> float:
    """Kullback-Leibler, as in Chernoff's bound on a binomial tail."""
    return sum(one * math.log(one / other) for one, other in ((share, base), (1 - share, 1 - base)) if one > 0)


def features(campaign: Campaign, findings: Sequence[Finding]) -> list[tuple[Finding, list[Feature]]] | None:
    """None if there are no findings, or its programs do not say which features they use."""
    statistics = getattr(campaign, "statistics", None)
    if not findings or not statistics or not statistics.features:
        return None
    cases, used = Counter[int](), {finding.pk: Counter[str]() for finding in findings}
    hits = Hit.objects.filter(campaign=campaign, cause__finding__in=findings, count__gt=0)
    for finding, count, counts in hits.values_list("cause__finding", "count", "features"):
        cases[finding] += count
        used[finding].update(counts)
    return [
        (finding, telling)
        for finding in findings
        if (telling := telling_features(cases[finding.pk], used[finding.pk], campaign.done, statistics.features))
    ]
