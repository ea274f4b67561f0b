"""The rules of Clojure's reader that depend on what a form means: equal keys, and what metadata can be."""

import re
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from generator.core.tree import Node
from generator.languages.clojure import forms
from generator.languages.clojure_syntax.layout import WHITE_SPACE, operands
from generator.languages.clojure_syntax.neutral import NAMESPACED_MAP

NAMED_CHARACTERS = {"newline": "\n", "space": " ", "tab": "\t", "backspace": "\b", "formfeed": "\f", "return": "\r"}
CONDITIONALS = (forms.CONDITIONAL, forms.SPLICING_CONDITIONAL)

_ESCAPE = re.compile(r"\\(?:u(.{4})|([0-7]{1,3})|(.))")
_ESCAPED = {"t": "\t", "r": "\r", "n": "\n", "b": "\b", "f": "\f"}
_OPAQUE = "opaque"
_AS_CALL = {
    forms.QUOTE: "quote",
    forms.VAR: "var",
    forms.DEREF: "clojure.core/deref",
    forms.UNQUOTE: "clojure.core/unquote",
    forms.UNQUOTE_SPLICING: "clojure.core/unquote-splicing",
}
_SELF_QUOTING = (forms.KEYWORD, forms.NUMBER, forms.CHARACTER, forms.STRING)
_CARRY_METADATA = (forms.SYMBOL, forms.LIST, forms.VECTOR, forms.MAP, forms.SET, _OPAQUE)
_SERVE_AS_METADATA = (forms.SYMBOL, forms.KEYWORD, forms.STRING, forms.VECTOR, forms.MAP, _OPAQUE)


class Value(NamedTuple):
    kind: str
    identity: Hashable
    """Equal for the forms that the reader holds equal."""


def objection(node: Node) -> str:
    """Why the reader would refuse this node, whose children it accepts. Empty if it would not."""
    kind = node.kind
    if kind in (forms.MAP, NAMESPACED_MAP, forms.SET):
        return _objection_to_keys(node)
    if kind in CONDITIONALS:
        return _objection_to_branches(node)
    if kind not in forms.PREFIXES:
        return ""
    parts = operands(node)
    if any(part.kind == forms.SPLICING_CONDITIONAL for part in parts):
        return "#?@ stands outside a collection"
    if any(part.kind == forms.CONDITIONAL and not operands(part) for part in parts):
        return "an empty #? stands where a form is needed"
    if kind == forms.META and value(parts[0]).kind not in _SERVE_AS_METADATA:
        return f"a {parts[0].kind} cannot be metadata"
    if kind == forms.META and value(parts[1]).kind not in _CARRY_METADATA:
        return f"a {parts[1].kind} cannot have metadata"
    if kind == forms.TAGGED and value(parts[0]).kind != forms.SYMBOL:
        return "a tag must be a symbol"
    if kind == forms.EVAL and value(parts[0]).kind not in (forms.SYMBOL, forms.LIST, _OPAQUE):
        return "#= takes a list or a symbol"
    if kind == forms.SYNTAX_QUOTE and _argument(value(parts[0]), forms.UNQUOTE_SPLICING):
        return "~@ stands outside a collection"
    return ""


def _objection_to_keys(node: Node) -> str:
    keys = operands(node)
    if any(key.kind in CONDITIONALS for key in keys):
        # Which forms are keys depends on the platform, so one platform is enough.
        readings = ([form for key in keys for form in _selected(key, platform)] for platform in (":clj", ":cljs"))
        return min(_objection_to_keys(node.with_children(reading)) for reading in readings)
    if node.kind != forms.SET:
        if len(keys) % 2:
            return "a map has a key with no value"
        keys = keys[::2]
    identities = {_key(node, key) for key in keys}
    return "" if len(identities) == len(keys) else f"a {node.kind} has the same key twice"


def _key(collection: Node, key: Node) -> Hashable:
    """The key's identity, once a namespaced map has given it its namespace."""
    identity = value(key).identity
    match identity:
        case (forms.SYMBOL | forms.KEYWORD as kind, str(text)) if collection.kind == NAMESPACED_MAP:
            namespace = collection.text.removeprefix("#:").rstrip(WHITE_SPACE + "{")
            colon, name = (":", text[1:]) if kind == forms.KEYWORD else ("", text)
            if name.startswith("_/"):
                return kind, colon + name[2:]
            if not name.startswith(":") and (name == "/" or "/" not in name):
                return kind, f"{colon}{namespace}{'' if namespace == ':' else '/'}{name}"
    return identity


