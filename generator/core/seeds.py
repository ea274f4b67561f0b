"""Sets of seeds, as people write them: `7`, `0-99`, `-5--1,12`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from generator.core.errors import SmithError

SMALLEST_SEED = -(2**63)
LARGEST_SEED = 2**63 - 1
MAX_SEEDS = 1_000_000

_PART = re.compile(r"(-?[0-9]{1,30})(?:\s*[-–]\s*(-?[0-9]{1,30}))?")


@dataclass(frozen=True)
class Seeds:
    """Each seed once, in rising order."""

    ranges: tuple[range, ...]

    @classmethod
    def parse(cls, text: str) -> "Seeds":
        if grouped := re.search(r"[0-9]{1,3},0[0-9]{2}\b", text):
            raise SmithError(f"In {grouped[0]}, the comma would part two seeds. Write the number without it.")
        merged: list[range] = []
        for span in sorted((_span(part.strip()) for part in text.split(",") if part.strip()), key=lambda s: s.start):
            if merged and span.start <= merged[-1].stop:
                merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
            else:
                merged.append(span)
        if not merged:
            raise SmithError("No seeds given. Write N, A-B or a comma list of both.")
        return cls(tuple(merged))

    @classmethod
    def onward(cls, first: int) -> "Seeds":
        """More seeds than any time budget can use."""
        return cls((range(first, min(first + 2**62, LARGEST_SEED + 1)),))

    def __len__(self) -> int:
        return sum(map(len, self.ranges))

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self.ranges)

    def __contains__(self, seed: int) -> bool:
        return any(seed in span for span in self.ranges)

    def __str__(self) -> str:
        return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in self.ranges)

    def part(self, start: int, stop: int) -> "Seeds":
        """The seeds at positions `start` up to `stop`."""
        parts = []
        for span in self.ranges:
            parts.append(span[max(start, 0) : max(stop, 0)])
            start, stop = start - len(span), stop - len(span)
        return Seeds(tuple(filter(None, parts)))


def _span(part: str) -> range:
    match = _PART.fullmatch(part)
    if not match:
        raise SmithError(f"{part[:40]!r} is not a seed or a range. Write N, A-B or a comma list of both.")
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise SmithError(f"The range {part} runs backwards. Write {last}-{first}.")
    if first < SMALLEST_SEED or last > LARGEST_SEED:
        raise SmithError(f"{part} is out of range: seeds run from {SMALLEST_SEED} to {LARGEST_SEED}.")
    if last - first >= MAX_SEEDS:
        raise SmithError(f"The range {part} holds more than {MAX_SEEDS:,} seeds. Split it, or give a time budget.")
    return range(first, last + 1)
