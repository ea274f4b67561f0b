"""Word expansion: parameters, command substitution, arithmetic, field splitting and quote removal."""

import re
from collections.abc import Iterable, Sequence

from generator.core.errors import Unreadable
from generator.core.tree import Node
from generator.languages.shell import kinds
from generator.languages.shell.parser import parse_expression
from generator.languages.shell.posix import conditions
from generator.languages.shell.posix.arithmetic import calculate
from generator.languages.shell.posix.patterns import Pattern, compile_pattern
from generator.languages.shell.posix.pieces import BOUNDARY, Origin, Piece, joined, outline, split
from generator.languages.shell.posix.state import DEFAULT_IFS, MAX_VALUE, SOME_FAILURE, Exit, Shell, Unspecified, raw
from generator.languages.shell.printer import render

_ALL_ARGUMENTS = Node(kinds.NAME, (), "@")


def fields(shell: Shell, words: Iterable[Node]) -> list[str]:
    found = [field for word in words for field in _word_fields(shell, word)]
    if len(found) + sum(map(len, found)) > MAX_VALUE:
        raise Unspecified("a command that is too long")
    return found


def string(shell: Shell, parts: Sequence[Node], *, quoted: bool = False) -> str:
    """For where there is no field splitting: an assignment, a here-document, the subject of a case."""
    return joined(_Expander(shell, splitting=False).parts(parts, quoted))


def pattern(shell: Shell, word: Node) -> Pattern:
    return compile_pattern(shell, _Expander(shell, splitting=False).parts(word.children, quoted=False))


def _word_fields(shell: Shell, word: Node) -> list[str]:
    ifs = shell.ifs
    with shell.watching(word):
        pieces = _Expander(shell, splitting=True).parts(word.children, quoted=False)
    if shell.ifs != ifs:
        raise Unspecified("a word that changes IFS")
    found = _split(shell, pieces, ifs)
    if "f" not in shell.options and any(map(_names_files, found)):
        raise Unspecified("pathname expansion, which depends on the working folder")
    return [joined(field) for field in found]


def _split(shell: Shell, pieces: list[Piece], ifs: str) -> list[list[Piece]]:
    if len(pieces) == 1 and pieces[0].origin in (Origin.QUOTED, Origin.SOURCE):
        return [pieces]
    shape = outline(pieces, ifs)
    if re.search(r" \|[ |]*:", shape):
        raise Unspecified("a delimiter that is made of two expansions, on which the editions of POSIX differ")
    conditions.splitting(shell, pieces, shape)
    escaping = [piece for piece in pieces if piece.origin is Origin.EXPANDED and "\\" in piece.text]
    if escaping and "f" in shell.options and shell.errs("backslash-doubles-after-read"):
        if shell.trace.has_substituted:  # That ends the doubling, even in the middle of a word.
            shell.may_derail("backslash-doubles-after-read")
        pieces = [Piece(each.text.replace("\\", "\\\\"), each.origin) if each in escaping else each for each in pieces]
    found = [field.pieces for field in split(pieces, ifs)]
    return [*found, []] if shape.rstrip(" |").endswith(":") and shell.errs("trailing-delimiter") else found


def _names_files(field: list[Piece]) -> bool:
    unquoted = "".join([piece.text for piece in field if piece.origin is not Origin.QUOTED])
    return "*" in unquoted or "?" in unquoted or "]" in unquoted.partition("[")[2]


