"""The passes that serve every language."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from string import ascii_lowercase
from typing import NamedTuple

from generator.core.syntax import Pass, Syntax
from generator.core.tree import Node, Path, at, nodes, replace, transform

_DEEP_LIFTS = 48
"""How many descendants are tried in place of one node."""


class Proposal(NamedTuple):
    tree: Node
    onward: Callable[[], Iterator["Proposal"]]
    """What the pass proposes if this is accepted, so that it never starts over."""


Sweep = Callable[[Node], Iterator[Proposal]]
"""A pass that keeps its place."""


def resumable(propose: Pass, tree: Node, skip: int = 0) -> Iterator[Proposal]:
    """A plain pass keeps its place by count: after an edit, it skips as many candidates as had failed."""
    for index, candidate in enumerate(islice(propose(tree), skip, None), skip):
        yield Proposal(candidate, partial(resumable, propose, candidate, index))


def prune(syntax: Syntax, tree: Node, path: Path | None = ()) -> Iterator[Proposal]:
    """From the root down, so that nothing is spent inside what can go as a whole.

    (if c (inc x) y) -> 0, or (inc x), or (if c (inc x))
    """
    while path is not None:
        node = at(tree, path)
        if path and node.children:
            children = (child for child in node.children if syntax.fits(node, child))
            yield from _in_place(partial(prune, syntax), tree, path, chain(syntax.simpler(node), children))
        total = len(syntax.removable(node)) if node.children else 0
        yield from _deletions(syntax, tree, path, total, total)
        path = _following(tree, path)


def _deletions(syntax: Syntax, tree: Node, path: Path, chunk: int, stop: int, stride: int = 0) -> Iterator[Proposal]:
    """Delete the `chunk` children before `stop`, and so on to the first; then again, with chunks half as long.

    After a success, a `stride` twice as long is tried first.
    """
    if not chunk:
        return
    node = at(tree, path)
    removable = syntax.removable(node)
    stop = min(stop, len(removable))
    while chunk:
        while stop > 0:
            start = max(stop - (stride or chunk), 0)
            gone = removable[start:stop]
            cut = replace(tree, path, node.with_children(c for i, c in enumerate(node.children) if i not in gone))
            yield Proposal(cut, partial(_after_deletion, syntax, cut, path, chunk, start, 2 * (stop - start)))
            stop, stride = stop if stride else start, 0
        chunk, stop = 1 << (chunk - 1).bit_length() >> 1, len(removable)


def _after_deletion(syntax: Syntax, tree: Node, path: Path, chunk: int, stop: int, stride: int) -> Iterator[Proposal]:
    yield from _deletions(syntax, tree, path, chunk, stop, stride)
    yield from prune(syntax, tree, _following(tree, path))


def shrink_leaves(syntax: Syntax, tree: Node, path: Path | None = ()) -> Iterator[Proposal]:
    """(quot -700 3) -> (quot -1 3)"""
    while path is not None:
        node = at(tree, path)
        if path and not node.children:
            yield from _in_place(partial(shrink_leaves, syntax), tree, path, syntax.simpler(node))
        path = _following(tree, path)


def reach_deeper(syntax: Syntax, tree: Node, path: Path | None = ()) -> Iterator[Proposal]:
    """The edits that two steps of `prune` would make, where the first step alone fails.

    (first [(inc x)]) -> (inc x), and [a 1 b 2 c 3] -> [a 1 c 3] wherever the pair stands.
    """
    while path is not None:
        node = at(tree, path)
        if node.children:
            below = (each for child in node.children for each in islice(nodes(child), 1, None))
            lifted = islice((each for each in below if syntax.fits(node, each)), _DEEP_LIFTS if path else 0)
            children = node.children
            pairs = (node.with_children(children[:i] + children[i + 2 :]) for i in syntax.removable(node)[:-1])
            yield from _in_place(partial(reach_deeper, syntax), tree, path, chain(lifted, pairs))
        path = _following(tree, path)


def shrink_together(syntax: Syntax, tree: Node) -> Iterator[Node]:
    """(= 17 17) -> (= 0 0)"""
    for leaf, times in Counter(node for node in nodes(tree) if not node.children).items():
        for simpler in syntax.simpler(leaf) if times > 1 else ():
            yield replace_all(tree, leaf, simpler)


def replace_all(tree: Node, old: Node, new: Node) -> Node:
    return transform(tree, lambda node: new if node == old else node)


def rename(syntax: Syntax, tree: Node) -> Iterator[Node]:
    """(let [v17 1 acc 2] acc) -> (let [a 1 b 2] b), or else one name at a time."""
    bound = set(syntax.names(tree))
    texts = dict.fromkeys(node.text for node in nodes(tree) if not node.children)
    ordered = [text for text in texts if text in bound]
    if not ordered:
        return
    yield syntax.renamed(tree, dict(zip(ordered, fresh_names(texts.keys() - bound), strict=False)))
    unused = next(fresh_names(texts))
    for name in ordered:
        yield syntax.renamed(tree, {name: unused})


def fresh_names(taken: Iterable[str]) -> Iterator[str]:
    """a to z, then a1 to z1 and so on, which no language reserves."""
    taken = set(taken)
    names = (f"{letter}{lap or ''}" for lap in count() for letter in ascii_lowercase)
    return (name for name in names if name not in taken)


def _in_place(
    sweep: Callable[[Node, Path], Iterator[Proposal]], tree: Node, path: Path, replacements: Iterable[Node]
) -> Iterator[Proposal]:
    for replacement in replacements:
        edited = replace(tree, path, replacement)
        yield Proposal(edited, partial(sweep, edited, path))


def _following(tree: Node, path: Path) -> Path | None:
    """Parents first and last child first: uses go before their definitions, and no edit moves what is still to come."""
    if children := at(tree, path).children:
        return (*path, len(children) - 1)
    while path and path[-1] == 0:
        path = path[:-1]
    return (*path[:-1], path[-1] - 1) if path else None


def coarse(syntax: Syntax, guided: Sequence[Pass] = ()) -> list[Sweep]:
    """The passes that cut, in the order in which they run."""
    groups = ([*syntax.early_passes(), *guided], syntax.passes())
    early, late = ([partial(resumable, each) for each in group] for group in groups)
    return [*early, partial(prune, syntax), *late]


def fine(syntax: Syntax) -> list[Sweep]:
    """The passes that polish. They run only when the coarse ones have nothing left."""
    return [
        partial(resumable, partial(shrink_together, syntax)),
        partial(shrink_leaves, syntax),
        partial(reach_deeper, syntax),
        partial(resumable, partial(rename, syntax)),
    ]
