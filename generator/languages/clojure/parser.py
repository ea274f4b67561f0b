"""Reads any Clojure text into the tree, through tree-sitter."""

import re
from functools import cache

import tree_sitter
import tree_sitter_clojure_orchard

from generator.core.errors import Unreadable
from generator.core.program import Span
from generator.core.tree import MAX_DEPTH, Node, Path, at
from generator.languages.clojure import forms

MAX_BYTES = 2**21
"""Its tree takes a few hundred times as much."""

_LEAVES = {
    "sym_lit": forms.SYMBOL,
    "kwd_lit": forms.KEYWORD,
    "num_lit": forms.NUMBER,
    "str_lit": forms.STRING,
    "char_lit": forms.CHARACTER,
    "bool_lit": forms.BOOLEAN,
    "nil_lit": forms.NIL,
    "regex_lit": forms.REGEX,
    "comment": forms.COMMENT,
}
_BRACKETS = {
    "source": forms.FILE,
    "list_lit": forms.LIST,
    "vec_lit": forms.VECTOR,
    "map_lit": forms.MAP,
    "ns_map_lit": forms.MAP,
    "set_lit": forms.SET,
    "anon_fn_lit": forms.LAMBDA,
    "read_cond_lit": forms.CONDITIONAL,
    "splicing_read_cond_lit": forms.SPLICING_CONDITIONAL,
}
_PREFIXES = {
    "quoting_lit": forms.QUOTE,
    "syn_quoting_lit": forms.SYNTAX_QUOTE,
    "unquoting_lit": forms.UNQUOTE,
    "unquote_splicing_lit": forms.UNQUOTE_SPLICING,
    "derefing_lit": forms.DEREF,
    "var_quoting_lit": forms.VAR,
    "evaling_lit": forms.EVAL,
    "dis_expr": forms.DISCARD,
    "tagged_or_ctor_lit": forms.TAGGED,
}
_METADATA = ("meta_lit", "old_meta_lit")
_REMARKS = ("comment", "dis_expr")


def parse(text: str, *, remarks: bool = True) -> Node:
    """Without `remarks`, comments and discarded forms are left out. Raises `Unreadable`, naming the line."""
    return _Reader(text, remarks).tree()


def span_at(text: str, path: Path) -> Span:
    """Where the node at `path` in `parse(text, remarks=False)` stands in `text`."""
    reader = _Reader(text, remarks=False, located=True)
    start, stop = at(reader.tree(), path).type
    return Span(len(reader.data[:start].decode()), len(reader.data[:stop].decode()))


@cache
def _grammar() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_clojure_orchard.language())


class _Reader:
    def __init__(self, text: str, remarks: bool, located: bool = False) -> None:
        """If `located`, each node holds its offsets in `data` in place of a type."""
        self.data, self._remarks, self._located = text.encode(), remarks, located

    def tree(self) -> Node:
        if len(self.data) > MAX_BYTES:
            raise Unreadable(f"A Clojure program can have at most {MAX_BYTES // 2**20} MiB.")
        # For Clojure's reader a lone CR ends a comment too, and for the grammar it does not.
        root = tree_sitter.Parser(_grammar()).parse(re.sub(rb"\r(?!\n)", b"\n", self.data)).root_node
        if root.has_error:
            raise Unreadable(self._fault(root))
        return self._form(root, 0)

    def _form(self, source: tree_sitter.Node, depth: int) -> Node:
        """The grammar puts metadata inside the form that it is on, and the tree around it."""
        parts = source.children
        metadata = [part for part in parts if part.type in _METADATA]
        depth += len(metadata)
        if depth >= MAX_DEPTH:
            raise Unreadable(f"Line {source.start_point.row + 1} is nested more than {MAX_DEPTH:,} deep.")
        start, stop = source.start_byte, source.end_byte
        if metadata:
            parts = parts[parts.index(metadata[-1]) + 1 :]
            while parts[0].type in _REMARKS:
                del parts[0]
            start = parts[0].start_byte
        form = self._bare(source, parts, start, depth + 1)
        if self._located:
            form = form._replace(type=(start, stop))
        for each in reversed(metadata):
            place = (each.start_byte, stop) if self._located else None
            form = Node(forms.META, (self._form(each.named_children[-1], depth), form), "", place)
        return form

    def _bare(self, source: tree_sitter.Node, parts: list[tree_sitter.Node], start: int, depth: int) -> Node:
        kind = source.type
        if kind in _LEAVES:
            text = self.data[start : source.end_byte].decode()
            return Node(_LEAVES[kind], (), text.rstrip("\r\n") if kind == "comment" else text)
        remarks = self._remarks and kind in _BRACKETS
        inner = [part for part in parts if part.is_named and (remarks or part.type not in _REMARKS)]
        if kind == "sym_val_lit":
            return forms.number("##" + self._text(inner[0]))
        prefix = "#" + self._text(inner.pop(0)) if kind == "ns_map_lit" else ""
        children = tuple([self._form(part, depth) for part in inner])
        return Node(_BRACKETS.get(kind) or _PREFIXES[kind], children, prefix)

    def _text(self, source: tree_sitter.Node) -> str:
        return self.data[source.start_byte : source.end_byte].decode(errors="replace")

    def _fault(self, source: tree_sitter.Node) -> str:
        parent = source
        while not source.is_error and (faulty := [part for part in source.children if part.has_error]):
            parent, source = source, faulty[0]
        if source.is_missing:
            return f"This is not Clojure: the form that starts on line {parent.start_point.row + 1} is never closed."
        found = self._text(source).partition("\n")[0][:40]
        return f"This is not Clojure: line {source.start_point.row + 1} cannot be read from {found!r} on."
