"""The one immutable tree that generators build and parsers return, and the ways to walk and edit it."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Path = tuple[int, ...]
"""Child indexes, from the root down."""

MAX_DEPTH = 1000
"""Parsers refuse deeper nesting, so that code which recurses over a tree cannot run out of stack."""

sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * MAX_DEPTH))
# Trees are many small objects, which Python's own threshold would search for cycles again and again.
gc.set_threshold(20_000)


class Node(NamedTuple):
    kind: str
    children: tuple["Node", ...] = ()
    text: str = ""
    type: Any = None
    """The language's own hashable type, where it is known."""

    def with_children(self, children: Iterable["Node"]) -> "Node":
        return Node(self.kind, tuple(children), self.text, self.type)


def nodes(tree: Node) -> Iterator[Node]:
    """Every node, parents first, in source order."""
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.children))


def walk(tree: Node) -> Iterator[tuple[Path, Node]]:
    """Every node with its path, parents first, in source order."""
    stack: list[tuple[Path, Node]] = [((), tree)]
    while stack:
        path, node = stack.pop()
        yield path, node
        stack.extend(((*path, index), node.children[index]) for index in reversed(range(len(node.children))))


def at(tree: Node, path: Path) -> Node:
    for index in path:
        tree = tree.children[index]
    return tree


def splice(tree: Node, path: Path, new: Iterable[Node]) -> Node:
    """Put any number of nodes in place of the one at `path`, which is not the root."""
    index, children = path[0], tree.children
    middle = (splice(children[index], path[1:], new),) if len(path) > 1 else tuple(new)
    return tree.with_children(children[:index] + middle + children[index + 1 :])


def replace(tree: Node, path: Path, new: Node) -> Node:
    return splice(tree, path, (new,)) if path else new


def transform(tree: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, children first."""
    if tree.children:
        tree = tree.with_children([transform(child, change) for child in tree.children])
    return change(tree)
