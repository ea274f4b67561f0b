"""Clojure's own passes. Each may propose what is wrong or no smaller: `admit` and the order see to that."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from generator.core.tree import Node, Path, at, nodes, replace, splice, transform, walk
from generator.languages.clojure import forms
from generator.languages.clojure.forms import LIST, VECTOR, bare, call, head, vector
from generator.languages.clojure.reduction import macros
from generator.languages.clojure.reduction.definitions import defined_by, with_plain_requires, without_unused
from generator.languages.clojure.reduction.literals import ZERO
from generator.languages.clojure.reduction.outline import Role, outline
from generator.reduce.passes import replace_all

_FUNCTIONS = ("defn", "defn-", "defmacro")
"""A macro is a function too, and a fault in what it calls shows just as well at run time."""
_PRINTED_PLACES = 12
_HALVED_PLACES = 4
_Arity = tuple[Node, Sequence[Node]]
"""Parameters and a body."""


def tidy(tree: Node) -> Iterator[Node]:
    """All at once: no unused definitions, no `ns` and no aliases."""
    yield with_plain_requires(without_unused(tree))
    yield without_unused(tree)
    yield tree


def narrow(tree: Node) -> Iterator[Node]:
    """[(f 1) (g 2)] -> [(f 1)] and no g: half of a vector goes, with the definitions that only it used."""
    vectors = [use for use in outline(tree).uses if use.node.kind == VECTOR and len(use.node.children) > 1]
    for use in sorted(vectors, key=lambda use: -use.path[0])[:_HALVED_PLACES]:
        items, middle = use.node.children, len(use.node.children) // 2
        for half in (items[:middle], items[middle:]):
            narrowed = without_unused(replace(tree, use.path, vector(*half)))
            if len(narrowed.children) < len(tree.children):
                yield narrowed


def print_value(tree: Node) -> Iterator[Node]:
    """(println (checksum (f 1))) -> (prn (f 1))"""
    uses = (use for use in outline(tree).uses if use.role is Role.VALUE and head(use.node) and len(use.path) > 1)
    shown = [use for use in uses if not defined_by(tree.children[use.path[0]])]
    for use in sorted(shown, key=lambda use: len(use.path))[:_PRINTED_PLACES]:
        yield without_unused(replace(tree, use.path[:1], call("prn", use.node)))


def inline_binding(tree: Node) -> Iterator[Node]:
    """(let [a 1 b 2] (+ a b)) -> (let [b 2] (+ 1 b)), and the same for a `def`."""
    found = outline(tree)
    for binder in reversed(found.binders):
        if binder.value is None:
            continue
        edited = _put(tree, (use.path for use in found.uses_of(binder)), at(tree, binder.value))
        if not binder.local:
            yield splice(edited, binder.form, ())
            continue
        *pairs, index = binder.value
        edited = splice(splice(edited, binder.value, ()), (*pairs, index - 1), ())
        name, bindings, *body = at(edited, binder.form).children
        yield edited if bindings.children or name.text != "let" else replace(edited, binder.form, _do(body))


def inline_function(tree: Node) -> Iterator[Node]:
    """(defn f [x] (inc x)) (f 2) -> (inc 2), and ((fn [x] (inc x)) 2) -> (inc 2)"""
    for index, form in enumerate(tree.children):
        if head(form) in _FUNCTIONS and (arity := _arity(form)):
            name = bare(form.children[1]).text
            rest = splice(tree, (index,), ())
            yield from (transform(rest, partial(_inlined, name, arity, bind)) for bind in (_substituted, _bound))
            if head(form) == "defmacro":  # Its whole expansion would show the names that it makes up.
                parts = (node for part in arity[1] for node in nodes(part) if head(node))
                yield from (
                    transform(rest, partial(_inlined, name, (arity[0], [each]), _substituted)) for each in parts
                )
            yield replace_all(rest, forms.symbol(name), call("fn", arity[0], *arity[1]))
    for path, node in walk(tree):
        if node.kind == LIST and node.children and (arity := _arity(node.children[0])):
            yield from (replace(tree, path, bind(arity, node.children[1:])) for bind in (_substituted, _bound))


def unwrap(tree: Node) -> Iterator[Node]:
    """(s-quot a b) -> (quot a b), for any function that only guards a call on its own parameters."""
    for index, form in enumerate(tree.children):
        if head(form) in _FUNCTIONS and (arity := _arity(form)):
            count = len(arity[0].children)
            calls = (node for part in arity[1] for node in nodes(part) if len(node.children) == count + 1)
            for name in dict.fromkeys(head(each) for each in calls if head(each) and head(each) not in macros.ALL):
                yield renamed(splice(tree, (index,), ()), {bare(form.children[1]).text: name})


def drop_parameter(tree: Node) -> Iterator[Node]:
    """(defn f [a b] b) (f 1 2) -> (defn f [b] b) (f 2), and the same for a `loop` and its `recur`."""
    found = outline(tree)
    for path, node in walk(tree):
        recurs = [recur.path for recur in found.recurs if recur.target == path]
        if head(node) == "loop" and len(node.children) > 1:
            for index in range(len(node.children[1].children) // 2):
                pair = [(*path, 1, 2 * index), (*path, 1, 2 * index + 1)]
                yield _without(tree, [*pair, *((*recur, index + 1) for recur in recurs)])
        elif head(node) in _FUNCTIONS and (arity := _arity(node)):
            calls = [where for where, each in walk(tree) if head(each) == bare(node.children[1]).text]
            parameters = (*path, node.children.index(arity[0]))
            for index in range(len(arity[0].children)):
                arguments = [
                    (*each, index + 1) for each in (*calls, *recurs) if len(at(tree, each).children) > index + 1
                ]
                yield _without(tree, [(*parameters, index), *arguments])


def unroll(tree: Node) -> Iterator[Node]:
    """(dotimes [i 9] (f i)) -> (let [i 0] (f i)), and a `loop` to its first turn."""
    found = outline(tree)
    for path, node in walk(tree):
        name = head(node)
        if name not in ("loop", "dotimes", "doseq", "for") or len(node.children) < 3:
            continue
        _, bindings, *body = node.children
        if name == "loop":
            recurs = [recur.path for recur in found.recurs if recur.target == path]
            for keep in range(len(bindings.children) // 2):
                once = tree
                for recur in reversed(recurs):
                    once = replace(once, recur, at(once, recur).children[keep + 1])
                yield replace(once, (*path, 0), forms.symbol("let"))
        elif len(bindings.children) > 1:
            pattern, over = bindings.children[:2]
            firsts = [ZERO] if name == "dotimes" else over.children if over.kind == VECTOR else [call("first", over)]
            yield from (replace(tree, path, call("let", vector(pattern, first), *body)) for first in firsts)


def unthread(tree: Node) -> Iterator[Node]:
    """(-> x (f a) g) -> (g (f x a)), and (apply f [a b]) -> (f a b)"""
    for path, node in walk(tree):
        name, arguments = head(node), node.children[1:]
        if name in macros.THREADING and arguments:
            value = arguments[0]
            for step in arguments[2::2] if name.startswith("cond") else arguments[1:]:
                operator, *rest = step.children if step.kind == LIST and step.children else (step,)
                value = (
                    forms.form(operator, *rest, value) if name.endswith(">>") else forms.form(operator, value, *rest)
                )
            yield replace(tree, path, value._replace(kind=node.kind) if value.kind == LIST else value)
        elif name == "apply" and len(arguments) > 1 and arguments[-1].kind == VECTOR:
            yield replace(tree, path, node.with_children((*arguments[:-1], *arguments[-1].children)))


def force(tree: Node) -> Iterator[Node]:
    """(let [f (fn [] 1)] (f)) -> (let [f 1] f), everywhere at once. Probes cannot tell one function from another."""
    local = {binder.name for binder in outline(tree).binders if binder.local}

    def forced(node: Node) -> Node:
        if head(node) == "fn" and node.children[1:2] == (vector(),):
            return _do(node.children[2:])
        if node.kind == forms.LAMBDA and node.children == (forms.symbol("%"),):
            return forms.symbol("identity")
        return node.children[0] if len(node.children) == 1 and head(node) in local else node

    yield transform(tree, forced)


def flatten(tree: Node) -> Iterator[Node]:
    """(do a (do b c)) -> (do a b c), and (let [a 1] (let [b 2] b)) -> (let [a 1 b 2] b)"""
    for path, node in walk(tree):
        if head(node) == "do":
            yield splice(tree, path, node.children[1:])
        elif head(node) == "let" and len(node.children) == 3 and head(inner := node.children[2]) == "let":
            bindings = (*node.children[1].children, *(each for part in inner.children[1:2] for each in part.children))
            yield replace(tree, path, call("let", vector(*bindings), *inner.children[2:]))


def substituted(tree: Node, given: Mapping[Node, Node]) -> Node:
    return transform(tree, lambda node: node if node.children else given.get(node, node))


def renamed(tree: Node, names: Mapping[str, str]) -> Node:
    """A record's constructors go with its name."""
    spellings = {
        pattern.format(old): pattern.format(new)
        for old, new in names.items()
        for pattern in ("{}.", "->{}", "map->{}", "{}")
    }
    return transform(
        tree,
        lambda node: (
            forms.symbol(spellings[node.text]) if node.kind == forms.SYMBOL and node.text in spellings else node
        ),
    )


