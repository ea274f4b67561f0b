"""Finds, without running a program, which of its forms are evaluated and what each name refers to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from generator.core.tree import Node, Path, walk
from generator.languages.clojure import forms
from generator.languages.clojure.forms import LAMBDA, LIST, MAP, META, SYMBOL, VECTOR, bare, head
from generator.languages.clojure.reduction import macros


class Role(Enum):
    VALUE = "value"
    """An expression, which another may replace or wrap."""
    STEP = "step"
    """The function of a step in a threading macro."""
    MENTION = "mention"
    """A symbol that has to stay one: an operator, or part of a form that we do not look into."""


class Binder(NamedTuple):
    name: str
    path: Path
    form: Path
    """Of the form that binds it."""
    value: Path | None = None
    """Of the expression that it names, if it names all of one."""
    local: bool = True


class Use(NamedTuple):
    path: Path
    node: Node
    role: Role
    binder: Binder | None = None
    """For a symbol that the program itself binds."""


class Recur(NamedTuple):
    path: Path
    target: Path
    parameters: tuple[Node, ...]


class _Scope(NamedTuple):
    names: Mapping[str, Binder]
    target: tuple[Path, tuple[Node, ...]] | None = None
    """Where a `recur` goes, and what it binds there."""


@dataclass
class Outline:
    """Of a tree without comments."""

    uses: list[Use] = field(default_factory=list)
    """Parents first, in source order."""
    binders: list[Binder] = field(default_factory=list)
    recurs: list[Recur] = field(default_factory=list)
    macros: set[str] = field(default_factory=set)
    """The program's own."""
    malformed: int = 0
    """How many forms no compiler would accept."""

    def free(self) -> set[str]:
        return {use.node.text for use in self.uses if use.node.kind == SYMBOL and use.binder is None}

    def uses_of(self, binder: Binder) -> list[Use]:
        return [use for use in self.uses if use.binder == binder]


@lru_cache(maxsize=16)
def outline(tree: Node) -> Outline:
    walker = _Walker()
    walker.top_level(tree, (), 0)
    return walker.found


def within(path: Path, outer: Path) -> bool:
    return path[: len(outer)] == outer


def _parts(node: Node, path: Path, start: int = 0, step: int = 1) -> Iterator[tuple[Node, Path]]:
    return ((node.children[index], (*path, index)) for index in range(start, len(node.children), step))


def _without_metadata(node: Node, path: Path) -> tuple[Node, Path]:
    while node.kind == META:
        node, path = node.children[1], (*path, 1)
    return node, path


def _is_other_than_text(node: Node) -> bool:
    return node.kind in (forms.NUMBER, forms.KEYWORD, forms.BOOLEAN, VECTOR, MAP) or node == forms.form()


