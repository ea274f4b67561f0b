"""The conditions of known divergences whose wrong result follows no rule, where they take more than a line.

The other conditions stand in the model, beside the behaviour that they spoil.
"""

import re
from collections.abc import Iterator, Sequence

from generator.core.tree import Node, nodes
from generator.languages.shell import kinds
from generator.languages.shell.posix.pieces import Origin, Piece, outline
from generator.languages.shell.posix.state import Shell
from generator.languages.shell.printer import render

# While a shell reads a script, before any of it runs


def reading(shell: Shell, script: Node) -> None:
    for node in nodes(script):
        if not node.text.isascii():
            shell.may_derail("non-ascii-source")
        if node.kind in (kinds.DOUBLE, kinds.HEREDOC):
            _quoted(shell, node)
        elif node.kind == kinds.SUBSTITUTION:
            if _holds(node, kinds.HEREDOC):
                shell.may_derail("heredoc-in-substitution")
            if _holds(node, kinds.CASE):
                shell.may_derail("case-in-substitution")
        elif node.kind in (kinds.PARAMETER, kinds.PATTERNS):
            for text in map(_unquoted_text, node.children):
                if text.count("[") > text.count("]"):
                    shell.may_derail("lone-bracket-as-subscript")
                if node.text in kinds.TRIMS and re.search(r"[|()]", text):
                    shell.may_derail("operators-written-in-pattern")
                if "(" in text or ")" in text:
                    shell.may_derail("parenthesis-in-expansion")
            if _holds(node, kinds.ARITHMETIC) and _holds(node, kinds.SUBSTITUTION):
                shell.may_derail("substitution-behind-arithmetic")
        elif node.kind == kinds.CASE and re.search(r"\$\w+\[", render(node.children[0])):
            shell.may_derail("lone-bracket-as-subscript")


def _holds(tree: Node, kind: str) -> bool:
    return any(node.kind == kind for node in nodes(tree))


def _unquoted_text(word: Node) -> str:
    return "".join(part.text for part in word.children if part.kind == kinds.LITERAL)


def _with_words(tree: Node) -> Iterator[Node]:
    return (node for node in nodes(tree) if node.kind == kinds.PARAMETER and len(node.children) > 1)


def substituted_texts(tree: Node) -> Iterator[str]:
    """The plain text in the word of each ${name-word} and its seven siblings."""
    return (_unquoted_text(each.children[1]) for each in _with_words(tree) if each.text not in kinds.TRIMS)


def _quoted(shell: Shell, quoted: Node) -> None:
    for expansion in _with_words(quoted):
        inside = list(nodes(expansion.children[1]))
        if expansion.text in kinds.TRIMS:
            _quoted_pattern(shell, inside, in_heredoc=quoted.kind == kinds.HEREDOC)
        elif _unquoted_text(expansion.children[1]).startswith("~"):
            shell.may_derail("quoted-tilde-expands")
        if quoted.kind == kinds.HEREDOC and Node(kinds.ESCAPE, (), '"') in inside:
            shell.may_derail("escaped-quote-in-heredoc")
        if expansion.text[-1] == "=" and any("\\" in render(inner) for inner in _with_words(expansion.children[1])):
            shell.may_derail("assigned-word-loses-backslash")


def _quoted_pattern(shell: Shell, inside: Sequence[Node], *, in_heredoc: bool) -> None:
    for node in inside:
        if node.kind == kinds.SINGLE and any(special in node.text for special in '}"`$'):
            shell.may_derail("single-quotes-in-quoted-pattern")
        if node.kind == kinds.SINGLE and "$(" in node.text:
            shell.may_derail("substitution-in-single-quoted-pattern")
        if node.kind == kinds.DOUBLE and "{" in _unquoted_text(node):
            shell.may_derail("braces-in-quoted-pattern")
        if in_heredoc and node.kind in (kinds.ARITHMETIC, kinds.SUBSTITUTION):
            shell.may_derail("substitution-in-heredoc-pattern")
        if node.kind == kinds.DOUBLE and in_heredoc and any(part.kind in kinds.EXPANSIONS for part in node.children):
            shell.may_derail("heredoc-pattern-ignores-quotes")


