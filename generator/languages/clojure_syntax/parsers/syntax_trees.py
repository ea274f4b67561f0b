"""Runs a tree-sitter grammar, and gives its tree in neutral terms."""

import threading
from pathlib import Path

import tree_sitter

from generator.languages.clojure import forms
from generator.languages.clojure_syntax.layout import GAPS, WHITE_SPACE
from generator.languages.clojure_syntax.neutral import LEAVES, Form, Rejection, Report
from generator.languages.clojure_syntax.parsers import grammars
from generator.languages.clojure_syntax.parsers.mapping import HERE, Mapping


class TreeSitter:
    def __init__(self, grammar: str = "", mapping: str = "") -> None:
        self._language, self._version = grammars.load(grammar or grammars.WHEEL)
        self._mapping = Mapping.load(Path(mapping) if mapping else HERE / "tree-sitter.toml")
        self._parsers: dict[int, tree_sitter.Parser] = {}
        """One for each thread. A parser that is used again keeps its buffers."""

    def parse(self, text: str, *, tree: bool = True) -> Report:
        parser = self._parsers.get(threading.get_ident())
        if parser is None:
            parser = self._parsers[threading.get_ident()] = tree_sitter.Parser(self._language)
        root = parser.parse(text.encode()).root_node
        if root.has_error:
            return Report(self._version, _first_error(root), offsets="utf-8")
        if not tree:
            return Report()
        mapping = self._mapping
        found = tuple(self._children(root))
        return Report(self._version, tree=found, offsets="utf-8", omits=mapping.omits, merges=mapping.merges)

    def _children(self, node: tree_sitter.Node, skipped: int = 0) -> list[Form]:
        marks = [child for field in self._mapping.marks for child in node.children_by_field_name(field)]
        return [
            form
            for child in node.children[skipped:]
            if child.is_named and child not in marks
            for form in self._forms(child)
        ]

    def _forms(self, node: tree_sitter.Node, skipped: int = 0) -> list[Form]:
        """The node from its child number `skipped` on."""
        kinds, children, stop = self._mapping.kinds, node.children, node.end_byte
        start = _start_after(node, skipped) if skipped else node.start_byte
        if skipped < len(children) and children[skipped].type in self._mapping.metadata:
            inside, skipped = self._children(children[skipped]), skipped + 1
            while skipped < len(children) and kinds.get(children[skipped].type) in GAPS:
                inside += self._forms(children[skipped])
                skipped += 1
            return [Form(forms.META, start, stop, (*inside, *self._forms(node, skipped)))]
        kind = kinds.get(node.type, node.type)
        if kind in LEAVES:
            return [Form(kind, start, stop)]
        inside = self._children(node, skipped)
        return [Form(kind, start, stop, tuple(inside))] if kind else inside


def _start_after(node: tree_sitter.Node, skipped: int) -> int:
    """Where the node's own text starts, after its metadata. A grammar may hide that text from the children."""
    rest = (node.text or b"")[node.children[skipped - 1].end_byte - node.start_byte :]
    return node.end_byte - len(rest.decode(errors="ignore").lstrip(WHITE_SPACE).encode())


def _first_error(node: tree_sitter.Node) -> Rejection:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    # An error may hold the whole file. The tokens that it could make no form of stand in it bare.
    stray = next((child for child in reversed(node.children) if not child.is_named), node)
    return Rejection(f"missing {node.type}" if node.is_missing else "syntax error", stray.start_byte)
