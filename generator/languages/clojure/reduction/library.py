"""Copies a library's function into a program, so that blame can follow a fault into it."""

from generator.core.errors import Unreadable
from generator.core.evidence import Run
from generator.core.program import Program
from generator.core.tree import Node
from generator.languages.clojure import forms
from generator.languages.clojure.forms import call, head
from generator.languages.clojure.parser import parse
from generator.languages.clojure.printer import flat
from generator.languages.clojure.reduction import macros
from generator.languages.clojure.reduction.definitions import file_of
from generator.languages.clojure.reduction.outline import outline
from generator.languages.clojure.reduction.passes import substituted
from generator.languages.clojure.reduction.probes import shipped
from generator.languages.clojure.reduction.screen import preamble, subject

_COPY = "smith-copy"


def unfolded(tree: Node, run: Run, runner: str) -> Node | None:
    """(prn (into v xs)) -> (defn smith-copy [to from] ...) (prn (smith-copy v xs))"""
    expression = subject(tree)
    name = head(expression)
    if name in macros.ALL or name not in outline(tree).free():
        return None
    asking = [shipped("library.clj"), *map(flat, preamble(tree)), f"(smith-source '{name})\n"]
    (answer,) = run(Program("\n".join(asking)), only=[runner])
    definition = _copy(answer.last.stdout.text) if answer.last.succeeded else None
    return definition and file_of(*tree.children[:-1], definition, call("prn", call(_COPY, *expression.children[1:])))


def _copy(printed: str) -> Node | None:
    names, _, source = printed.partition("\n")
    try:
        original = next(iter(parse(source, remarks=False).children), forms.NOTHING)
    except Unreadable:
        return None
    if head(original) != "defn":
        return None
    arities = (part for part in original.children[2:] if part.kind not in (forms.STRING, forms.MAP))
    copy = call("defn", forms.symbol(_COPY), *arities)
    namespace, *hidden = names.split()
    used = outline(file_of(copy)).free().intersection(hidden)
    return substituted(copy, {forms.symbol(each): call("var", forms.symbol(f"{namespace}/{each}")) for each in used})
