"""Rewrites a program so that it reports the value of each expression as it runs."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path as File

from generator.core.tree import Node, Path, at
from generator.languages.clojure import forms
from generator.languages.clojure.forms import LAMBDA, LIST, SYMBOL, bare, call, head
from generator.languages.clojure.printer import flat
from generator.languages.clojure.reduction import macros
from generator.languages.clojure.reduction.ending import endless
from generator.languages.clojure.reduction.outline import Role, Use, outline

_WRITES = {"print", "println", "pr", "prn", "printf", "newline", "aset", "alter", "commute", "ref-set", "derive"}
UNPROBED = {"defmacro", "with-out-str", "assert", "time"}
"""Their insides run at compile time, or their text or output is part of their value."""
_FUNCTIONS = {"fn", "fn*"}
_TURN, _VALUE = forms.symbol("smith-turn-now"), forms.symbol("smith-value-now")


@cache
def shipped(name: str) -> str:
    return (File(__file__).parent / name).read_text()


def prelude(name: str) -> str:
    return shipped("probe.clj") + shipped(name)


@dataclass(frozen=True)
class Site:
    """An expression whose value is reported, or a function from outside the program whose calls are."""

    use: Use
    watched: bool = False

    @property
    def path(self) -> Path:
        return self.use.path

    @property
    def node(self) -> Node:
        """The body of `#(f %)` is the call `(f %)`."""
        node = self.use.node
        return node._replace(kind=LIST) if node.kind == LAMBDA else node

    @property
    def writes(self) -> bool:
        name = self.node.text if self.watched else head(bare(self.node))
        return name.endswith("!") or name in _WRITES or name.startswith(("aset-", "."))

    @property
    def cell(self) -> Node | None:
        """The name of what it writes to."""
        arguments = self.node.children[1:]
        named = head(self.node) and self.writes and arguments and arguments[0].kind == SYMBOL
        return arguments[0] if named else None


@lru_cache(maxsize=4)
def sites_of(tree: Node) -> tuple[Site, ...]:
    found = outline(tree)
    unwrappable = endless(tree)
    for recur in found.recurs:  # A `recur` has to stay in tail position.
        unwrappable.update(recur.path[:depth] for depth in range(len(recur.target) + 1, len(recur.path) + 1))
    closed = {use.path[:-1] for use in found.uses if use.node.text in UNPROBED and use.path[-1] == 0}
    # The checksum turns a loop for each byte of its text, and a fault there shows in its result.
    closed.update(each.form for each in found.binders if each.name == "smith-hash")
    functions = {each.form for each in found.binders if not each.local and each.value is None}
    sites = []
    for use in found.uses:
        if use.role is Role.MENTION or use.path in unwrappable:
            continue
        if closed and any(use.path[:depth] in closed for depth in range(len(use.path))):
            continue
        if use.node.kind != SYMBOL:
            if use.role is Role.VALUE and _computes(use.node):
                sites.append(Site(use))
        elif use.binder is None:
            if names_a_function(use.node.text) and head(at(tree, use.path[:-1])) not in macros.DEFINING:
                sites.append(Site(use, watched=True))
        elif use.role is Role.VALUE and (use.binder.local or use.binder.form not in functions):
            sites.append(Site(use))
    return tuple(sites)


def _computes(node: Node) -> bool:
    node = bare(node)
    if node.kind == forms.SYNTAX_QUOTE:
        return True
    if node.kind in (forms.VECTOR, forms.MAP, forms.SET):
        return any(child.kind == SYMBOL or _computes(child) for child in node.children)
    return node.kind in (LIST, LAMBDA, forms.DEREF) and bool(node.children) and head(node) not in {*_FUNCTIONS, "quote"}


def names_a_function(name: str) -> bool:
    """As far as its spelling tells: no class, field or dynamic variable."""
    namespace, _, local = name.rpartition("/") if name != "/" else ("", "", name)
    is_class = any(part[:1].isupper() for part in (*namespace.split("."), *local.split(".")))
    return not is_class and "." not in local and not (len(local) > 2 and local[0] == local[-1] == "*")


def probed(tree: Node, sites: tuple[Site, ...], limit: int) -> str:
    """The text of the program, in which each site reports its first `limit` evaluations."""
    numbers = {site.path: (number, site) for number, site in enumerate(sites)}

    def rewritten(node: Node, path: Path) -> Node:
        if node.children:
            node = node.with_children([rewritten(child, (*path, i)) for i, child in enumerate(node.children)])
        if head(node) in ("catch", "finally") and path[:-1] in numbers:
            start = 3 if head(node) == "catch" else 1
            unwound = _report("caught", numbers[path[:-1]][0], forms.number(0), forms.number(0))
            return node.with_children((*node.children[:start], unwound, *node.children[start:]))
        if path not in numbers:
            return node
        wrapped = _wrapped(node, *numbers[path])
        bare_step = numbers[path][1].use.role is Role.STEP and path[-1] > 0
        return forms.form(wrapped) if bare_step else wrapped

    setup = f"(def smith-sites {len(sites)}) (def smith-limit {limit})\n{prelude('trace.clj')}"
    lines = [] if tree.children and head(tree.children[0]) == "ns" else [setup]
    for form in rewritten(tree, ()).children:
        lines += [flat(form), setup] if head(form) == "ns" else [flat(form)]
    return "\n".join(lines) + "\n"


def _report(event: str, number: int, turn: Node, value: Node) -> Node:
    return call("smith-report", forms.keyword(f"smith/{event}"), forms.number(number), turn, value)


def _wrapped(node: Node, number: int, site: Site) -> Node:
    """Only special forms stand around the value, so that it keeps its primitive type or its hint."""
    if site.watched:
        return call("smith-watched", forms.number(number), forms.symbol(str(site.writes).lower()), node)
    if node.kind == SYMBOL:
        return call("do", call("smith-see", forms.number(number), node), node)
    body = node._replace(kind=LIST) if node.kind == LAMBDA else node
    bindings = forms.vector(_TURN, call("smith-enter", forms.number(number)), _VALUE, body)
    state = [_report("state", number, _TURN, site.cell)] if site.cell else []
    wrapped = call("let*", bindings, *state, _report("leave", number, _TURN, _VALUE), _VALUE)
    return wrapped._replace(kind=LAMBDA) if node.kind == LAMBDA else wrapped
