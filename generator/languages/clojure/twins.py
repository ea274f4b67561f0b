"""Twin rules. Each is a pure function from a generated form to another that must give the same value."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, count

from generator.core.tree import Node, at, nodes, replace, transform
from generator.languages.clojure import forms
from generator.languages.clojure.catalogue import vocabulary
from generator.languages.clojure.catalogue.reader import options_of, read_file
from generator.languages.clojure.catalogue.rows import Row, row_of
from generator.languages.clojure.catalogue.templates import Scope, Template, type_of
from generator.languages.clojure.features import FEATURES
from generator.languages.clojure.types import SYSTEM
from generator.languages.common.types import Type

_PRIMITIVE = re.compile(r"(?P<long>-?\d+)|-?\d+\.\d+(?:E-?\d+)?|##.+")
_LOCAL = re.compile(r"[a-z]+\d+\W?")
_EMPTY = {"Vec": forms.VECTOR, "Filled": forms.VECTOR, "Map": forms.MAP, "Set": forms.SET}
_CHANGING = frozenset({"assoc", "conj", "disj", "dissoc", "pop"})
_CONSTRUCTORS = {forms.VECTOR: "vector", forms.MAP: "hash-map", forms.SET: "hash-set"}


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    way: str
    template: Template
    only: str = ""
    holes: frozenset[str] = frozenset()
    of: Type | None = None
    evaluated: bool = False
    weight: float = 1.0
    needs: int = 0

    @property
    def on_any_form(self) -> bool:
        return self.way in ("whole", "computed", "renamed")

    def may_suit(self, row: Row) -> bool:
        """The part of `suits` that can be told without parsing the row."""
        if self.way == "case":
            return row.construct == "condp"
        if self.only and self.only not in row.traits:
            return False
        return not self.holes or not self.holes.isdisjoint(row.takes)

    def suits(self, row: Row) -> bool:
        """Whether a form built from this row can be the first of the two."""
        if not self.may_suit(row) or "top" in row.traits:
            return False
        if self.way == "argument":
            return "opaque" not in row.traits and bool(self.arguments(row))
        if self.way == "applied":
            return row.call is not None and vocabulary.is_function(row.name) and not row.template.has_names
        return True

    def arguments(self, row: Row) -> list[int]:
        """The holes that this rule changes."""
        return [
            index for index, hole in enumerate(row.holes) if hole.type.name in self.holes and hole.scope is Scope.PLAIN
        ]

    def derive(self, first: Node) -> Node | None:
        """The twin of `first`, or None if this rule gives it none."""
        if self.on_any_form:
            return _ON_FORMS[self.way](self, first)
        row = row_of(first)
        return _ON_ROWS[self.way](self, first, row) if row and self.suits(row) else None


@cache
def rules() -> dict[str, Rule]:
    return {rule.name: rule for rule in map(_rule, read_file("twins"))}


def derive(rule: str, first: Node) -> Node | None:
    return rules()[rule].derive(first)


def arguments(row: Row, form: Node) -> list[Node]:
    return [at(form, hole.path[1:]) for hole in row.holes]


def case_constant(literal: Node) -> Node:
    """`case` does not evaluate its constants, so they take no quote and are not expressions."""
    return literal.children[0] if literal.kind == forms.QUOTE else literal._replace(type=None)


def _rule(entry: Node) -> Rule:
    name, way, form, *rest = entry.children
    options, template = options_of(rest, ("only", "holes", "of", "weight")), Template(form)
    needs = FEATURES(*(option for option in options if option in FEATURES))
    return Rule(
        name.text.strip('"'),
        way.text[1:],
        template,
        only=options["only"].text[1:] if "only" in options else "",
        holes=frozenset(each.text for each in options.get("holes", forms.NOTHING).children),
        of=type_of(options["of"]) if "of" in options else None,
        evaluated="eval" in options,
        weight=float(options["weight"].text) if "weight" in options else 1.0,
        needs=needs if way.text == ":renamed" else needs | vocabulary.needs_of(template.symbols),
    )


def _argument(rule: Rule, first: Node, row: Row) -> Node | None:
    """(quot a b) -> (quot (bigint a) (bigint b))"""
    second = first
    for index in rule.arguments(row):
        path = row.holes[index].path[1:]
        argument = at(first, path)
        if rule.of is None or SYSTEM.match(argument.type, rule.of) is not None:
            second = replace(second, path, rule.template.fill([argument]))
    return None if second is first else second


def _applied(rule: Rule, first: Node, row: Row) -> Node:
    """(max a b) -> (apply max [a b])"""
    path = row.call or ()
    function, *rest = at(first, path).children
    return replace(first, path, rule.template.fill([function, forms.vector(*rest)]))


def _transducer(rule: Rule, first: Node, row: Row) -> Node:
    """(take n xs) -> (into [] (take n) xs)"""
    path = row.call or ()
    *call, collection = at(first, path).children
    return replace(first, path, rule.template.fill([forms.form(*call), collection]))


def _transient(rule: Rule, first: Node, row: Row) -> Node:
    """(conj v x) -> (persistent! (conj! (transient (into [] v)) x))

    The copy is needed because only the plain vector, map and set have transients.
    """
    _, collection, *rest = first.children
    editable = forms.call("transient", forms.call("into", Node(_EMPTY[row.parameters[0].name]), collection))
    if row.name in _CHANGING:
        return forms.call("persistent!", forms.call(row.name + "!", editable, *rest))
    return forms.call(row.name, editable, *rest)


def _same(rule: Rule, first: Node, row: Row) -> Node | None:
    return row.same and Template(row.same).fill(arguments(row, first))


def _case(rule: Rule, first: Node, row: Row) -> Node:
    """(condp = x 'a 1 2) -> (case x a 1 2)"""
    _, _, tested, *clauses, default = first.children
    clauses[::2] = map(case_constant, clauses[::2])
    return forms.call("case", tested, *clauses, default)


def _loop(rule: Rule, first: Node, row: Row) -> Node:
    """((fn [x] body) a) -> (loop [x a] body)"""
    function, *values = first.children
    _, parameters, *body = function.children
    return forms.call("loop", forms.vector(*chain(*zip(parameters.children, values, strict=True))), *body)


def _whole(rule: Rule, first: Node) -> Node:
    return rule.template.fill([first])


def _computed(rule: Rule, first: Node) -> Node | None:
    """(nth [:a] 0) -> (nth (vector (identity :a)) (long (identity 0)))

    A primitive stays one, since boxing has rules of its own, and only their reports tell its known divergences apart.
    """

    def compute(node: Node) -> Node:
        if node.type is None or node.kind not in (*forms.LITERALS, *_CONSTRUCTORS):
            return node
        if node.kind in _CONSTRUCTORS:
            return forms.call(_CONSTRUCTORS[node.kind], *node.children)
        computed = forms.call("identity", node)
        primitive = _PRIMITIVE.fullmatch(node.text) if node.kind == forms.NUMBER else None
        return forms.call(primitive.lastgroup or "double", computed) if primitive else computed

    second = transform(first, compute)
    return None if second == first else second


def _renamed(rule: Rule, first: Node) -> Node | None:
    """(let [v1 0 v2 1] ...) -> (let [a-b 0 a_b 1] ...)"""
    symbols = dict.fromkeys(node.text for node in nodes(first) if node.kind == forms.SYMBOL)
    unused = (name for name in _names(rule) if name not in symbols)
    new = dict(zip(filter(_LOCAL.fullmatch, symbols), unused, strict=False))
    if not new:
        return None
    return transform(first, lambda node: node._replace(text=new[node.text]) if node.text in new else node)


def _names(rule: Rule) -> Iterator[str]:
    listed = rule.template.fill([]).children
    if listed[0].kind == forms.SYMBOL:
        return (name.text for name in listed)
    # Each letter gives two names that differ only in how one character is spelled.
    return (f"a{spelling.text[1:-1]}{'b' * length}" for length in count(1) for spelling in listed)


_ON_ROWS: dict[str, Callable[[Rule, Node, Row], Node | None]] = {
    "argument": _argument,
    "applied": _applied,
    "transducer": _transducer,
    "transient": _transient,
    "same": _same,
    "case": _case,
    "loop": _loop,
}
_ON_FORMS: dict[str, Callable[[Rule, Node], Node | None]] = {
    "whole": _whole,
    "computed": _computed,
    "renamed": _renamed,
}
