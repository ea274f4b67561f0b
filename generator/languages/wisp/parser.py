"""Reads the part of wisp that the generator writes. Only declared names get a type here."""

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from generator.core.errors import Unreadable
from generator.core.tree import Node
from generator.languages.common.types import Type
from generator.languages.wisp import kinds
from generator.languages.wisp.catalogue import NAMES
from generator.languages.wisp.types import ERROR, JSON, SCALARS, VOID, Array, Dict, Fn, Optional, Result, Tuple

Item = TypeVar("Item")

MAX_CHARACTERS = 2**20
MAX_NESTING = 100
_GAP = re.compile(r"(?:\s|//[^\n]*)*")
_TOKEN = re.compile(
    r"(?:array|dict|string|math|regex|json|fs)\.\w+|[0-9]{1,19}(?:\.[0-9]+)?(?!\w)|\.?[A-Za-z_]\w*"
    r"|'(?:[^'\\\n]|\\['\\])*'|->|[<>=!]=|<<|>>|&&|\|\||.|",
    re.ASCII,
)
_TEXT = re.compile(r'(?:[^"\\$\n]|\\[nt"\\$]|\$(?!\{))*')
_NAME = re.compile(r"[a-z][0-9]*|main")
_PLAIN_TYPES = {each.name: each for each in (*SCALARS, ERROR, JSON, VOID)}


