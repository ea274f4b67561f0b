"""Turns the data that probe.clj reports into source, and tells whether two runners gave the same value."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from generator.core.errors import Unreadable
from generator.core.outcome import Outcome
from generator.core.tree import Node, nodes, transform
from generator.languages.clojure import forms
from generator.languages.clojure.forms import call
from generator.languages.clojure.parser import parse
from generator.languages.clojure.printer import flat

THROWS = "[:throws]"
HANGS = "[:hangs]"
OPAQUE = "[:opaque]"
"""A function, or anything else that no source gives again."""
NIL = Node(forms.NIL, (), "nil")

_CASTS = {"Integer": "int", "Short": "short", "Byte": "byte", "Float": "float", "BigInteger": "biginteger"}
_SORTED = {"PersistentTreeMap": "sorted-map", "PersistentTreeSet": "sorted-set", "PersistentHashMap": "hash-map"}
_ARRAYS = {"[J": "long", "[D": "double", "[I": "int", "[Ljava.lang.Object;": "object"} | {
    "long/1": "long",
    "double/1": "double",
    "int/1": "int",
    "java.lang.Object/1": "object",
}
_HAS_KIND = (":number", ":vector", ":record", ":map", ":set", ":seq", ":array")
_PLAIN_NAME = re.compile(r"(?!nil$|true$|false$|[-+]?\d)(?:[\w*+!?<>=.-]+/)?[\w*+!?<>=.-]+")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "b": "\b", "a": "\a", "v": "\v"}
_NAMED_CHARACTERS = {"\n": "newline", " ": "space", "\t": "tab", "\r": "return", "\f": "formfeed", "\b": "backspace"}


class _Opaque(Exception):
    pass


def mixes_dialects(outcomes: Sequence[Outcome]) -> bool:
    return len({outcome.version.partition(" ")[0] for outcome in outcomes}) > 1


def failed(data: str) -> bool:
    return data.startswith(("[:throws", HANGS))


def is_mutable(data: str) -> bool:
    return any(tag in data for tag in ("[:atom ", "[:volatile ", "[:array "))


def is_unordered(data: str) -> bool:
    """Whether it holds a map or set that dialects may walk in different orders."""
    tagged = (node.children for node in nodes(_read(data)) if node.children)
    return any(parts[0].text in (":map", ":set", ":record") and len(parts) > 3 for parts in tagged)


def prints_plainly(data: str) -> bool:
    """Whether `prn` shows it without an address."""
    return not is_mutable(data) and OPAQUE not in data and "[:reduced " not in data


def unquoted(literal: str) -> str:
    """The characters of a string literal, as any dialect prints one."""

    def unescaped(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPED.get(match[1], match[1])

    return _ESCAPE.sub(unescaped, literal[1:-1])


def length(text: str) -> int:
    """As the JVM counts it."""
    return len(text.encode("utf-16-be", "surrogatepass")) // 2


def quoted(text: str) -> Node:
    """A string literal in which nothing is invisible."""
    units = re.findall("....", text.encode("utf-16-be", "surrogatepass").hex())
    if text.isprintable():
        return forms.string(text)
    pieces = (chr(int(unit, 16)) for unit in units)
    escaped = (forms.string(c).text[1:-1] if c.isprintable() or c in "\n\t\r" else f"\\u{ord(c):04x}" for c in pieces)
    return Node(forms.STRING, (), f'"{"".join(escaped)}"')


@lru_cache(maxsize=4096)
def _read(data: str) -> Node:
    try:
        return transform(parse(data.replace("\0", "\\u0000")).children[0], _in_order)  # A NUL would end the parse.
    except (Unreadable, IndexError):
        return forms.vector(forms.keyword("opaque"))


def _in_order(data: Node) -> Node:
    """[:vector "" (2 1)] -> [:vector "" 1 2], and a faulty number such as 1/-2, which is read in pieces, as one."""
    if data.kind == forms.VECTOR and data.children[3:] and data.children[0].text == ":number":
        return data.with_children((*data.children[:2], forms.number("".join(map(flat, data.children[2:])))))
    if data.kind == forms.VECTOR and data.children and data.children[-1].kind == forms.LIST:
        return data.with_children((*data.children[:-1], *reversed(data.children[-1].children)))
    return data


@lru_cache(maxsize=4096)
def source(data: str) -> Node | None:
    """An expression that gives the value again, if there is one."""
    try:
        return _source(_read(data))
    except _Opaque:
        return None


def items(data: str) -> list[str]:
    """The data of each item of a sequence."""
    return [flat(item) for item in _read(data).children[2:]]


def shown(data: str) -> str:
    """For people."""
    if failed(data):
        return "hangs" if data == HANGS else "throws"
    try:
        return flat(_source(_read(data), plain=True))
    except _Opaque:
        return "#object"


def _source(data: Node, plain: bool = False) -> Node:
    """If `plain`, as the value would be printed."""
    if data.kind == forms.STRING:
        return quoted(unquoted(data.text))
    if not data.children:
        return data
    tag, *parts = data.children
    if tag.text in (":keyword", ":symbol"):
        return _named(tag.text[1:], [part for part in parts if part != NIL])
    if tag.text == ":char":
        return _character(chr(int(parts[0].text)))
    kind = unquoted(parts.pop(0).text) if parts and tag.text in _HAS_KIND else ""
    short = re.findall(r"\w+", kind)[-1] if kind else ""
    if tag.text in (":map", ":record"):
        parts = [each for entry in parts for each in entry.children[2:]]
    inner = tuple(_source(part, plain) for part in parts)
    match tag.text:
        case ":vector":
            return forms.vector(*inner)
        case ":number" if plain or "/-" not in inner[0].text:
            return call(_CASTS[short], *inner) if short in _CASTS and not plain else inner[0]
        case ":map" | ":set" if short in _SORTED and not plain and (len(inner) <= 16 or "Tree" in short):
            return call(_SORTED[short], *inner)
        case ":map" | ":set":
            return Node(forms.MAP if tag.text == ":map" else forms.SET, inner)
        case ":record":
            return call(f"map->{short}", Node(forms.MAP, inner))
        case ":seq":
            return forms.form(*inner) if plain else _sequence(short, inner)
        case ":meta":
            return (
                inner[0]
                if plain or ":line" in flat(inner[1]) or "/line" in flat(inner[1])
                else call("with-meta", *inner)
            )
        case ":atom" | ":volatile" | ":reduced":
            return call(tag.text[1:].replace("volatile", "volatile!"), *inner)
        case ":array" if kind in _ARRAYS:
            return call(f"{_ARRAYS[kind]}-array", forms.vector(*inner))
    raise _Opaque


def _character(char: str) -> Node:
    name = _NAMED_CHARACTERS.get(char) or (char if char.isprintable() else f"u{ord(char):04x}")
    return Node(forms.CHARACTER, (), f"\\{name}")


def _named(kind: str, parts: list[Node]) -> Node:
    name = "/".join(unquoted(part.text) for part in parts)
    if not _PLAIN_NAME.fullmatch(name):
        return call(kind, *map(_source, parts))
    return forms.keyword(name) if kind == "keyword" else Node(forms.QUOTE, (forms.symbol(name),))


def _sequence(kind: str, inner: tuple[Node, ...]) -> Node:
    if kind == "PersistentQueue":
        return call("conj", forms.symbol("clojure.lang.PersistentQueue/EMPTY"), *inner)
    if not inner and kind != "LazySeq":
        return forms.form()
    if kind == "PersistentList":
        return call("list", *inner)
    return call("lazy-seq" if kind == "LazySeq" else "seq", forms.vector(*inner))


def same(one: str, other: str, mixed: bool) -> bool:
    return one == other or meaning(one, mixed) == meaning(other, mixed)


def metadata(data: str, mixed: bool) -> list[Hashable]:
    """The meaning of each piece of metadata in a value. Printing shows none, so `same` passes over it."""
    tagged = (node.children for node in nodes(_read(data)) if node.children) if "[:meta " in data else ()
    return [_meaning(parts[2], mixed) for parts in tagged if parts[0].text == ":meta"]


@lru_cache(maxsize=4096)
def meaning(data: str, mixed: bool) -> Hashable:
    """Equal for values that print alike. With `mixed`, also for those that differ only as dialects do by design."""
    return _meaning(_read(data), mixed)


def _meaning(data: Node, mixed: bool) -> Hashable:
    if data.kind == forms.NUMBER:
        return _number(data.text, mixed)
    if data.kind == forms.STRING:
        return ("text", unquoted(data.text))
    if not data.children:
        return data.text
    tag, *parts = data.children
    if tag.text == ":char" and mixed:
        return ("text", chr(int(parts[0].text)))
    if tag.text in (":number", ":meta"):
        return _meaning(parts[tag.text == ":number"], mixed)
    if mixed and tag.text in (":throws", ":array"):
        return (":opaque",) if tag.text == ":array" else (tag.text,)
    inner = [_meaning(part, mixed) for part in parts[tag.text in _HAS_KIND :]]
    return (tag.text, *(sorted(inner, key=repr) if mixed and tag.text in (":map", ":set", ":record") else inner))


def _number(text: str, mixed: bool) -> Hashable:
    """JVMs print some doubles with other digits, and JavaScript prints whole ones as integers."""
    try:
        if mixed:
            return ("number", float(text.rstrip("N")) + 0.0)
        return ("double", repr(float(text))) if re.search("[.eE]", text) else text
    except ValueError:
        return text