def _inlined(name: str, arity: _Arity, bind: Callable[[_Arity, Sequence[Node]], Node], node: Node) -> Node:
    return bind(arity, node.children[1:]) if head(node) == name and node.kind == LIST else node


def _arity(function: Node) -> _Arity | None:
    """The parameters and body of a function that has one list of each."""
    if head(function) in ("fn", *_FUNCTIONS):
        for index, part in enumerate(function.children):
            if part.kind == VECTOR:
                return part, function.children[index + 1 :]
    return None


def _given(parameters: Node, arguments: Sequence[Node]) -> dict[Node, Node]:
    names = [bare(each) for each in parameters.children]
    if len(names) > 1 and names[-2].text == "&":
        del names[-2]
        arguments = [*arguments[: len(names) - 1], vector(*arguments[len(names) - 1 :])]
    return dict(zip(names, arguments, strict=False))


def _substituted(arity: _Arity, arguments: Sequence[Node]) -> Node:
    parameters, body = arity
    return substituted(_do(body), _given(parameters, arguments))


def _bound(arity: _Arity, arguments: Sequence[Node]) -> Node:
    parameters, body = arity
    return call("let", vector(*(part for pair in _given(parameters, arguments).items() for part in pair)), *body)


def _do(body: Sequence[Node]) -> Node:
    return body[0] if len(body) == 1 else call("do", *body)


def _put(tree: Node, paths: Iterable[Path], new: Node) -> Node:
    for path in paths:
        tree = replace(tree, path, new)
    return tree


def _without(tree: Node, paths: Sequence[Path]) -> Node:
    for path in sorted(paths, reverse=True):
        tree = splice(tree, path, ())
    return tree
