"""Steers one reduction of a Clojure program by the values in it on one runner."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields

from generator.core.evidence import Run
from generator.core.program import Program
from generator.core.syntax import Guide, Pass, Syntax
from generator.core.tree import Node, nodes, replace, walk
from generator.languages.clojure import forms
from generator.languages.clojure.forms import head
from generator.languages.clojure.reduction.definitions import without_remarks, without_unused
from generator.languages.clojure.reduction.fault import Traces, trace
from generator.languages.clojure.reduction.slices import every_call, printing, steady_values

_GROUPS = 8


class ValueGuide(Guide):
    """Knows the values on one runner. It serves `--test`, where nothing can be blamed."""

    def __init__(self, syntax: Syntax, origin: Program, run: Run, only: Sequence[str] | None = None) -> None:
        super().__init__()
        self._syntax, self._origin, self._run, self._only = syntax, origin, run, only
        self._values: dict[Node, Node] = {}
        self._whole = without_remarks(syntax.parse(origin.text))

    def _program(self, tree: Node) -> Program:
        """The origin keeps its own text, whose probes may have run already."""
        if without_remarks(tree) == self._whole:
            return self._origin
        return with_fields(self._origin, text=self._syntax.render(tree), tree=tree)

    def _traces(self, tree: Node) -> Traces:
        return trace(self._program(tree), self._run, only=self._only)

    def shortcuts(self, tree: Node) -> Iterator[Node]:
        """All the calls that the program makes, on their values, a few groups at a time."""
        traces = self._traces(tree)
        groups, room = list[list[Node]](), 0
        for each in every_call(traces) if traces.roots else ():
            if room < weight(each):
                groups.append([])
                room = weight(tree) // 2
            groups[-1].append(each)
            room -= weight(each)
        for group in groups[:_GROUPS]:
            yield printing(traces.tree.children, forms.vector(*group) if group[1:] else group[0])

    def passes(self) -> Sequence[Pass]:
        return [self.valued]

    def valued(self, tree: Node) -> Iterator[Node]:
        """(quot (count v) (- n)) -> (quot 3 (- n))

        What has been learnt serves until it gives no more, so that most edits need no new probes.
        """
        tree = without_remarks(tree)
        yield from self._with_known_values(tree)
        nested = any(len(path) > 2 and head(node) for path, node in walk(tree))
        if nested and (roots := self._traces(tree).roots):
            self._values = steady_values(roots[0])
            yield from self._with_known_values(tree)

    def _with_known_values(self, tree: Node) -> Iterator[Node]:
        """The last form first, since its calls take whole definitions with them."""
        for path, node in sorted(walk(tree), key=lambda place: [-index for index in place[0][:1]]):
            if len(path) > 1 and node.children and (value := self._values.get(node)):
                yield without_unused(replace(tree, path, value))


def weight(tree: Node) -> int:
    return sum(1 for _ in nodes(tree))