def parse(text: str) -> Node:
    """Raises `Unreadable` for any other program."""
    if len(text) > MAX_CHARACTERS or "\0" in text:
        raise Unreadable("The program is too long for the model, or holds a null byte.")
    return _Parser(text).program()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0

    def refuse(self, what: str) -> NoReturn:
        line = self.text.count("\n", 0, self.at) + 1
        raise Unreadable(f"Line {line}: {what}.")

    def _matched(self, pattern: re.Pattern[str], start: int) -> re.Match[str]:
        found = pattern.match(self.text, start)
        assert found
        return found

    def _ahead(self) -> re.Match[str]:
        return self._matched(_TOKEN, self._matched(_GAP, self.at).end())

    def peek(self) -> str:
        return self._ahead()[0]

    def next(self) -> str:
        token = self._ahead()
        self.at = token.end()
        return token[0]

    def take(self, token: str) -> bool:
        return self.peek() == token and bool(self.next())

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.take(token):
                self.refuse(f"expected {token}")

    def _until(self, closer: str, item: Callable[[], Item], separator: str = ",") -> tuple[Item, ...]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.refuse("nested too deeply")
        items = []
        while not self.take(closer):
            items.append(item())
            self.take(separator)
        self.depth -= 1
        return tuple(items)

    def _only(self, closer: str, item: Callable[[], Item]) -> Item:
        items = self._until(closer, item)
        return items[0] if len(items) == 1 else self.refuse(f"expected one thing before {closer}")

    # Declarations

    def program(self) -> Node:
        while self.take("import"):
            self._primary()
        functions = []
        while self.peek():
            functions.append(self._function())
        return Node(kinds.PROGRAM, tuple(functions))

    def _function(self) -> Node:
        self.expect("fn")
        name = self._name()
        self.expect("(")
        parameters = self._until(")", self._declared)
        self.expect("->")
        type = Fn(*(each.type for each in parameters), self._type())
        return Node(kinds.FUNCTION, (name._replace(type=type), Node(kinds.PARAMETERS, parameters), self._body()))

    def _name(self) -> Node:
        name = self.next()
        return Node(kinds.NAME, (), name) if _NAME.fullmatch(name) else self.refuse(f"the model has no {name}")

    def _declared(self) -> Node:
        name = self._name()
        self.expect(":")
        return name._replace(type=self._type())

    def _type(self) -> Type:
        token = self.next()
        if token == "{":
            type = Dict(*self._until("}", self._type, ":"))
        elif token == "(":
            type = Tuple(*self._until(")", self._type))
        elif token in (Optional.name, Result.name) and self.take("["):
            type = Type(token, (self._only("]", self._type),))
        else:
            type = _PLAIN_TYPES.get(token) or self.refuse(f"the model has no type {token}")
        while self.take("["):
            self.expect("]")
            type = Array(type)
        return type

    # Statements

    def _body(self) -> Node:
        self.expect("{")
        return Node(kinds.BODY, self._until("}", self._statement, ";"))

    def _condition(self) -> Node:
        self.expect("(")
        return self._only(")", self._expression)

    def _statement(self) -> Node:
        if self.peek() in ("break", "continue"):
            return Node(kinds.JUMP, (), self.next())
        if self.take("let"):
            name = self._declared()
            self.expect("=")
            return Node(kinds.LET, (name, self._expression()))
        if self.take("if"):
            return Node(kinds.IF, (self._condition(), self._body(), *([self._body()] if self.take("else") else ())))
        if self.take("while"):
            return Node(kinds.WHILE, (self._condition(), self._body()))
        if self.take("return"):
            return Node(kinds.RETURN, (self._expression(),))
        if self.take("try"):
            body = self._body()
            self.expect("catch", "(", "_", ")")
            return Node(kinds.TRY, (body, self._body()))
        for keyword, rest in ("for", self._for), ("switch", self._switch), ("match", self._match):
            if self.take(keyword):
                return rest()
        target = self._expression()
        if not self.take("="):
            return target
        if target.kind == kinds.CALL and target.text == kinds.INDEX:
            return kinds.call(kinds.STORE, *target.children, self._expression())
        return Node(kinds.ASSIGN, (target, self._expression()))

    def _for(self) -> Node:
        self.expect("(")
        if self.peek() == "let":
            head = self._until(")", self._statement, ";")
            if [each.kind for each in head[::2]] != [kinds.LET, kinds.ASSIGN] or len(head) != 3:
                self.refuse("expected a let, a condition and an assignment")
            return Node(kinds.FOR, (*head, self._body()))
        name = self._name()
        self.expect("in")
        return Node(kinds.FOR_IN, (name, self._only(")", self._expression), self._body()))

    def _switch(self) -> Node:
        subject, cases = self._condition(), []
        self.expect("{")
        while self.take("case"):
            values = [self._unary()]
            while self.take(","):
                values.append(self._unary())
            cases.append(Node(kinds.CASE, (self._body(), *values)))
        self.expect("default")
        default = self._body()
        self.expect("}")
        return Node(kinds.SWITCH, (subject, default, *cases))

    def _match(self) -> Node:
        subject = self._condition()
        self.expect("{", "case", "Some", "(")
        name, some = self._only(")", self._name), self._body()
        self.expect("case", "None")
        none = self._body()
        self.expect("}")
        return Node(kinds.MATCH, (subject, name, some, none))

    # Expressions

    def _expression(self, lowest: int = 0) -> Node:
        left = self._unary()
        while kinds.PRECEDENCE.get(self.peek(), -1) >= lowest:
            operator = self.next()
            left = kinds.call(operator, left, self._expression(kinds.PRECEDENCE[operator] + 1))
        return left

    def _unary(self) -> Node:
        if self.peek() not in ("-", "!"):
            return self._postfix(self._primary())
        operator = self.next()
        if operator == "-" and self.peek()[:1].isdecimal():
            return Node(kinds.LITERAL, (), "-" + self.next())
        return kinds.call(operator, self._postfix(self._primary()))

    def _postfix(self, node: Node) -> Node:
        while True:
            if self.take("["):
                node = kinds.call(kinds.INDEX, node, self._only("]", self._expression))
            elif self.peek().startswith("."):
                node = kinds.call(self.next(), node)
            else:
                return node

    def _primary(self) -> Node:
        token = self.peek()
        if _NAME.fullmatch(token):
            name = self._name()
            return Node(kinds.APPLY, (name, *self._until(")", self._expression))) if self.take("(") else name
        self.next()
        if token[:1].isdecimal() or token in ("true", "false") or (token[:1] == "'" and len(token) > 1):
            return Node(kinds.LITERAL, (), token)
        match token:
            case "None":
                return Node(kinds.NONE)
            case '"':
                return self._string()
            case "(":
                return self._only(")", self._expression)
            case "[":
                return Node(kinds.ARRAY, self._until("]", self._expression))
            case "{":
                return Node(kinds.DICT, self._until("}", self._entry))
        if token not in NAMES or not self.take("("):
            self.refuse(f"the model has no {token or 'end here'}")
        return kinds.call(token, *self._until(")", self._expression))

    def _entry(self) -> Node:
        key = self._expression()
        self.expect(":")
        return Node(kinds.ENTRY, (key, self._expression()))

    def _string(self) -> Node:
        parts = []
        while True:
            text = self._matched(_TEXT, self.at)
            self.at = text.end()
            if not self.text.startswith("${", self.at):
                break
            self.at += 2
            parts += [Node(kinds.TEXT, (), text[0])] * bool(text[0]) + [self._only("}", self._expression)]
        if not self.text.startswith('"', self.at):
            self.refuse("an open string or an unknown escape")
        self.at += 1
        if not parts:
            return Node(kinds.LITERAL, (), f'"{text[0]}"')
        return Node(kinds.TEMPLATE, (*parts, *[Node(kinds.TEXT, (), text[0])] * bool(text[0])))
