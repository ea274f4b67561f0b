"""Evaluates many small programs in one run on each runner."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from generator.core.evidence import Run
from generator.core.program import Program
from generator.core.tree import Node
from generator.languages.clojure.forms import call, head
from generator.languages.clojure.printer import flat
from generator.languages.clojure.reduction.probes import prelude
from generator.languages.clojure.reduction.trace import abrupt_end, reports
from generator.languages.clojure.reduction.values import HANGS

T = TypeVar("T")
Results = tuple[str, ...]
"""The data of a program's value on each runner."""

BATCH_CHARACTERS = 1500
"""Of the first batch. Each that holds nothing of use is followed by one twice as large."""
_MOST_CHARACTERS = 50_000
_REPEATABLE = {"def", "defn", "defn-", "defmacro", "declare"}


def subject(tree: Node) -> Node:
    """The expression that a small program prints."""
    last = tree.children[-1]
    return last.children[1] if head(last) == "prn" and len(last.children) == 2 else last


def preamble(tree: Node) -> tuple[Node, ...]:
    """The forms that cannot be evaluated again and again, such as `require` and `defmulti`, and those before them."""
    lasting = [index for index, form in enumerate(tree.children[:-1]) if head(form) not in _REPEATABLE]
    return tree.children[: lasting[-1] + 1] if lasting else ()


def _key(tree: Node) -> Node:
    return tree.with_children((*tree.children[:-1], subject(tree)))


class Screen:
    """Its results only say what is worth a run of its own: a program among others may behave differently."""

    def __init__(self, origin: Program, run: Run, *, hangs: bool = False) -> None:
        """Unless the failure `hangs`, a program that is cut off may only have had too little of the time left."""
        self._origin, self._run, self._hangs = origin, run, hangs
        self._results: dict[Node, Results] = {}

    def known(self, tree: Node) -> Results | None:
        return self._results.get(_key(tree)) if tree.children else None

    def results(self, candidates: Iterable[tuple[Node, T]]) -> Iterator[tuple[Node, T, Results]]:
        """In order, and lazily. A program that could not be evaluated is left out."""
        batch: list[tuple[Node, T]] = []
        used, budget = 0, BATCH_CHARACTERS
        for tree, label in candidates:
            cost = 0 if self.known(tree) is not None else len(flat(_key(tree)))
            if used and used + cost > budget:
                yield from self._evaluated(batch)
                batch, used, budget = [], 0, min(2 * budget, _MOST_CHARACTERS)
            batch.append((tree, label))
            used += cost
            if not used:
                yield from self._evaluated([batch.pop()])
        yield from self._evaluated(batch)

    def _evaluated(self, batch: Sequence[tuple[Node, T]]) -> Iterator[tuple[Node, T, Results]]:
        for index, (tree, label) in enumerate(batch):
            if self.known(tree) is None:  # It is the first, or one before it hung.
                shared = preamble(tree)
                waiting = (each for each, _ in batch[index:] if self.known(each) is None and preamble(each) == shared)
                self._evaluate(shared, list(dict.fromkeys(map(_key, waiting))))
            if results := self.known(tree):
                yield tree, label, results

    def _evaluate(self, shared: tuple[Node, ...], programs: Sequence[Node]) -> None:
        bodies = (program.children[len(shared) :] for program in programs)
        calls = (f"(smith-screen {n} '{flat(call('do', *body))})" for n, body in enumerate(bodies))
        text = "\n".join([prelude("screen.clj"), *map(flat, shared), *calls, ""])
        columns = [
            {each.number: each.data if each.event == "leave" else abrupt_end(outcome) for each in reports(outcome)}
            for outcome in self._run(replace(self._origin, text=text, tree=None), whole=True)
        ]
        reached = [number for number in range(len(programs)) if all(number in column for column in columns)]
        for number in reached:
            results = tuple(column[number] for column in columns)
            if self._hangs or number == 0 or HANGS not in results:
                self._results[programs[number]] = results
        if 0 not in reached:
            self._results.update(dict.fromkeys(programs if not any(columns) else programs[:1], ()))
