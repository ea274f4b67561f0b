"""What the reducer needs to know of Clojure."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from generator.core.evidence import Blame, Run
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.syntax import Guide, Pass, Syntax
from generator.core.tree import Node, nodes
from generator.languages.clojure import forms, parser, printer
from generator.languages.clojure.reduction import literals, macros, passes
from generator.languages.clojure.reduction.blame import blames_twins
from generator.languages.clojure.reduction.definitions import file_of, symbols, without_remarks
from generator.languages.clojure.reduction.ending import hazards
from generator.languages.clojure.reduction.guide import BlameGuide
from generator.languages.clojure.reduction.outline import outline
from generator.languages.clojure.reduction.probes import names_a_function
from generator.languages.clojure.reduction.twin_guide import TwinGuide
from generator.languages.clojure.reduction.value_guide import ValueGuide

_TOKEN = re.compile(
    r"""\#?"(?:[^"\\]|\\.)*+"|;.*?$|\\.[^\s,()\[\]{}";]*|\#\?@?\(|\#[({_'=]|~@|[()\[\]{}'`~@^]|[^\s,()\[\]{}";@^`~\\]+""",
    re.DOTALL | re.MULTILINE,
)
_METADATA = (forms.SYMBOL, forms.KEYWORD, forms.STRING, forms.MAP, forms.VECTOR, forms.CONDITIONAL, forms.UNQUOTE)
_ALWAYS_LOADED = {"clojure.core", "clojure.string"}
_FRESH_NAME = re.compile(r"(?:->|map->)?(?:[a-z]\d*|%.*)")


@dataclass(frozen=True)
class _Defects:
    """A file that someone brings may have defects of its own, or ones that we only imagine. It gets no more."""

    malformed: int
    hazards: frozenset[str]
    free: frozenset[str]
    bound: frozenset[str]
    unloaded: frozenset[str]
    """Libraries and aliases that it uses and does not load."""


def _defects(tree: Node) -> _Defects:
    found = outline(tree)
    bound = frozenset(binder.name for binder in found.binders)
    free, loading = frozenset(found.free()), (form for form in tree.children if forms.head(form) in macros.LOADING)
    libraries = {name.partition("/")[0] for name in free if "/" in name[1:] and names_a_function(name)}
    return _Defects(
        found.malformed + sum(map(_is_unreadable, nodes(tree))),
        frozenset(hazards(tree)),
        free,
        bound,
        frozenset(libraries - _ALWAYS_LOADED - symbols(file_of(*loading))),
    )


def _is_unreadable(node: Node) -> bool:
    if node.kind not in (forms.META, forms.TAGGED):
        return False
    prefix, target = node.children
    if node.kind == forms.TAGGED:
        return prefix.kind != forms.SYMBOL
    return target.kind in forms.LITERALS or prefix.kind not in _METADATA


@lru_cache(maxsize=8)
def _defects_of(text: str) -> _Defects:
    return _defects(parser.parse(text, remarks=False))


def _on_code(propose: Pass, tree: Node) -> Iterator[Node]:
    return propose(without_remarks(tree))


class ClojureSyntax(Syntax):
    typed = False  # Values say more than types, and a file that someone wrote has them too.

    def parse(self, text: str) -> Node:
        return parser.parse(text)

    def render(self, tree: Node) -> str:
        return printer.render(tree)

    def tokens(self, text: str) -> list[str]:
        return _TOKEN.findall(text)

    def admit(self, tree: Node, origin: Program) -> Program | None:
        own, allowed = _defects(without_remarks(tree)), _defects_of(origin.text)
        unbound = any(name in allowed.bound or _FRESH_NAME.fullmatch(name) for name in own.free - allowed.free)
        if (
            unbound
            or own.malformed > allowed.malformed
            or own.hazards - allowed.hazards
            or own.unloaded - allowed.unloaded
        ):
            return None
        return replace(origin, text=self.render(tree), tree=tree, features=(), operations=())

    def removable(self, node: Node) -> range:
        return range(bool(forms.head(node)), len(node.children) if node.kind in forms.BRACKETS else 0)

    def fits(self, old: Node, new: Node) -> bool:
        is_function = forms.head(old) == "fn" or old.kind == forms.LAMBDA
        is_operator = new.kind == forms.SYMBOL and not is_function and new.text in map(forms.head, nodes(old))
        return not is_operator and new.kind not in (forms.COMMENT, forms.DISCARD)

    def simpler(self, node: Node) -> Iterator[Node]:
        if node.kind != forms.COMMENT:
            yield from literals.constants(node) if node.kind not in (forms.NUMBER, forms.STRING) else ()
            yield from literals.simpler(node)

    def names(self, tree: Node) -> Sequence[str]:
        found = outline(without_remarks(tree))
        return [each.name for each in found.binders if not each.name.startswith(("->", "map->"))]

    def renamed(self, tree: Node, names: Mapping[str, str]) -> Node:
        return passes.renamed(tree, names)

    def early_passes(self) -> Sequence[Pass]:
        return [partial(_on_code, each) for each in (passes.tidy, passes.narrow, passes.print_value)]

    def passes(self) -> Sequence[Pass]:
        own = (passes.unwrap, passes.inline_function, passes.inline_binding, passes.drop_parameter, passes.unroll)
        return [partial(_on_code, each) for each in (*own, passes.unthread, passes.force, passes.flatten)]

    def guide(self, origin: Program, outcomes: Sequence[Outcome], blame: Blame | None, run: Run) -> Guide:
        if blame and blames_twins(blame, origin):
            return TwinGuide(self, origin, outcomes, blame, run)
        return BlameGuide(self, origin, outcomes, blame, run) if outcomes else ValueGuide(self, origin, run)
