"""A program half written, on a machine that has run it so far.

Whatever makes a statement may run parts of it, to learn their values. That is undone, and the finished statement is
run for real. Only what ran without fault stays.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import prod
from typing import Any

from generator.core.choices import Choices
from generator.core.tree import Node
from generator.languages.sysy import forms
from generator.languages.sysy.evaluate.expressions import Care, Expressions
from generator.languages.sysy.evaluate.machine import Invalid, Machine, TooLong, Undefined
from generator.languages.sysy.evaluate.statements import Statements
from generator.languages.sysy.evaluate.symbols import Function, Storage
from generator.languages.sysy.generate.policy import Policy
from generator.languages.sysy.generate.repair import Abandoned, repair
from generator.languages.sysy.options import SysyOptions

STEPS = 8000
"""The most that one statement may take."""
_REPAIRS = 6
_WORTH_SHARING = (forms.BINARY, forms.ELEMENT, forms.CALL)
_ODD_PREFIXES = ("int", "if", "else_", "while", "return", "const_", "void", "main", "_", "break", "X_x_")

Valued = tuple[Node, Any]
"""An expression with the value that it has now."""


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    base: str
    sizes: tuple[int, ...] = ()
    address: int = 0
    constants: tuple[forms.Number, ...] = ()
    shared: bool = False
    """Other functions can see it."""
    span: range | None = None
    """It stays within this, so nothing may assign it or take its name."""

    @property
    def writable(self) -> bool:
        return not self.constants and self.span is None


@dataclass(frozen=True)
class Callee:
    name: str
    function: Function
    parameters: tuple[Variable, ...]
    """An array's first size is the least that the function needs."""
    steps: int


@dataclass(frozen=True)
class Place:
    """Where in the program the next statement goes."""

    returns: str = forms.INT
    in_main: bool = True
    pure: bool = False
    """It may not print or write outside its frame, so it can be called anywhere in an expression."""
    constant: bool = False
    depth: int = 0
    turns: int = 1
    """About how often it runs for each run of its function."""
    before_continue: tuple[Node, ...] | None = None
    """In a loop, what has to be done before a `continue`."""

    @property
    def varies(self) -> bool:
        """It will also run with other values than those at hand."""
        return not self.constant and (not self.in_main or self.before_continue is not None)


class Draft:
    def __init__(self, seed: int, options: SysyOptions) -> None:
        self.options = options
        self.choices = Choices(seed)
        self.policy = Policy.draw(options, self.choices)
        self.machine = Machine()
        self.expressions = Expressions(self.machine, Care.ALL)
        self.statements = Statements(self.expressions)
        self.scopes = self.expressions.scopes
        self.place = Place()
        self.frame = 0
        self.variables: tuple[Variable, ...] = ()
        self.callees: tuple[Callee, ...] = ()
        self.common: tuple[Node, ...] = ()
        """Expressions written lately, which are still in scope."""
        self.budget = 0
        """How many more statements this function should get. After that, none nests."""
        self.subscripts = 0
        """How many enclose the expression that is being drawn."""
        self._names = 0

    def name(self, prefix: str) -> str:
        self._names += 1
        odd = self.choices.chance(self.policy.odd_name)
        return f"{self.choices.pick(_ODD_PREFIXES) if odd else prefix}{self._names}"

    def hide(self, name: str) -> None:
        """Something new is about to take this name."""
        self.variables = tuple(each for each in self.variables if each.name != name)
        self.callees = tuple(each for each in self.callees if each.name != name)
        self.common = ()

    def values(self, variable: Variable) -> Sequence[Any]:
        """None for an element that has no value yet."""
        return variable.constants or self.machine.memory[variable.address : variable.address + prod(variable.sizes)]

    def writable(self) -> list[Variable]:
        return [each for each in self.variables if each.writable and not (each.shared and self.place.pure)]

    @contextmanager
    def moved(self, **changes: Any) -> Iterator[None]:
        before = self.place
        self.place = replace(before, **changes)
        self.statements.loops = int(self.place.before_continue is not None)
        try:
            yield
        finally:
            self.place = before
            self.statements.loops = int(before.before_continue is not None)

    @contextmanager
    def scope(self) -> Iterator[None]:
        seen = self.variables, self.callees, self.common
        try:
            with self.statements.scope():
                yield
        finally:
            self.variables, self.callees, self.common = seen

    def checkpoint(self) -> Callable[[], None]:
        """Gives a function that undoes all that has been run or declared since."""
        machine, scope = self.machine, self.scopes.stack[-1]
        memory, globals_, position = machine.memory[:], machine.globals, machine.position
        names, frame_size, seen = scope.copy(), self.statements.frame_size, (self.variables, self.callees, self.common)

        def undo() -> None:
            machine.memory[:], machine.globals, machine.position = memory, globals_, position
            scope.clear()
            scope.update(names)
            self.statements.frame_size = frame_size
            self.variables, self.callees, self.common = seen

        return undo

    def settle(self, code: Node, run: Callable[[Node], None]) -> Node:
        """The code, repaired until `run` finds no fault in it."""
        undo = self.checkpoint()
        for repairs in range(_REPAIRS):
            self.machine.fuel = STEPS
            try:
                run(code)
            except (Undefined, TooLong) as fault:
                undo()
                code = repair(code, fault, self.choices)
            except Invalid:
                if not repairs:
                    raise
                undo()  # A repair knows no types, and has put a number in an array's place.
                break
            else:
                return code
        raise Abandoned

    def perform(self, items: Sequence[Node]) -> list[Node]:
        """Run statements in the current scope, and give them back as repaired."""
        settled = self.settle(forms.block(items), self._run).children
        for item in settled:
            self.register(item)
        return list(settled)

    def _run(self, group: Node) -> None:
        code, memory = self.statements.sequence(group.children), self.machine.memory
        memory += [None] * (self.frame + self.statements.frame_size - len(memory))
        if code(self.frame) and self.place.in_main and not self.place.depth:
            raise Abandoned  # The rest of the program would never run.

    def register(self, item: Node) -> None:
        """Let later code use what an item declares, and compute again a part of what it assigns."""
        if item.kind == forms.ASSIGN and (value := item.children[1]).kind == forms.BINARY:
            parts = [part for part in (value, *value.children) if part.kind in _WORTH_SHARING]
            self.common = (*self.common[-4:], self.choices.pick(parts))
        for definition in item.children if item.kind == forms.DECLARATION else ():
            name, symbol = forms.name_of(definition), self.scopes.symbol(definition)
            if any(name in scope for scope in self.scopes.stack[:-1]):
                self.hide(name)
            shared = symbol.storage is Storage.GLOBAL
            address = symbol.slot if shared else self.frame + symbol.slot
            self.variables += (Variable(name, symbol.base, symbol.sizes, address, symbol.values, shared),)

    def attempt(self, make: Callable[["Draft"], Sequence[Node]]) -> list[Node]:
        """Make statements and run them for real. Nothing, if they cannot be made to work."""
        undo = self.checkpoint()
        try:
            items = make(self)
            undo()
            return self.perform(items)
        except Abandoned:
            undo()
            return []

    def value(self, expression: Node) -> Any:
        """Raises `Abandoned` if it has none."""
        top, self.machine.fuel = len(self.machine.memory), STEPS
        try:
            return self.expressions.any(expression).code(self.frame)
        except (Undefined, TooLong):
            del self.machine.memory[top:]
            raise Abandoned from None
