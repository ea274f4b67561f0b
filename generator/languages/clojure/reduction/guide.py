"""Steers one reduction of a Clojure program by how the values in it differ between runners."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.syntax import Syntax
from generator.core.tree import Node, nodes
from generator.languages.clojure import forms
from generator.languages.clojure.forms import head
from generator.languages.clojure.outcomes import mismatches
from generator.languages.clojure.reduction import macros, values
from generator.languages.clojure.reduction.chance import differs_by_design, has_order, shows_addresses
from generator.languages.clojure.reduction.definitions import symbols
from generator.languages.clojure.reduction.descent import Descent, Pattern, holds, pattern
from generator.languages.clojure.reduction.fault import Fault, find_fault, operands, trace
from generator.languages.clojure.reduction.library import unfolded
from generator.languages.clojure.reduction.probes import UNPROBED
from generator.languages.clojure.reduction.screen import Screen, preamble, subject
from generator.languages.clojure.reduction.slices import every_call, every_slice, printing, slices_of
from generator.languages.clojure.reduction.symptom import Symptom, symptom
from generator.languages.clojure.reduction.trace import abrupt_end
from generator.languages.clojure.reduction.value_guide import ValueGuide, weight

_MOST_SLICES = 300
_MOST_SLICED_NODES = 1500
"""A larger program that nothing is blamed in is first cut by the ordinary passes."""
_MOST_PREAMBLES = 4
"""Slices with another preamble take runs of their own."""
_FALLBACKS = 3
_MOST_AVOIDED = 4
_BLIND = {"recur", *UNPROBED, *macros.UNEVALUATED} - {"quote", "var"}


class BlameGuide(ValueGuide):
    """Compares the values on several runners."""

    def __init__(
        self, syntax: Syntax, origin: Program, outcomes: Sequence[Outcome], blame: Blame | None, run: Run
    ) -> None:
        self._healthy = next((each for each in outcomes if each.last.succeeded), outcomes[0]).runner
        super().__init__(syntax, origin, run, [self._healthy])
        self.blame = blame
        self._outcomes, self._mixed = outcomes, values.mixes_dialects(outcomes)
        self._screen = Screen(origin, run, hangs=values.HANGS in map(abrupt_end, outcomes))
        self.sightings = not self._mixed
        self._pattern: Pattern = ()
        self._hidden: set[str] = set()
        """Operations inside the blamed expression that the probes could not see. One of them may be the cause."""
        self._operation = ""
        """What every candidate has to hold."""
        self._symptoms: set[Symptom] = set()
        self._descended: set[tuple[Node, str]] = set()
        """Where a descent ended, with the operation that was blamed at its start."""
        self._deeper: set[Node] = set()
        """Programs that show the fault further in than it was blamed."""

    def shortcuts(self, tree: Node) -> Iterator[Node]:
        fault = find_fault(self._program(tree), self._run) if self.blame else None
        self._hidden = _hidden_in(fault) if fault else set()
        self._operation = _name_of(fault) if fault else ""
        if (tree, self._operation) in self._descended or (fault is None and weight(tree) > _MOST_SLICED_NODES):
            return
        steps = self._descend(tree, fault)
        if steps and self._hidden and (named := self._reduced_apart(steps[-1])):
            self._deeper.add(named)
            steps.append(named)
        if steps and fault and not self._mixed:
            steps += self._further_in(steps[-1])
        self._descended.update((last, self._operation) for last in steps[-1:])
        # The screen may have been misled, perhaps only in its last steps.
        yield from (*steps[::-1][:_FALLBACKS], *steps[:1])
        if steps and _all_agree(self._run(self._program(steps[0]))):
            # The fault is in something that the probes themselves use.
            self.blame, self._operation, self._pattern = None, "", ()
            self._screen = Screen(self._origin, lambda *_, **__: ())

    def _further_in(self, step: Node) -> list[Node]:
        """Smaller programs for a cause that the probes missed: in an argument, or inside the function called."""
        known, copy = self._screen.known(step) or (), unfolded(step, self._run, self._healthy)
        parts = (node for node in islice(nodes(subject(step)), 1, None) if head(node) not in ("", *macros.ALL))
        arguments = [printing(step.children, part) for part in parts]
        suspects = [each for each in (*arguments, copy) if each and self._syntax.admit(each, self._origin)]
        for suspect, _, results in self._screen.results((each, None) for each in suspects):
            # A copy is not linked as the library is, so it may meet another fault. Then its values are other ones.
            alike = results == known if suspect is copy else pattern(results, False) == pattern(known, False)
            if alike and (last := self._reduced_apart(suspect)) and weight(last) < weight(step):
                self._deeper.add(last)
                return [last, *self._further_in(last)]
        return []

    def _reduced_apart(self, tree: Node) -> Node | None:
        fault = find_fault(self._program(tree), self._run)
        outer, inner = self._operation, _name_of(fault) if fault else ""
        self._operation = inner
        steps = self._descend(tree, fault) if inner else []
        self._operation = outer
        self._hidden.update([inner] if steps else ())
        return steps[-1] if steps else None

    def _descend(self, tree: Node, fault: Fault | None) -> list[Node]:
        if fault is None:
            traces = self._traces(tree)
            calls = [printing(traces.tree.children, each) for each in every_call(traces)[:_MOST_SLICES]]
            slices = (each for each in (*calls, *every_slice(traces)) if not (self._mixed and has_order(each)))
            starts = sorted(slices, key=weight)[: 2 * _MOST_SLICES]
            usual = dict(Counter(map(preamble, starts)).most_common(_MOST_PREAMBLES))
            cheap = [each for each in starts if preamble(each) in usual]
            return self._descent(cheap, lambda _, found: self._fails((), found), set()).steps
        # The screen sees only results, so it can end at another fault. Then it starts again, and avoids that one.
        avoided: set[str] = set()

        def other_fault_in(step: Node) -> str:
            found = find_fault(self._program(step), self._run)
            return found.operation if found and found.operation not in (fault.operation, *self._hidden) else ""

        def fails(start: Node, found: Pattern) -> bool:
            blamed = [frame.value for frame in fault.frames]
            return self._fails(blamed, found) and not (avoided and other_fault_in(start))

        while True:
            descent = self._descent(slices_of(fault), fails, avoided)
            other = other_fault_in(descent.steps[-1]) if descent.steps else ""
            if not other or other in avoided or len(avoided) == _MOST_AVOIDED:
                self._symptoms |= descent.symptoms
                return descent.steps
            avoided.add(other)

    def _descent(self, starts: Iterable[Node], fails: Callable[[Node, Pattern], bool], avoided: set[str]) -> Descent:
        descent = Descent(self._syntax, self._origin, self._screen, self._mixed, self._operation, self.valued)
        descent.avoided = avoided
        descent.run(starts, fails)
        return descent

    def _fails(self, blamed: Sequence[str], found: Pattern) -> bool:
        """Whether the runners split as they do over the blamed expression, or over the whole program."""
        whole = [
            f'"{each.last.stdout.identity}"' if each.last.succeeded else abrupt_end(each) for each in self._outcomes
        ]
        for results in (blamed, whole):
            shows = any(side for side, _ in found) or all(map(values.failed, results))
            if shows and _roughly(found) == _roughly(pattern(results, self._mixed)):
                self._pattern = found
                return True
        return False

    def allows(self, program: Program) -> bool:
        """Not what the screen has seen pass, nor what it has seen fail in another way over the same operation."""
        if program.tree in self._deeper:
            return True
        if not holds(program.tree, self._operation):
            return False
        results = self._screen.known(program.tree)
        if not results or not self._pattern:
            return True
        found = pattern(results, self._mixed)
        if found != self._pattern:
            return any(side for side, _ in found) and not found[0][1]
        if subject(program.tree) == program.tree.children[-1] and not any(map(values.failed, results)):
            return False  # It no longer prints the value that differs.
        direct = self.blame and head(subject(program.tree)).endswith(self.blame.operation)
        return not direct or self._is_usual(symptom([values.shown(data) for data in results]))

    def trusts(self, program: Program, outcomes: Sequence[Outcome]) -> bool:
        printed = {outcome.last.stdout.text for outcome in outcomes}
        if len(printed) == 1:
            return not mismatches(*printed)  # Twins that differ alike on every runner may have been edited apart.
        ended = all(outcome.last.succeeded for outcome in outcomes)
        if self._mixed and ended and not self.blame and differs_by_design(program, self._run, self._screen):
            return False
        return not self._shows_addresses(program, outcomes) or self._shows_addresses(self._origin, self._outcomes)

    def _shows_addresses(self, program: Program, outcomes: Sequence[Outcome]) -> bool:
        """Blame would give away one that hides in a checksum, so the values are needed only without it."""
        frames = () if self.blame else trace(program, self._run, only=self._only).roots[0].descendants()
        return shows_addresses(outcomes, frames)

    def keeps(self, found: Blame | None) -> bool:
        if self.blame is None:
            return True
        if found is None:
            return False
        if found.operation == self.blame.operation:
            kept = self._is_usual(_symptom_of(found))
        else:
            kept = found.operation in self._hidden
        self.blame = found if kept else self.blame
        return kept

    def _is_usual(self, found: Symptom) -> bool:
        return found in self._symptoms or not self.blame or not found.contradicts(_symptom_of(self.blame))


def _roughly(found: Pattern) -> list[tuple[int, bool]]:
    """Probes do not tell what was thrown."""
    return [(side, bool(failure)) for side, failure in found]


def _all_agree(outcomes: Sequence[Outcome]) -> bool:
    return all(each.last.succeeded and each.last.stdout == outcomes[0].last.stdout for each in outcomes)


def _symptom_of(blame: Blame) -> Symptom:
    return symptom([value for _, value in blame.values])


def _name_of(fault: Fault) -> str:
    """The operation, if every program with this fault has to hold it."""
    named = not _hidden_in(fault) and (head(fault.site.node) or fault.site.watched)
    return fault.operation if named else ""


def _hidden_in(fault: Fault) -> set[str]:
    """Probes see nothing inside some macros, a form around a `recur`, or a function that a call returns."""
    frame, name = fault.frames[fault.reference], head(fault.site.node)
    built = any(values.OPAQUE in data and node.kind == forms.LIST for node, data in operands(frame))
    names = symbols(fault.site.node)
    around = name in macros.THREADING or not names.isdisjoint(_BLIND) or fault.operation in ("call", "macro call")
    if not (built or around or frame.muted):
        return set()
    return {each.rpartition("/")[2] or each for each in symbols(fault.traces.tree)} | {"call", "into"}
