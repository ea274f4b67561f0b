"""Finds the first evaluation whose value differs between runners although its inputs agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import zip_longest

from generator.core.evidence import Run
from generator.core.outcome import Ending, Outcome
from generator.core.program import Program
from generator.core.tree import Node
from generator.languages.clojure import forms
from generator.languages.clojure.forms import bare, head
from generator.languages.clojure.parser import parse
from generator.languages.clojure.reduction import values
from generator.languages.clojure.reduction.outline import outline, within
from generator.languages.clojure.reduction.probes import Site, probed, sites_of
from generator.languages.clojure.reduction.trace import Frame, read_trace

LIMITS = (32, 2000)
"""How many evaluations of each expression are reported: in the first run, and in a second if that was too few."""


@dataclass(frozen=True)
class Traces:
    """One probed run of a program on each runner."""

    tree: Node
    runners: tuple[str, ...]
    roots: tuple[Frame, ...]
    mixed: bool
    """The runners are of different dialects."""
    cut_short: frozenset[str]
    """The runners on which it reached a limit."""


@dataclass(frozen=True)
class Fault:
    traces: Traces
    frames: tuple[Frame, ...]
    """The same evaluation on each runner."""

    @property
    def site(self) -> Site:
        assert self.frames[0].site
        return self.frames[0].site

    @property
    def reference(self) -> int:
        """The runner taken to be right: one that gives a value, with the most others, and else the first."""

        def trust(index: int) -> tuple[bool, int]:
            own = self.frames[index].value
            return not values.failed(own), sum(values.same(own, each.value, self.traces.mixed) for each in self.frames)

        return max(range(len(self.frames)), key=trust)

    @property
    def operation(self) -> str:
        return operation_of(self.traces.tree, self.site)


def operation_of(tree: Node, site: Site) -> str:
    """A name that renaming leaves alone."""
    node = bare(site.node)
    name = node.text if site.watched else head(node)
    if not name:
        return "call" if node.kind == forms.LIST else node.kind
    if not site.watched and name not in outline(tree).free():
        return "macro call" if name in outline(tree).macros else "call"
    return name.rpartition("/")[2] or name


def trace(program: Program, run: Run, limit: int = LIMITS[0], only: Sequence[str] | None = None) -> Traces:
    tree, sites, text = _probed(program.text, limit)
    return _read(tree, sites, run(replace(program, text=text, tree=None), only=only, whole=True))


@lru_cache(maxsize=4)
def _probed(text: str, limit: int) -> tuple[Node, tuple[Site, ...], str]:
    tree = parse(text, remarks=False)
    sites = sites_of(tree)
    return tree, sites, probed(tree, sites, limit)


@lru_cache(maxsize=4)
def _read(tree: Node, sites: tuple[Site, ...], outcomes: tuple[Outcome, ...]) -> Traces:
    roots = tuple(read_trace(sites, outcome) for outcome in outcomes)
    runners = tuple(outcome.runner for outcome in outcomes)
    return Traces(tree, runners, roots, values.mixes_dialects(outcomes), cut_short(outcomes))


def cut_short(outcomes: Sequence[Outcome]) -> frozenset[str]:
    return frozenset(each.runner for each in outcomes if each.last.ending is not Ending.EXITED)


def find_fault(program: Program, run: Run) -> Fault | None:
    for limit in LIMITS:
        traces = trace(program, run, limit)
        frames = _origin(traces) or _fatal(traces.roots)
        if not frames or frames[0].site is None:
            return None
        culprits = _culprits(frames)
        if not any(frame.muted for frame in culprits) and (culprits is frames or not _anything_muted(traces)):
            break
    return Fault(traces, culprits) if culprits[0].site else None


def _anything_muted(traces: Traces) -> bool:
    return any(frame.muted for root in traces.roots for frame in root.children)


def _origin(traces: Traces) -> tuple[Frame, ...] | None:
    """Metadata counts only once it has been read, since releases differ in what they keep of it."""
    alike = partial(values.same, mixed=traces.mixed)

    def same(one: str, other: str) -> bool:
        return alike(one, other) and values.metadata(one, traces.mixed) == values.metadata(other, traces.mixed)

    frames = _first_difference(traces.roots, alike)
    if not frames or traces.mixed:
        return frames
    inputs = zip(*(frame.children for frame in frames), strict=False)
    hidden = any(
        alike(first.value, each.value) != same(first.value, each.value) for first, *rest in inputs for each in rest
    )
    return (hidden and _first_difference(traces.roots, same)) or frames


def _first_difference(frames: tuple[Frame, ...], same: Callable[[str, str], bool]) -> tuple[Frame, ...] | None:
    first = frames[0]
    agreed = all(same(first.value, each.value) and same(first.state, each.state) for each in frames)
    if agreed and values.OPAQUE not in first.value and not values.failed(first.value) and _act_alike(frames, same):
        return None  # Whatever differs inside goes no further, like the order of a set that is then sorted.
    for children in zip_longest(*(frame.children for frame in frames)):
        if not all(children) or not all(
            each.site is children[0].site and same(each.given, children[0].given) for each in children
        ):
            acts = any(child.writes for frame in frames for child in frame.children)
            return frames if acts or not agreed else None
        if found := _first_difference(children, same):
            return found
    return None if agreed else frames


def _act_alike(frames: tuple[Frame, ...], same: Callable[[str, str], bool]) -> bool:
    """Whether they are seen to have the same effects."""
    if not any(frame.writes for frame in frames):
        return True
    if any(each.muted for frame in frames for each in (frame, *frame.children)):
        return False
    first, *others = map(_effects, frames)
    plain = not any(values.OPAQUE in data or values.failed(data) for data in first)
    return plain and all(len(each) == len(first) and all(map(same, first, each)) for each in others)


def _effects(frame: Frame) -> list[str]:
    """What each write within it was given, gave and left behind."""
    writes = (each for each in frame.descendants() if each.site and each.site.writes)
    return [
        data
        for write in writes
        for data in (write.value, write.state, *(given for _, given in operands(write) if given != values.OPAQUE))
    ]


def _fatal(roots: tuple[Frame, ...]) -> tuple[Frame, ...] | None:
    """Where every runner throws or hangs alike, the evaluation that began it."""
    frames = roots
    while all(
        frame.children and values.failed(frame.value) and values.failed(frame.children[-1].value) for frame in frames
    ):
        frames = tuple(frame.children[-1] for frame in frames)
    return frames if len({frame.site for frame in frames}) == 1 else None


def _culprits(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """A name is never at fault. A local was given its value by the form or call that binds it."""
    site = frames[0].site
    if site is None or site.watched or site.use.binder is None:
        return frames
    form = site.use.binder.form if site.use.binder.local else site.path[:-1]
    is_parameter = site.use.binder.name.startswith("%")  # The site of `#(...)` is its body, not its caller.
    while (site := frames[0].site) and within(site.path, form) and (site.path != form or is_parameter):
        frames = tuple(frame.parent or frame for frame in frames)
    return frames


def operands(frame: Frame) -> list[tuple[Node, str]]:
    """The source of each argument, with the data of its value if that was reported."""
    assert frame.site
    if frame.site.watched:
        return [(values.NIL, data) for data in values.items(frame.given)]
    reported = {
        child.site.path: child.value for child in reversed(frame.children) if child.site and not child.site.watched
    }
    parts = enumerate(frame.site.node.children)
    return [(part, reported.get((*frame.site.path, i), "")) for i, part in parts if i or not head(frame.site.node)]
