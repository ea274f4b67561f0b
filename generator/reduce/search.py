"""The loop: passes propose, an oracle decides, and the best program so far only ever gets smaller."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import blake2b
from typing import Any, NamedTuple, Protocol

from generator.core.header import regenerate
from generator.core.language import Language
from generator.core.program import Program
from generator.core.syntax import Guide, Syntax
from generator.core.tree import Node
from generator.reduce import passes
from generator.reduce.order import size
from generator.reduce.passes import Proposal, Sweep

TRIES = 10_000


class Stopped(Exception):
    """Someone asked for the end, or the tries ran out."""


class Oracle(Protocol):
    def observe(self, program: Program, shortcut: bool) -> Any:
        """Run a candidate. It is called from several threads, and for candidates whose turn may never come."""

    def accepts(self, program: Program, observed: Any, shortcut: bool) -> bool:
        """Called in the order of a serial search, so that nothing it does depends on the number of jobs."""


class _Candidate(NamedTuple):
    proposal: Proposal
    program: Program
    key: bytes


def tree_of(language: Language[Any], program: Program) -> Node:
    """The generator's own tree, with its types, if the program's header makes the same text again."""
    syntax = language.syntax()
    if not syntax.typed:
        return syntax.parse(program.text)
    generated = program if program.tree else regenerate(language, program.text)
    tree: Node | None = generated.tree if generated else None
    return tree or syntax.parse(program.text)


class Search:
    def __init__(
        self,
        syntax: Syntax,
        oracle: Oracle,
        guide: Guide,
        origin: Program,
        tree: Node,
        *,
        jobs: int,
        tries: int,
        improved: Callable[[Program], None],
        stop: Callable[[], bool],
    ) -> None:
        self.best, self.tries = origin, tries
        self._syntax, self._oracle, self._guide, self._origin = syntax, oracle, guide, origin
        self._tree, self._size = tree, size(syntax, origin.text)
        self._jobs, self._improved, self._stop = jobs, improved, stop
        self._judged: set[bytes] = set()
        self._started: dict[bytes, Future[Any]] = {}

    def run(self) -> bool:
        """Whether it went on until no pass had anything left. Running it again gives each candidate a new chance."""
        self._judged.clear()
        self._started.clear()
        self._threads = ThreadPoolExecutor(self._jobs)
        coarse, fine = passes.coarse(self._syntax, self._guide.passes()), passes.fine(self._syntax)
        try:
            while self._shortcut() or self._any_of(coarse) or self._any_of(fine):
                pass
        except Stopped:
            return False
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)
        return True

    def _shortcut(self) -> bool:
        # One at a time, because the guide runs probes to find each.
        proposals = passes.resumable(self._guide.shortcuts, self._tree)
        return self._accept_first(proposals, jobs=1, shortcut=True) is not None

    def _any_of(self, sweeps: list[Sweep]) -> bool:
        before = self.best
        for sweep in sweeps:
            proposals = sweep(self._tree)
            while accepted := self._accept_first(proposals, self._jobs):
                proposals = accepted.onward()
        return self.best is not before

    def _accept_first(self, proposals: Iterator[Proposal], jobs: int, shortcut: bool = False) -> Proposal | None:
        """The one place where a candidate is accepted."""
        candidates = self._candidates(proposals, shortcut)
        for (proposal, program, key), observed in self._observed(candidates, jobs, shortcut):
            self._judged.add(key)
            self.tries -= 1
            if self._oracle.accepts(program, observed, shortcut):
                self.best, self._tree, self._size = program, proposal.tree, size(self._syntax, program.text)
                self._improved(program)
                return proposal
        return None

    def _candidates(self, proposals: Iterator[Proposal], shortcut: bool) -> Iterator[_Candidate]:
        """Those that are valid, smaller and new."""
        offered: set[bytes] = set()
        for proposal in proposals:
            if self._stop():
                raise Stopped
            program = self._syntax.admit(proposal.tree, self._origin)
            if program is None or size(self._syntax, program.text) >= self._size:
                continue
            key = blake2b(repr((program.text, program.stdin, shortcut)).encode(), digest_size=16).digest()
            if key not in self._judged and key not in offered and self._guide.allows(program):
                offered.add(key)
                yield _Candidate(proposal, program, key)

    def _observed(
        self, candidates: Iterator[_Candidate], jobs: int, shortcut: bool
    ) -> Iterator[tuple[_Candidate, Any]]:
        """In order. The next `jobs` run ahead, on the guess that those before them will fail."""
        window: deque[_Candidate] = deque()
        while True:
            while len(window) < jobs and (candidate := next(candidates, None)):
                window.append(candidate)
                if jobs > 1 and candidate.key not in self._started:
                    self._started[candidate.key] = self._threads.submit(
                        self._oracle.observe, candidate.program, shortcut
                    )
            if not window:
                return
            if self.tries <= 0 or self._stop():
                raise Stopped
            first = window.popleft()
            ahead = self._started.pop(first.key, None)
            yield first, ahead.result() if ahead else self._oracle.observe(first.program, shortcut)
