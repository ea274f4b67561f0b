"""The many small changes that take one fault's reproducers to the same text. They are screened, never run singly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from generator.core.tree import Node, Path, at, replace
from generator.languages.clojure import forms
from generator.languages.clojure.forms import call, head, number, vector
from generator.languages.clojure.reduction import macros
from generator.languages.clojure.reduction.literals import ZERO, constants, integer, with_integer
from generator.languages.clojure.reduction.outline import Role, outline
from generator.languages.clojure.reduction.probes import names_a_function
from generator.languages.clojure.reduction.values import length, unquoted
from generator.reduce.passes import replace_all

_TINY = (0, 1, 2, -1, -2)
_MOST_TOGETHER = 3
_EDGES = sorted(
    {*range(3, 11), 100, 101, 1000, 1001}
    | {2**power + offset for power in (4, 5, 6, 7, 8, 10, 15, 16, 31, 32, 53, 62, 63) for offset in (-1, 0, 1)}
)
_CORNERS = (2**4, 2**8, 2**16, 2**31, 2**32, 2**53, 2**62, 2**63 - 1)
_FUNCTIONS = tuple(map(forms.symbol, ("+", "=", "inc", "not", "str", "list", "odd?", "pos?", "even?", "identity")))
_SEQUENCES = {"list", "sorted-set", "hash-set"}
_SMALL = 6


def _places(tree: Node) -> list[tuple[Path, Node]]:
    return [(use.path, use.node) for use in outline(tree).uses if use.role is Role.VALUE and len(use.path) > 1]


def _put(tree: Node, paths: Sequence[Path], new: Sequence[Node]) -> Node:
    for path, node in zip(paths, new, strict=True):
        tree = replace(tree, path, node)
    return tree


def other_numbers(tree: Node) -> Iterator[Node]:
    """(quot 1 -2) -> (quot -1 2), and (inc 70000) -> (inc 65536)"""
    found = [(path, node, value) for path, node in _places(tree) if (value := integer(node)) is not None]
    for path, node, value in found[: 2 * _SMALL]:
        edges = [edge for edge in _EDGES if edge < 2 * abs(value)]
        signed = [*edges, *(-edge for edge in edges if value < 0)]
        yield from (replace(tree, path, with_integer(node, edge)) for edge in signed)
    if len(found) > _SMALL:
        return
    tiny = [path for path, _, value in found if abs(value) <= 3][-_MOST_TOGETHER:]
    for numbers in product(_TINY, repeat=len(tiny)):
        yield _put(tree, tiny, [with_integer(at(tree, path), each) for path, each in zip(tiny, numbers, strict=True)])
    for (path, node, one), (other_path, other_node, other) in combinations(found, 2):
        nearer = min(one, other, key=abs)
        steps = (one - (one > 0) + (one < 0), other - (other > 0) + (other < 0))
        pairs = [(other, one), (-one, -other), (one - nearer, other - nearer), (one // 2, other // 2), steps]
        for first, second in pairs:
            yield _put(tree, [path, other_path], [with_integer(node, first), with_integer(other_node, second)])


def other_shapes(tree: Node) -> Iterator[Node]:
    """(list "x" "y" "z") -> (range 3), and (fn [x] (inc x)) -> +"""
    places = _places(tree)
    for path, node in places:
        yield from (replace(tree, path, new) for new in _reshaped(node))
    for kind in (forms.KEYWORD, forms.STRING, forms.NUMBER):  # A key may be spelled in two ways.
        paths = [path for path, node in places if node.kind == kind]
        yield _put(tree, paths, [ZERO] * len(paths))
    for repeated, times in Counter(node for _, node in places if node.children).items():
        if times > 1:
            yield replace_all(tree, repeated, ZERO)


def _is_function(node: Node) -> bool:
    return (
        head(node) in ("fn", "fn*")
        or node.kind == forms.LAMBDA
        or (node.kind == forms.SYMBOL and names_a_function(node.text))
    )


def _reshaped(node: Node) -> Iterator[Node]:
    if _is_function(node):
        yield from _FUNCTIONS
    yield from (*constants(node), number(1))
    if node.kind == forms.NUMBER:
        yield from (
            number(each)
            for each in (2, -1, node.text.rstrip("NM").partition(".")[0].partition("/")[0])
            if each != "##NaN"
        )
    if node.kind == forms.LIST:
        yield from (vector(), vector(ZERO), vector(*node.children[2:]))
    if head(node) and len(node.children) == 3 and _is_function(node.children[1]):  # (map f (cons x nil)) -> (f x)
        yield from (forms.form(node.children[1], item) for item in node.children[2].children)
    if head(node) in ("range", "repeat") and len(node.children) > 1 and (times := integer(node.children[1])):
        yield from _plain_sequences(times)
    items = node.children[1:] if head(node) in _SEQUENCES else node.children
    if node.kind in (forms.VECTOR, forms.SET) or head(node) in _SEQUENCES:
        yield vector(*items)
        yield from _plain_sequences(len(items))
        yield call("set", call("range", number(len(items))))
        yield node.with_children((*node.children[: -len(items)], *map(number, range(len(items)))))
    if node.kind == forms.MAP or head(node) in ("sorted-map", "hash-map", "array-map"):
        count = len(node.children) // 2
        yield Node(forms.MAP, node.children[node.kind != forms.MAP :])
        yield Node(forms.MAP, tuple(each for key in range(count) for each in (number(key), ZERO)))
        yield call("zipmap", call("range", number(count)), call("range", number(count)))
        yield from _plain_sequences(count)
    if len(node.children) <= _SMALL and head(node) not in macros.ALL:
        for index in range(bool(head(node)), len(node.children) - 1):
            before, (one, other, *after) = node.children[:index], node.children[index:]
            yield node.with_children((*before, other, one, *after))


def _plain_sequences(count: int) -> Iterator[Node]:
    if count <= _SMALL:
        yield from (vector(*[ZERO] * count), vector(*map(number, range(count))))
    counted = call("range", number(count))
    yield from (counted, call("vec", counted), call("repeat", number(count), ZERO))


def fresh_starts(tree: Node) -> Iterator[Node]:
    """Fixed points to descend from again, where the end of a descent depends on where it began.

    (* 46341 46341) -> (* 2 2147483648), and (count "abc") -> (count (range 3))
    """
    places = _places(tree)
    for path, node in places:
        if node.kind == forms.STRING:
            count, takes_text = length(unquoted(node.text)), "string/" in head(at(tree, path[:-1]))
            plain = [*(() if takes_text else _plain_sequences(count)), forms.string("a" * count)]
            yield from (replace(tree, path, new) for new in plain if new != node)
    functions = [path for path, node in places if len(path) == 3 and _is_function(node)]
    vectors = [(path, node) for path, node in places if len(path) == 3 and node.kind == forms.VECTOR]
    for function, (path, node) in product(functions[:1], vectors[-1:]):
        for new in product(_FUNCTIONS, _plain_sequences(len(node.children))):
            yield _put(tree, [function, path], new)
    large = [(path, node, value) for path, node in places if (value := integer(node)) and abs(value) > 2]
    if len(large) == 2:
        for corner, small in product(_CORNERS, (0, 1, 2)):
            for sizes in ((small, corner), (corner, small)):
                signed = (
                    with_integer(node, size if old > 0 else -size)
                    for (_, node, old), size in zip(large, sizes, strict=True)
                )
                yield _put(tree, [path for path, _, _ in large], list(signed))
