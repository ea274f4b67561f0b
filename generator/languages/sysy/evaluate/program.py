"""Evaluates whole programs."""

from bisect import bisect
from dataclasses import dataclass
from typing import Any

from generator.core.program import Answer
from generator.core.tree import Node
from generator.languages.sysy import forms
from generator.languages.sysy.evaluate.expressions import Care, Expressions, Watch
from generator.languages.sysy.evaluate.machine import Code, Invalid, Machine, TooLong
from generator.languages.sysy.evaluate.statements import Statements
from generator.languages.sysy.evaluate.symbols import INT, Function

MAX_STEPS = 30_000_000
"""A few seconds."""


@dataclass(frozen=True)
class Evaluation:
    answer: Answer
    steps: int
    input_read: str
    writers: list[tuple[int, Node]]

    def writer(self, offset: int) -> Node | None:
        """The call that printed this byte of the output."""
        index = bisect(self.writers, offset, key=lambda writer: writer[0])
        return self.writers[index][1] if index < len(self.writers) else None


def evaluate(
    tree: Node, stdin: str = "", *, steps: int = MAX_STEPS, care: Care = Care.NONE, watch: Watch | None = None
) -> Evaluation:
    """Raises `Refused` unless the program is valid, defined and ends within `steps`."""
    machine = Machine(stdin.encode().decode("latin-1"), steps)  # One character for each byte, as `getch` reads them.
    expressions = Expressions(machine, care, watch)
    statements = Statements(expressions)
    for item in tree.children:
        statements.top_level(item)
    for name, call in expressions.called.items():
        if not expressions.scopes.function(call).run:
            raise Invalid(call, f"`{name}` is declared but never defined")
    main = expressions.scopes.stack[0].get("main")
    if not isinstance(main, Function) or not main.run or (main.returns, main.parameters) != (INT, ()):
        raise Invalid(tree, "there is no `int main()`")
    try:
        status = main.run([], tree)
    except RecursionError:
        raise TooLong(tree, "its calls nest too deeply for the evaluator") from None
    finally:
        machine.memory.clear()  # Translated code holds it in cycles, and it can be tens of megabytes.
    answer = Answer(bytes(machine.output), status & 255)
    return Evaluation(answer, steps - machine.fuel, stdin[: machine.position], machine.writers)


class Trace:
    """A `Watch` that records what ran, by the identity of each node."""

    def __init__(self) -> None:
        self.first: dict[int, Any] = {}
        self.varied: set[int] = set()
        self.last_return: Node | None = None

    def __call__(self, node: Node, code: Code) -> Code:
        key = id(node)

        def run(frame: int) -> Any:
            value = code(frame)
            if self.first.setdefault(key, value) != value:
                self.varied.add(key)
            if node.kind == forms.RETURN:
                self.last_return = node
            return value

        return run

    def ran(self, node: Node) -> bool:
        return id(node) in self.first

    def value(self, node: Node) -> forms.Number | None:
        """The first that an expression had."""
        value = self.first.get(id(node))
        return +value if isinstance(value, int | float) else None

    def steady(self, node: Node) -> bool:
        return id(node) not in self.varied
