"""Ways to make a script smaller. They propose freely, because the model refuses what POSIX leaves open."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from generator.core.tree import Node, nodes, replace, splice, transform, walk
from generator.languages.shell import kinds
from generator.languages.shell.posix.arithmetic import calculate
from generator.languages.shell.posix.commands import Interpreter
from generator.languages.shell.posix.evaluate import history
from generator.languages.shell.posix.expansion import string
from generator.languages.shell.posix.state import Exit, Trace, Unspecified

_FIRST_REMOVABLE = {
    **dict.fromkeys((kinds.SCRIPT, kinds.LIST, kinds.SIMPLE, kinds.PIPELINE, kinds.PATTERNS), 0),
    **dict.fromkeys((kinds.WORD, kinds.DOUBLE, kinds.HEREDOC), 0),
    **dict.fromkeys((kinds.CASE, kinds.REDIRECTED), 1),
    **dict.fromkeys((kinds.IF, kinds.FOR), 2),
}
_FAMILIES = (
    kinds.COMMANDS,
    kinds.PARTS,
    kinds.EXPRESSIONS | kinds.EXPANSIONS | {kinds.NAME},
    {kinds.WORD},
    {kinds.LIST},
)


def removable(node: Node) -> range:
    if (
        kinds.command_name(node) == "printf"
    ):  # An operand would become the format, which makes a puzzle of a reproducer.
        return range(2, len(node.children))
    return range(_FIRST_REMOVABLE.get(node.kind, len(node.children)), len(node.children))


def fits(old: Node, new: Node) -> bool:
    return any(old.kind in family and new.kind in family for family in _FAMILIES)


def _command(name: str, *words: Node) -> Node:
    return Node(kinds.SIMPLE, (kinds.literal_word(name), *words))


def simpler(node: Node) -> Iterator[Node]:
    text = node.text
    if node.kind in kinds.COMMANDS:
        yield from (_command(":"), _command("false"), _command("echo"))
        if kinds.command_name(node) == "printf":
            yield _command("echo", *node.children[2:])
    elif node.kind == kinds.WORD:
        yield from map(kinds.literal_word, "a1")
    elif node.kind in kinds.EXPRESSIONS:
        yield from (Node(kinds.NUMBER, (), number) for number in "012")
    if node.kind in (kinds.SINGLE, kinds.ESCAPE):
        yield Node(kinds.LITERAL, (), text)
    if node.kind in (kinds.LITERAL, kinds.SINGLE):
        yield from (node._replace(text=shorter) for shorter in _shorter(text))
    elif node.kind == kinds.PARAMETER and text:
        yield Node(kinds.PARAMETER, node.children[:1], kinds.BARE)
        yield node._replace(text=text[1:] if text[0] == ":" or text[1:] in kinds.TRIMS else text)
    elif node.kind == kinds.HEREDOC:
        yield from (node._replace(text=each) for each in ("<<E", text.replace("-", ""), text.replace("EOF", "E")))
    elif node.kind == kinds.CLAUSE:
        yield node._replace(text="")


def _shorter(text: str) -> Iterator[str]:
    if len(text) > 3:
        yield from (text[0], text[len(text) // 2 :], text[: len(text) // 2])
    yield from (text[:at] + text[at + 1 :] for at in range(len(text)))
    yield from (text.replace(character, "a") for character in dict.fromkeys(text) if character != "a")


def unwrap(tree: Node) -> Iterator[Node]:
    """(a; b); c -> a; b; c, and "$x$y" -> $x$y"""
    for path, node in walk(tree):
        for index, child in enumerate(node.children):
            if node.kind in (kinds.SCRIPT, kinds.LIST):
                inner = (each.children for each in nodes(child) if each.kind == kinds.LIST)
                yield from (splice(tree, (*path, index), commands) for commands in inner)
            elif child.kind == kinds.DOUBLE:
                yield splice(tree, (*path, index), child.children)


def inline_values(tree: Node) -> Iterator[Node]:
    """x=a; echo "${x}b" -> x=a; echo "ab" """
    paths = {id(node): path for path, node in walk(tree) if node.kind in kinds.EXPANSIONS}
    for node, shell in reversed(history(tree)):
        if (path := paths.pop(id(node), None)) is None:
            continue
        try:
            value = string(shell, (node,), quoted=True)
        except (Exit, Unspecified):
            continue
        if value.isascii():
            yield from (replace(tree, path, Node(kind, (), value)) for kind in (kinds.LITERAL, kinds.SINGLE))


def fold_numbers(tree: Node) -> Iterator[Node]:
    """$((a ^= 1 << 2)) -> $((a ^= 4))"""
    for path, node in walk(tree):
        if node.children and all(each.kind in kinds.EXPRESSIONS for each in nodes(node)):
            with suppress(Unspecified):
                yield replace(tree, path, Node(kinds.NUMBER, (), calculate(Interpreter(Trace()), node)))


def inline_calls(tree: Node) -> Iterator[Node]:
    """f() { a; }; f -> a"""
    for function in (node for node in nodes(tree) if node.kind == kinds.FUNCTION):

        def inlined(node: Node, function: Node = function) -> Node:
            node = node.with_children(child for child in node.children if child != function)
            return function.children[0] if kinds.command_name(node) == function.text else node

        yield transform(tree, inlined)


def close_up_operators(tree: Node) -> Iterator[Node]:
    """$((1 + 2)) -> $((1+2))"""
    yield transform(
        tree, lambda node: node._replace(text=node.text.strip()) if node.kind in kinds.EXPRESSIONS else node
    )


PASSES = (unwrap, inline_calls, inline_values, fold_numbers, close_up_operators)


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    if node.kind == kinds.NAME:
        return node._replace(text=names.get(node.text, node.text))
    if kinds.command_name(node) not in ("read", "unset"):
        return node
    words = {kinds.literal_word(old): kinds.literal_word(new) for old, new in names.items()}
    return node.with_children(words.get(child, child) for child in node.children)
