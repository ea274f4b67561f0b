"""Steers the reduction of twins that differ, down to one line that shows both forms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.syntax import Pass, Syntax
from generator.core.tree import Node, at, nodes
from generator.languages.clojure import forms
from generator.languages.clojure.forms import call, head
from generator.languages.clojure.outcomes import mismatches
from generator.languages.clojure.reduction import passes, values
from generator.languages.clojure.reduction.chance import ADDRESS
from generator.languages.clojure.reduction.definitions import defined_by, file_of, standalone, without_remarks
from generator.languages.clojure.reduction.descent import Descent, Pattern
from generator.languages.clojure.reduction.screen import Results, Screen, T, subject
from generator.languages.clojure.reduction.twin import Claim, Twin, captures, find_twin, with_numbered_locals
from generator.languages.clojure.reduction.value_guide import ValueGuide
from generator.reduce.passes import rename

_FALLBACKS = 4


class TwinGuide(ValueGuide):
    """It allows no candidates but its own, since any other edit may make the twins differ by right."""

    def __init__(
        self, syntax: Syntax, origin: Program, outcomes: Sequence[Outcome], blame: Blame | None, run: Run
    ) -> None:
        super().__init__(syntax, origin, run, [outcomes[0].runner])
        self.blame, self._outcomes = blame, outcomes
        self._own: set[Node] | None = None

    def passes(self) -> Sequence[Pass]:
        return ()

    def allows(self, program: Program) -> bool:
        return program.tree in (self._own or ())

    def shortcuts(self, tree: Node) -> Iterator[Node]:
        if self._own is None:
            self._own = set()
            tree = without_remarks(tree)
            twin = find_twin(tree, self._outcomes)
            for candidate in self._candidates(tree, twin) if twin else ():
                self._own.add(candidate)
                yield candidate

    def _candidates(self, tree: Node, twin: Twin) -> Iterator[Node]:
        around = at(tree, twin.path[:-1])
        bindings = around.children[1].children if head(around) == "let" else ()
        operands = dict(zip(bindings[::2], bindings[1::2], strict=True))
        if claim := Claim.of(twin, passes.substituted(twin.first, operands)):
            yield from self._descended(tree, twin, claim)
        # Failing that, the twin as it was, by itself.
        line = _line(
            tree, twin, twin.first, twin.second, threw=twin.mismatch.second.startswith("threw"), evaluated=True
        )
        yield standalone(tree.children, call("let", forms.vector(*bindings), line) if bindings else line)
        yield standalone(tree.children, around if bindings else at(tree, twin.path))

    def _descended(self, tree: Node, twin: Twin, claim: Claim) -> Iterator[Node]:
        def valued(small: Node) -> Iterator[Node]:
            for candidate in self.valued(small):
                claim.vouch_for(subject(candidate))
                yield candidate

        definitions = [form for form in tree.children[:-1] if defined_by(form) or head(form) in ("require", "set!")]
        screen = _TwinScreen(self._origin, self._run, claim, definitions)
        mixed = values.mixes_dialects(self._outcomes)
        descent = Descent(self._syntax, self._origin, screen, mixed, twin.mismatch.operation, valued)
        firsts = [*(captures(claim.first) if claim.rule.way == "renamed" else ()), claim.first]
        descent.run((file_of(*screen.needed(first), call("prn", first)) for first in firsts), _differs)
        for step in (*descent.steps[::-1][:_FALLBACKS], *descent.steps[:1]):
            first, second = screen.both(step)
            threw = any(map(values.failed, screen.paired(step)))
            line = _line(tree, twin, first, second, threw=threw, evaluated=claim.rule.evaluated)
            for kept in ([form for form in definitions if head(form) != "set!"], definitions):
                program = standalone(kept, line)
                yield from islice(rename(self._syntax, program), claim.rule.way != "renamed")
                yield program


def _differs(tree: Node, found: Pattern) -> bool:
    pairs = list(zip(found[::2], found[1::2], strict=True))
    return any(first != second for first, second in pairs) and not any(failure for (_, failure), _ in pairs)


def _line(tree: Node, twin: Twin, first: Node, second: Node, *, threw: bool, evaluated: bool) -> Node:
    """(prn :twins "max (inline, applied)" (max 0.0 -0.0) :versus (apply max [0.0 -0.0]))"""
    if (threw and evaluated) or first == second:
        second = call("eval", Node(forms.QUOTE, (second,)))
    if threw:
        caught = (node.children[1] for node in nodes(tree) if head(node) == "catch")
        anything = next(caught, forms.symbol("Throwable"))
        second = call("try", second, call("catch", anything, forms.symbol("e"), forms.keyword("threw")))
    label = forms.string(twin.mismatch._replace(number="").label)
    return call("prn", forms.keyword("twins"), label, first, forms.keyword("versus"), second)


class _TwinScreen(Screen):
    """Takes programs that print a first form, and gives the value of both forms on each runner."""

    def __init__(self, origin: Program, run: Run, claim: Claim, definitions: Sequence[Node]) -> None:
        super().__init__(origin, run)
        self._claim, self._definitions = claim, definitions

    def needed(self, *both: Node) -> tuple[Node, ...]:
        """They keep their aliases, by which a form's row is known."""
        kept = set(standalone(self._definitions, forms.vector(*both), plain=False).children)
        return tuple(form for form in self._definitions if form in kept)

    def both(self, tree: Node) -> tuple[Node, Node]:
        both = self._both(tree)
        assert both
        return both

    def _both(self, tree: Node) -> tuple[Node, Node] | None:
        first = subject(tree)
        if not set(self.needed(first)) <= set(tree.children[:-1]) <= set(self._definitions):
            return None
        first = with_numbered_locals(first) if self._claim.rule.way == "renamed" else first
        second = self._claim.second(first)
        return (first, second) if second else None

    def _programs(self, tree: Node) -> list[Node]:
        both = self._both(tree) or ()
        return [file_of(*self.needed(*both), call("prn", form)) for form in both]

    def paired(self, tree: Node) -> Results:
        firsts, seconds = (self.known(program) or () for program in self._programs(tree))
        pairs = (
            (first, first if _agree(first, second) else second) for first, second in zip(firsts, seconds, strict=False)
        )
        return tuple(data for pair in pairs for data in pair)

    def results(self, candidates: Iterable[tuple[Node, T]]) -> Iterator[tuple[Node, T, Results]]:
        programs = (
            (program, (tree, label, is_second))
            for tree, label in candidates
            for is_second, program in enumerate(self._programs(tree))
        )
        for _, (tree, label, is_second), _ in super().results(programs):
            results = self.paired(tree) if is_second else ()
            typed = self._claim.rule.way != "whole" or not self._claim.rule.of or set(results[::2]) <= {"true", "false"}
            if results and typed and not ADDRESS.search("".join(results).encode()):
                yield tree, label, results


def _agree(first: str, second: str) -> bool:
    return not mismatches(f':twins "(a, b)" {values.shown(first)} :versus {values.shown(second)}\n')