# In field splitting. `outline` says what the shapes mean.


def splitting(shell: Shell, pieces: Sequence[Piece], shape: str) -> None:
    expanded = "".join([piece.text for piece in pieces if piece.origin is Origin.EXPANDED])
    if "f" not in shell.options and "{" in expanded:
        shell.may_derail("braces-in-value-expand")
    if shell.trace.has_read and "\n" in expanded and shell.ifs and "\n" not in shell.ifs:
        shell.may_derail("newline-splits-after-read")
    if re.search(r"a\|+ +:", shape):
        shell.may_derail("delimiter-behind-text")
    if "@" in shape and re.search(r"(^|@)[ |]* [ |]*(@|$)", shape):
        shell.may_derail("blank-argument-stays")
    if re.search(r"@[ |]*:", shape):
        shell.may_derail("argument-starts-with-delimiter")


def _shape(shell: Shell, text: str) -> str:
    return outline([Piece(text, Origin.EXPANDED)], shell.ifs)


def split_arguments(shell: Shell) -> None:
    """An unquoted $@ or $*."""
    if shell.arguments and _shape(shell, shell.arguments[0]).lstrip().startswith(":"):
        shell.may_derail("first-argument-starts-with-delimiter")


def quoted_arguments(shell: Shell, double: Node, result: Sequence[Piece]) -> None:
    """Double quotes in a word that is split into fields."""
    names = [node.text for node in nodes(double) if node.kind == kinds.NAME]
    text = "".join(piece.text for piece in result)
    if "@" in names and len(double.children) > 1 and any(each.isdigit() and each in text for each in shell.ifs):
        shell.may_derail("number-beside-arguments-is-split")
    if "*" in names and not shell.ifs and re.search(r"[][*?\\(|)&]", text):
        shell.may_derail("joined-arguments-gain-backslashes")


def split_expansion(shell: Shell, part: Node, result: Sequence[Piece], before: Sequence[Node]) -> None:
    """An unquoted expansion, with the parts of its word that stand `before` it."""
    shape = outline(result, shell.ifs)
    if part.kind == kinds.ARITHMETIC and shape.strip("a"):
        shell.may_derail("arithmetic-result-not-split")
    if part.kind == kinds.SUBSTITUTION and shape.lstrip().startswith(":"):
        shell.may_derail("substitution-starts-with-delimiter")
    if before and part.kind == kinds.PARAMETER and len(part.children) > 1 and shape[:1] != "a":
        shell.may_derail("text-before-expansion-lost")
    if shape.strip("a|@") and any(node.text == "@" for earlier in before for node in nodes(earlier)):
        shell.may_derail("delimiter-behind-arguments")


def split_word(shell: Shell, word: Node, result: Sequence[Piece]) -> None:
    """The word of an unquoted ${name-word}."""
    for part in word.children:
        if part.kind == kinds.LITERAL and ":" in _shape(shell, part.text):
            shell.may_derail("word-delimiters-merge")
        if part.kind in (kinds.ARITHMETIC, kinds.PARAMETER) and _shape(shell, render(part)).strip("a"):
            shell.may_derail("nested-expansion-is-split")
        if part.kind == kinds.ESCAPE and part.text == "\\" and "f" in shell.options:
            shell.may_derail("backslash-doubles")
    shape = outline(result, shell.ifs).replace("|", "")
    if shape != shape.strip() and any(part.kind in kinds.EXPANSIONS for part in word.children):
        shell.may_derail("word-loses-outer-white-space")
    if Piece("", Origin.QUOTED) in result:
        shell.may_derail("empty-word-makes-no-field")
    if shape.strip("a"):
        shell.may_derail("word-delimiter-makes-field")
