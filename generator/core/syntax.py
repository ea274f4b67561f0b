"""What the reducer needs to know of a language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.tree import Node, transform

Pass = Callable[[Node], Iterator[Node]]
"""Proposes other whole trees. It knows nothing of processes, caches or progress."""

_TOKEN = re.compile(r"\w+|\S")


class Guide:
    """What a language learns in one reduction by running probes. This one runs none, and keeps to the blame."""

    def __init__(self, blame: Blame | None = None) -> None:
        self.blame = blame
        self.sightings = True
        """Whether another failure, met in a candidate, is a bug too. Not where an edit may differ by design."""

    def shortcuts(self, tree: Node) -> Iterator[Node]:
        """Trees that show the blamed expression by itself. One that splits the runners as it did sets the signature."""
        return iter(())

    def passes(self) -> Sequence[Pass]:
        """Passes that know the values in a program. They come before all but the early ones."""
        return ()

    def allows(self, program: Program) -> bool:
        """False for a candidate that the probes have ruled out already."""
        return True

    def trusts(self, program: Program, outcomes: Sequence[Outcome]) -> bool:
        """False for a failing candidate that turns out to be no valid, deterministic program."""
        return True

    def keeps(self, found: Blame | None) -> bool:
        """Whether a candidate's blame shows the same cause. It is asked last, so True accepts the candidate."""
        return self.blame is None or found is None or found.operation == self.blame.operation


class Syntax(ABC):
    typed = True
    """Reduce a generated program from the generator's own tree, and not from its parsed text."""

    @abstractmethod
    def parse(self, text: str) -> Node:
        """Raises `Unreadable`, naming the line, for text that is not of this language."""

    @abstractmethod
    def render(self, tree: Node) -> str: ...

    def tokens(self, text: str) -> list[str]:
        """What a program's size is counted in."""
        return _TOKEN.findall(text)

    def admit(self, tree: Node, origin: Program) -> Program | None:
        """The program for a tree edited from `origin`, with its own expected answer.

        None if it is not a valid, deterministic program. No runner sees a candidate that this refuses.
        """
        return replace(origin, text=self.render(tree), tree=tree)

    def removable(self, node: Node) -> range:
        """The children of `node` that can be deleted, leaving a tree that `admit` can judge."""
        return range(len(node.children))

    def fits(self, old: Node, new: Node) -> bool:
        """Whether the descendant `new` can stand where `old` does."""
        return old.type is None or new.type is None or old.type == new.type

    def simpler(self, node: Node) -> Iterator[Node]:
        """Simpler nodes to try in place of this one, simplest first: smaller literals, a constant of its type."""
        return iter(())

    def names(self, tree: Node) -> Sequence[str]:
        """The texts of the leaves that the program itself binds, which may be renamed."""
        return ()

    def renamed(self, tree: Node, names: Mapping[str, str]) -> Node:
        return transform(
            tree, lambda node: node if node.children else node._replace(text=names.get(node.text, node.text))
        )

    def early_passes(self) -> Sequence[Pass]:
        """Passes that cut much in few candidates. They come before those that serve every language."""
        return ()

    def passes(self) -> Sequence[Pass]:
        """Passes beyond those that serve every language."""
        return ()

    def guide(self, origin: Program, outcomes: Sequence[Outcome], blame: Blame | None, run: Run) -> Guide:
        """For one reduction. Under `--test` there are no outcomes, and `run` serves only to learn values."""
        return Guide(blame)