def _objection_to_branches(node: Node) -> str:
    parts = operands(node)
    if len(parts) % 2 or any(feature.kind != forms.KEYWORD for feature in parts[::2]):
        return "a reader conditional takes pairs of a keyword and a form"
    if node.kind == forms.SPLICING_CONDITIONAL and any(
        value(branch).kind not in (forms.LIST, forms.VECTOR, _OPAQUE) for branch in parts[1::2]
    ):
        return "#?@ splices a list or a vector"
    return ""


def _selected(node: Node, platform: str) -> list[Node]:
    """The forms that stand in the node's place on a platform."""
    if node.kind not in CONDITIONALS:
        return [node]
    parts = operands(node)
    for feature, branch in zip(parts[::2], parts[1::2], strict=True):
        if feature.text in (platform, ":default"):
            chosen = [branch] if node.kind == forms.CONDITIONAL else operands(forms.bare(branch))
            return [form for each in chosen for form in _selected(each, platform)]
    return []


def value(node: Node) -> Value:
    kind = node.kind
    if kind in forms.LEAVES:
        return Value(kind, (kind, _atom(node)))
    parts = operands(node)
    if kind == forms.META:
        return value(parts[-1])
    if kind == forms.CONDITIONAL and (chosen := _selected(node, ":clj")):
        return value(chosen[0])
    if kind in forms.BRACKETS and kind not in CONDITIONALS:
        parts = [form for part in parts for form in _selected(part, ":clj")]
    values = tuple(map(value, parts))
    if kind in _AS_CALL:
        return Value(forms.LIST, _Items((value(forms.symbol(_AS_CALL[kind])), *values)))
    if kind in (forms.LIST, forms.VECTOR):
        return Value(kind, _Items(values))
    if kind == forms.SYNTAX_QUOTE:
        inner = values[0]
        if inner.kind in _SELF_QUOTING:
            return inner
        if inner.kind in forms.LEAVES:  # Whether a symbol gains a namespace depends on where it is read.
            return value(node._replace(kind=forms.QUOTE))
        return _argument(inner, forms.UNQUOTE) or Value(forms.LIST, (kind, inner.identity))
    identities = tuple(each.identity for each in values)
    if kind == forms.SET:
        return Value(kind, (kind, frozenset(identities)))
    if kind in (forms.MAP, NAMESPACED_MAP):
        keys = (_key(node, key) for key in parts[::2])
        return Value(forms.MAP, (forms.MAP, frozenset(zip(keys, identities[1::2], strict=False))))
    return Value(forms.LIST if kind == forms.LAMBDA else _OPAQUE, (kind, identities))


class _Items(tuple[Value, ...]):
    """The items of a list or a vector, which are equal when their items are."""

    def __hash__(self) -> int:
        return hash(tuple(item.identity for item in self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Items) and [item.identity for item in self] == [item.identity for item in other]


def _argument(call: Value, kind: str) -> Value | None:
    """The `x` of `~x`, for the kind UNQUOTE."""
    items = call.identity
    if isinstance(items, _Items) and len(items) == 2 and items[0].identity == (forms.SYMBOL, _AS_CALL[kind]):
        return items[1]
    return None


def _atom(node: Node) -> Hashable:
    text = node.text
    if node.kind == forms.NUMBER:
        return _number(text.lower())
    if node.kind == forms.STRING:
        return _ESCAPE.sub(_unescape, text)
    if node.kind == forms.CHARACTER and len(text) > 2:
        return NAMED_CHARACTERS.get(text[1:]) or chr(int(text[2:], 16 if text[1] == "u" else 8))
    if node.kind == forms.CHARACTER:
        return text[1]
    return "%1" if text == "%" else text


def _unescape(escape: re.Match[str]) -> str:
    if escape[3]:
        return _ESCAPED.get(escape[3], escape[3])
    return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


def _number(text: str) -> Hashable:
    """Integers and ratios, decimals and doubles are each equal only among themselves."""
    if text.startswith("##"):
        return "nan" if text.endswith("nan") else ("double", float(re.sub("[^-a-z]", "", text)))
    sign, digits = -1 if text[0] == "-" else 1, text.lstrip("+-")
    radix, r, rest = digits.partition("r")
    if r:
        return sign * int(rest, int(radix))
    if digits.startswith("0x"):
        return sign * int(digits.removesuffix("n"), 16)
    if digits.endswith("m"):
        return "decimal", Decimal(text[:-1])
    if "." in digits or "e" in digits:
        return "double", float(text)
    if "/" in digits:
        return Fraction(text)
    return sign * int(digits.removesuffix("n"), 8 if digits[0] == "0" else 10)