class _Expander:
    def __init__(self, shell: Shell, *, splitting: bool) -> None:
        self.shell, self.splitting = shell, splitting

    def parts(self, parts: Sequence[Node], quoted: bool) -> list[Piece]:
        pieces: list[Piece] = []
        for index, part in enumerate(parts):
            more = self._part(part, quoted)
            if self.splitting and not quoted and part.kind in kinds.EXPANSIONS:
                conditions.split_expansion(self.shell, part, more, parts[:index])
            elif self.splitting and not more and part.kind == kinds.DOUBLE:
                delimited = outline(pieces, self.shell.ifs).rstrip("|").endswith((" ", ":"))
                more = [Piece("", Origin.QUOTED)] if delimited and self.shell.errs("no-arguments-make-field") else []
            pieces += more
        return pieces

    def _part(self, part: Node, quoted: bool) -> list[Piece]:
        match part.kind:
            case kinds.LITERAL:
                return [Piece(raw(part.text), Origin.QUOTED if quoted else Origin.SOURCE)]
            case kinds.SINGLE:
                return [Piece(raw(part.text), Origin.QUOTED)]
            case kinds.ESCAPE:
                return [] if part.text == "\n" else [Piece(raw(part.text), Origin.QUOTED)]
            case kinds.DOUBLE:
                return self._double(part)
        with self.shell.watching(part):
            return self._expansion(part, quoted)

    def _double(self, double: Node) -> list[Piece]:
        pieces = self.parts(double.children, quoted=True)
        if self.splitting and self.shell.ifs != DEFAULT_IFS:
            conditions.quoted_arguments(self.shell, double, pieces)
        if not self.splitting and not joined(pieces) and any(part.text in kinds.TRIMS for part in double.children):
            self.shell.may_derail("empty-trim-in-case")
        if self.shell.arguments or not any(_ALL_ARGUMENTS in part.children for part in double.children):
            return pieces or [Piece("", Origin.QUOTED)]
        if len(double.children) > 1 and not joined(pieces):
            raise Unspecified("an empty $@ beside other empty text in the same quotes")
        return pieces

    def _expansion(self, part: Node, quoted: bool) -> list[Piece]:
        origin = Origin.QUOTED if quoted else Origin.EXPANDED
        if part.kind == kinds.SUBSTITUTION:
            return [Piece(self.shell.substitute(part), origin)]
        if part.kind == kinds.ARITHMETIC:
            return [Piece(self._arithmetic(part.children[0]), origin)]
        name, operator = part.children[0].text, part.text
        if name in ("@", "*"):
            return self._arguments(name, origin)
        value = self._parameter(name)
        if operator[-1:] in ("-", "+", "=", "?"):
            return self._conditional(part, value, origin)
        if value is None and "u" in self.shell.options:
            raise Exit(SOME_FAILURE)
        if operator in kinds.TRIMS:
            return [Piece(self._trimmed(part, value), origin)]
        return [Piece(str(len(value or "")) if operator == kinds.LENGTH else value or "", origin)]

    def _parameter(self, name: str) -> str | None:
        shell = self.shell
        if name == "#":
            return str(len(shell.arguments))
        if name == "?":
            if shell.status == SOME_FAILURE:
                raise Unspecified("the exact status of a failure")
            return str(shell.status)
        if name.isdigit():
            return shell.arguments[int(name) - 1] if int(name) <= len(shell.arguments) else None
        return shell.variable(name)

    def _arguments(self, name: str, origin: Origin) -> list[Piece]:
        arguments = self.shell.arguments
        if name == "*" and (origin is Origin.QUOTED or not self.splitting):
            return [Piece(self.shell.ifs[:1].join(arguments), origin)]
        if not self.splitting:
            raise Unspecified("$@ where fields are not split")
        if origin is Origin.EXPANDED and "" in arguments:
            raise Unspecified("an unquoted $@ or $* with an empty parameter")
        ifs = self.shell.ifs
        if origin is Origin.EXPANDED:
            conditions.split_arguments(self.shell)
        if origin is Origin.EXPANDED and ifs and len(arguments) > 1 and self.shell.errs("arguments-joined-then-split"):
            together = [Piece(ifs[0].join(arguments), origin)]
            if re.match(" +:", outline(together, ifs)):  # Some of these shells then lose the first field.
                self.shell.may_derail("arguments-joined-then-split")
            return together
        return [piece for argument in arguments for piece in (BOUNDARY, Piece(argument, origin))][1:]

    def _conditional(self, part: Node, value: str | None, origin: Origin) -> list[Piece]:
        """${name-word} and its seven siblings."""
        (name, word), sign, quoted = part.children, part.text[-1], origin is Origin.QUOTED
        missing = not value if part.text[0] == ":" else value is None
        if part.text == "=" and value == "" and name.text.isdigit():
            self.shell.may_derail("empty-positional-counts-as-unset")
        if missing == (sign == "+"):
            return [Piece(value or "", origin)]
        if sign == "?":
            string(self.shell, word.children, quoted=quoted)
            raise Exit(SOME_FAILURE)
        if sign == "=":
            if name.text.isdigit():
                raise Unspecified("an assignment to a positional parameter")
            value = string(self.shell, word.children, quoted=quoted)
            self.shell.assign(name.text, value)
            return [Piece(value, origin)]
        pieces = self.parts(word.children, quoted)
        if quoted and word.children and not pieces:
            raise Unspecified("an empty $@ as the word of a quoted expansion")
        pieces = [Piece(piece.text, origin) if piece.origin is Origin.SOURCE else piece for piece in pieces]
        if not quoted and self.splitting:
            conditions.split_word(self.shell, word, pieces)
        return pieces

    def _trimmed(self, part: Node, value: str | None) -> str:
        shell = self.shell
        before = dict(shell.variables)
        compiled = pattern(shell, part.children[1])
        if before != shell.variables:
            raise Unspecified("a side effect in a pattern that need not be expanded")
        return compiled.trim(part.text, value or "")

    def _arithmetic(self, expression: Node) -> str:
        expanded = self._substituted(expression)
        try:
            return calculate(self.shell, expression if expanded == expression else parse_expression(render(expanded)))
        except Unreadable:
            raise Unspecified("an expansion that makes no arithmetic expression") from None

    def _substituted(self, node: Node) -> Node:
        """The expression with each expansion replaced by its text, which is yet to be parsed."""
        if node.kind not in kinds.EXPANSIONS:
            return node.with_children(map(self._substituted, node.children)) if node.children else node
        text = string(self.shell, (node,), quoted=True)
        if "$" in text or "`" in text or "\0" in text:
            raise Unspecified("an expansion that makes no arithmetic expression")
        return Node(kinds.LITERAL, (), text)