class _Walker:
    def __init__(self) -> None:
        self.found = Outline()
        self._globals: dict[str, Binder] = {}

    def top_level(self, node: Node, path: Path, start: int) -> None:
        for child, where in _parts(node, path, start):
            if head(child) == "do":  # Its forms are compiled one by one, so it must stay at the top.
                self.top_level(child, where, 1)
            else:
                self._expression(child, where, _Scope({}))

    def _use(self, node: Node, path: Path, role: Role, scope: _Scope) -> None:
        name = node.text.removesuffix(".") if node.kind == SYMBOL else ""
        self.found.uses.append(Use(path, node, role, scope.names.get(name) or self._globals.get(name)))

    def _mention(self, node: Node, path: Path, scope: _Scope) -> None:
        for inner, each in walk(node):
            if each.kind == SYMBOL:
                self._use(each, path + inner, Role.MENTION, scope)

    def _expressions(self, node: Node, path: Path, start: int, scope: _Scope) -> None:
        for child, where in _parts(node, path, start):
            self._expression(child, where, scope)

    def _expression(self, node: Node, path: Path, scope: _Scope) -> None:
        if head(node) not in macros.DECLARATIONS and node.kind != forms.SPLICING_CONDITIONAL:
            self._use(node, path, Role.VALUE, scope)
        if node.kind == META:
            self._mention(node.children[0], (*path, 0), scope)
            node, path = _without_metadata(node, path)
            if node.kind == SYMBOL:
                self._use(node, path, Role.MENTION, scope)
        elif node.kind == SYMBOL and not self.found.uses[-1].binder:
            self.found.malformed += node.text in macros.ALL
        if node.kind == LAMBDA:
            names = (each.text for _, each in walk(node) if each.kind == SYMBOL and each.text.startswith("%"))
            scope = _Scope({**scope.names, **{name: Binder(name, path, path) for name in names}})
        if node.kind in (LIST, LAMBDA) and node.children:
            self._form(node, path, scope)
        elif node.kind in (VECTOR, MAP, forms.SET, forms.DEREF):
            keys = node.children[:: 2 if node.kind == MAP else 1] if node.kind in (MAP, forms.SET) else ()
            self.found.malformed += len(set(keys)) < len(keys) or (node.kind == MAP and len(node.children) % 2)
            self._expressions(node, path, 0, scope)
        elif node.kind == forms.SYNTAX_QUOTE:
            self._template(node.children[0], (*path, 0), scope)
        elif node.children and node.kind != forms.QUOTE:
            self._mention(node, path, scope)

    def _template(self, node: Node, path: Path, scope: _Scope) -> None:
        if node.kind in (forms.UNQUOTE, forms.UNQUOTE_SPLICING):
            self._expressions(node, path, 0, scope)
        elif node.kind in (SYMBOL, forms.SYNTAX_QUOTE):
            self._mention(node, path, scope)
        else:
            for child, where in _parts(node, path):
                self._template(child, where, scope)

    def _form(self, node: Node, path: Path, scope: _Scope) -> None:
        name = head(node)
        if not name or name in scope.names:
            self.found.malformed += node.children[0].kind in forms.LITERALS - {forms.KEYWORD}
            self._expressions(node, path, 0, scope)
            return
        self._use(node.children[0], (*path, 0), Role.MENTION, scope)
        if name in self.found.macros or (name not in self._globals and macros.is_unknown(name)):
            self._unknown_macro(node, path, scope)
        elif name in self._globals:
            self._expressions(node, path, 1, scope)
        elif len(node.children) <= macros.FEWEST_ARGUMENTS.get(name, 0):
            self.found.malformed += 1
        else:
            self._known(name, node, path, scope)

    def _known(self, name: str, node: Node, path: Path, scope: _Scope) -> None:
        if name in macros.BINDING:
            self._binding(name, node, path, scope)
        elif name in macros.THREADING:
            self._threading(name, node, path, scope)
        elif name in macros.DEFINING:
            self._definition(name, node, path, scope)
        elif name in macros.WITH_METHODS:
            self._methods(node, path, 1, scope)
        elif name in ("fn", "fn*"):
            named = bare(node.children[1]).kind == SYMBOL
            inner = self._bind(node.children[1], (*path, 1), path, scope) if named else scope
            self._arities(node, path, 1 + named, inner)
        elif name == "letfn":
            self._letfn(node, path, scope)
        elif name in ("catch", "as->"):
            (self._mention if name == "catch" else self._expression)(node.children[1], (*path, 1), scope)
            self._expressions(node, path, 3, self._bind(node.children[2], (*path, 2), path, scope))
        elif name in ("amap", "areduce"):
            inner = self._bind(
                node.children[3], (*path, 3), path, self._bind(node.children[2], (*path, 2), path, scope)
            )
            for child, where in _parts(node, path, 1):
                if where[-1] not in (2, 3):
                    self._expression(child, where, inner if where[-1] == len(node.children) - 1 else scope)
        elif name == "case":
            for child, where in _parts(node, path, 1):
                if where[-1] % 2 or where[-1] == len(node.children) - 1:
                    self._expression(child, where, scope)
        elif name == "eval" and node.children[-1].kind == forms.QUOTE:
            self._expression(node.children[-1].children[0], (*path, len(node.children) - 1, 0), _Scope({}))
        elif name in ("set!", "new"):
            self._mention(node.children[1], (*path, 1), scope)
            self._expressions(node, path, 2, scope)
        elif name in macros.UNEVALUATED:
            for child, where in _parts(node, path, 1) if name != "quote" else ():
                self._mention(child, where, scope)
        else:
            self._check_call(name, node, path, scope)
            self._expressions(node, path, 1, scope)

    def _check_call(self, name: str, node: Node, path: Path, scope: _Scope) -> None:
        arguments = len(node.children) - 1
        self.found.malformed += (name == "cond" and arguments % 2) or (name in ("if", "if-not") and arguments > 3)
        # These take any object for its text, though none but a string is promised to work.
        takes_text = (
            arguments and name.startswith("clojure.string/") and (name, arguments) != ("clojure.string/join", 1)
        )
        self.found.malformed += bool(takes_text) and _is_other_than_text(node.children[1])
        if name == "recur":
            if scope.target and len(scope.target[1]) == arguments:
                self.found.recurs.append(Recur(path, *scope.target))
            else:
                self.found.malformed += 1

    def _unknown_macro(self, node: Node, path: Path, scope: _Scope) -> None:
        """A call among its arguments is most likely evaluated. Anything else may be a name or a pattern."""
        for child, where in _parts(node, path, 1):
            (self._expression if head(child) else self._mention)(child, where, scope)

    def _bind(self, pattern: Node, path: Path, form: Path, scope: _Scope, value: Path | None = None) -> _Scope:
        names = dict(scope.names)
        self._pattern(pattern, path, form, names, value)
        return _Scope(names, scope.target)

    def _pattern(self, node: Node, path: Path, form: Path, names: dict[str, Binder], value: Path | None = None) -> None:
        if node.kind == META:
            self._mention(node.children[0], (*path, 0), _Scope(names))
            self._pattern(node.children[1], (*path, 1), form, names, value)
        elif node.kind == SYMBOL and node.text != "&":
            name = node.text.rpartition("/")[2]
            names[name] = Binder(name, path, form, value)
            self.found.binders.append(names[name])
        elif node.kind == VECTOR:
            self.found.malformed += bool(node.children) and node.children[-1].text in ("&", ":as")
            for child, where in _parts(node, path):
                if child.kind != forms.KEYWORD:
                    self._pattern(child, where, form, names)
        elif node.kind == MAP and len(node.children) % 2 == 0:
            for key, (child, where) in zip(node.children[::2], _parts(node, path, 1, 2), strict=True):
                if key.kind == forms.KEYWORD and key.text != ":or":
                    self._pattern(child, where, form, names)
                elif key.text != ":or":
                    self._pattern(key, (*path, where[-1] - 1), form, names)
            for key, (child, where) in zip(node.children[::2], _parts(node, path, 1, 2), strict=True):
                if key.kind != forms.KEYWORD or key.text == ":or":
                    self._mention(child, where, _Scope(names))
        elif node.text != "&":
            self.found.malformed += 1

    def _binding(self, name: str, node: Node, path: Path, scope: _Scope) -> None:
        pairs = node.children[1]
        sized = name not in macros.ONE_BINDING or len(pairs.children) == 2
        if pairs.kind != VECTOR or len(pairs.children) % 2 or not sized or (name == "for" and len(node.children) != 3):
            self.found.malformed += 1
            self._mention(node, path, scope)
            return
        scope = self._pairs(name, pairs, (*path, 1), path, scope)
        self._expressions(node, path, 2, _Scope(scope.names, (path, pairs.children[::2])) if "loop" in name else scope)

    def _pairs(self, name: str, pairs: Node, path: Path, form: Path, scope: _Scope) -> _Scope:
        for (left, where), (right, value) in zip(_parts(pairs, path, 0, 2), _parts(pairs, path, 1, 2), strict=False):
            if left.text == ":let":
                scope = self._pairs("let", right, value, form, scope)
                continue
            self._expression(right, value, scope)
            if name in macros.REBINDING:
                self._mention(left, where, scope)
            elif left.text not in (":when", ":while"):
                scope = self._bind(left, where, form, scope, value if name in ("let", "let*") else None)
        return scope

    def _threading(self, name: str, node: Node, path: Path, scope: _Scope) -> None:
        for child, where in _parts(node, path, 1):
            if where[-1] == 1 or (name.startswith("cond") and where[-1] % 2 == 0):
                self._expression(child, where, scope)
                continue
            operator = head(child) or child.text
            if operator in macros.ALL or operator in self.found.macros or not operator:
                self._mention(child, where, scope)
            elif child.kind == LIST:
                self._use(child.children[0], (*where, 0), Role.STEP, scope)
                self._expressions(child, where, 1, scope)
            else:
                self._use(child, where, Role.STEP, scope)

    def _arities(self, node: Node, path: Path, start: int, scope: _Scope, *, method: bool = False) -> None:
        """What follows a function's name: parameters and a body, or several lists of them."""
        parts = list(_parts(node, path, start))
        while parts and parts[0][0].kind in (forms.STRING, MAP):
            del parts[0]
        if not parts or bare(parts[0][0]).kind not in (VECTOR, LIST):
            self.found.malformed += 1
        elif bare(parts[0][0]).kind == LIST:
            for child, where in parts:
                self._arities(child, where, 0, scope, method=method)
        else:
            (parameters, where), body = parts[0], parts[1:]
            rebound = tuple(each for each in bare(parameters).children if each.text != "&")[method:]
            inner = _Scope(self._bind(parameters, where, path, scope).names, (path, rebound))
            if len(body) > 1 and body[0][0].kind == MAP:
                self._mention(*body.pop(0), inner)
            for child, place in body:
                self._expression(child, place, inner)

    def _letfn(self, node: Node, path: Path, scope: _Scope) -> None:
        functions = [(child, where) for child, where in _parts(node.children[1], (*path, 1)) if head(child)]
        self.found.malformed += node.children[1].kind != VECTOR or len(functions) < len(node.children[1].children)
        for child, where in functions:
            scope = self._bind(child.children[0], (*where, 0), path, scope)
        for child, where in functions:
            self._arities(child, where, 1, scope)
        self._expressions(node, path, 2, scope)

    def _methods(self, node: Node, path: Path, start: int, scope: _Scope) -> None:
        for child, where in _parts(node, path, start):
            if child.kind == LIST and child.children and bare(child.children[0]).kind == SYMBOL:
                self._mention(child.children[0], (*where, 0), scope)
                self._arities(child, where, 1, scope, method=head(node) in ("reify", "deftype", "defrecord"))
            else:
                self._mention(child, where, scope)

    def _define(self, node: Node, path: Path, form: Path, value: Path | None = None, prefix: str = "") -> None:
        node, path = _without_metadata(node, path)
        self.found.malformed += node.kind != SYMBOL
        self._globals[prefix + node.text] = Binder(prefix + node.text, path, form, value, local=False)
        self.found.binders.append(self._globals[prefix + node.text])

    def _definition(self, name: str, node: Node, path: Path, scope: _Scope) -> None:
        named, last = node.children[1], len(node.children) - 1
        if name == "defmethod":
            self._mention(named, (*path, 1), scope)
            self._expression(node.children[2], (*path, 2), scope)
            self._arities(node, path, 3, scope)
            return
        if named.kind == META:
            self._mention(named.children[0], (*path, 1, 0), scope)
        self._define(named, (*path, 1), path, (*path, last) if name in ("def", "defonce") and last > 1 else None)
        if name in ("defn", "defn-", "defmacro"):
            self.found.macros.update([bare(named).text] * (name == "defmacro"))
            self._arities(node, path, 2, scope)
        elif name in ("defrecord", "deftype"):
            for prefix in ("->", "map->"):
                self._define(named, (*path, 1), path, prefix=prefix)
            self._methods(node, path, 3, self._bind(node.children[2], (*path, 2), path, scope))
        elif name in ("declare", "defprotocol"):
            for child, where in _parts(node, path, 2):
                if name == "declare":
                    self._define(child, where, path)
                elif child.kind == LIST and child.children:
                    self._define(child.children[0], (*where, 0), path)
        else:
            # With no value, it would keep whatever an earlier candidate of the same screen left.
            self.found.malformed += last < 2 and named.kind != META
            self._expressions(node, path, 2, scope)
