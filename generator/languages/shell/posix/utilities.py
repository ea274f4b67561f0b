"""The utilities that scripts may call, apart from printf. Each takes its operands and gives its status."""

import operator
import re
from collections.abc import Callable
from functools import partial

from generator.core.errors import Unreadable
from generator.languages.shell.parser import parse
from generator.languages.shell.posix import conditions
from generator.languages.shell.posix.arithmetic import constant, narrowed
from generator.languages.shell.posix.pieces import Origin, Piece, joined, outline, split
from generator.languages.shell.posix.printf import printf
from generator.languages.shell.posix.state import DEFAULT_IFS, Exit, Input, Jump, Return, Shell, Unspecified
from generator.languages.shell.word_parser import VARIABLE

Utility = Callable[[Shell, list[str]], int]

_STRING_TESTS = {"=": operator.eq, "!=": operator.ne}
_NUMBER_TESTS = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_DECIMAL = re.compile(r"0|-?[1-9][0-9]*")
_LINE = re.compile(r"((?:[^\\\n]|\\.)*)(\n?)", re.DOTALL)


def _echo(shell: Shell, operands: list[str]) -> int:
    text = " ".join(operands)
    if "\\" in text or (operands and re.fullmatch(r"-[neE]+", operands[0])):
        raise Unspecified("echo with a backslash or an option")
    shell.stdout.append(text + "\n")
    return 0


def _input(shell: Shell) -> Input:
    if shell.stdin is None:
        raise Unspecified("reading what the script itself did not write")
    return shell.stdin


def _cat(shell: Shell, operands: list[str]) -> int:
    if operands:
        raise Unspecified("reading a file")
    stdin = _input(shell)
    shell.stdout.append(stdin.unread)
    stdin.unread = ""
    return 0


def _test(shell: Shell, operands: list[str]) -> int:
    return 0 if _holds(shell, operands) else 1


def _bracket(shell: Shell, operands: list[str]) -> int:
    if operands[-1:] != ["]"]:
        raise Unspecified("[ without ]")
    return _test(shell, operands[:-1])


def _holds(shell: Shell, operands: list[str]) -> bool:
    """POSIX decides by the number of operands, up to four."""
    match operands:
        case [] | [_]:
            return any(operands)
        case ["-n" | "-z" as primary, text]:
            return bool(text) == (primary == "-n")
        case [left, primary, right] if primary in _STRING_TESTS:
            return bool(_STRING_TESTS[primary](left, right))
        case [left, primary, right] if primary in _NUMBER_TESTS:
            return bool(_NUMBER_TESTS[primary](narrowed(shell, _decimal(left)), narrowed(shell, _decimal(right))))
        case ["!", "-a" | "-o" | "<" | ">" | "-ef" | "-nt" | "-ot", _]:
            pass
        case ["!", *rest] if len(rest) < 4:
            return not _holds(shell, rest)
    raise Unspecified("a test that POSIX does not define")


def _decimal(text: str) -> int:
    if not _DECIMAL.fullmatch(text):
        raise Unspecified("an operand that is not a plain decimal number")
    return constant(text)


def _count(operands: list[str], default: int, highest: int) -> int:
    count = _decimal(operands[0]) if operands else default
    if len(operands) > 1 or not 0 <= count <= highest:
        raise Unspecified("a count or a status out of range")
    return count


def _names(operands: list[str]) -> list[str]:
    if not operands or not all(map(VARIABLE.fullmatch, operands)):
        raise Unspecified("an operand that is not a variable's name")
    return operands


def _read(shell: Shell, operands: list[str]) -> int:
    verbatim = operands[:1] == ["-r"]
    names, stdin, ifs = _names(operands[verbatim:]), _input(shell), shell.ifs
    shell.trace.has_read = True
    if verbatim:
        line, newline, stdin.unread = stdin.unread.partition("\n")
        pieces = [Piece(character, Origin.EXPANDED) for character in line]
    else:
        found = _LINE.match(stdin.unread)
        assert found
        line, newline, stdin.unread = found[1], found[2], stdin.unread[found.end() :]
        if not newline and (stdin.unread or line.endswith("\n")):
            raise Unspecified("input that ends behind a backslash")
        if "\\" in ifs and "\\" in line:
            shell.may_derail("read-splits-at-backslash")
        if any(f"\\\n{delimiter}" in line for delimiter in ifs if delimiter in DEFAULT_IFS):
            shell.may_derail("read-joins-after-continuation")
        units = (unit for unit in re.findall(r"\\.|.", line, re.DOTALL) if unit != "\\\n")
        pieces = [Piece(unit[-1], Origin.QUOTED if len(unit) > 1 else Origin.EXPANDED) for unit in units]
    if "\0" in line or "IFS" in names:
        raise Unspecified("reading a null byte, or reading into IFS")
    for name, value in zip(names, _distribute(shell, pieces, ifs, len(names)), strict=True):
        shell.assign(name, value)
    return 0 if newline else 1


def _distribute(shell: Shell, line: list[Piece], ifs: str, count: int) -> list[str]:
    """The values of `count` variables. The last takes the rest of the line."""
    fields = split(line, ifs)
    if any(piece.origin is Origin.QUOTED and piece.text in ifs for piece in line):
        shell.may_derail("read-escaped-delimiter")
    if line and line[-1].origin is Origin.QUOTED and line[-1].text not in ifs and " " in outline(line, ifs):
        shell.may_derail("read-drops-last-escape")
    for field in fields[:-1]:
        if field.pieces and all(piece.origin is Origin.QUOTED for piece in field.pieces) and " " in outline(line, ifs):
            shell.may_derail("read-joins-behind-escape")
    for piece in reversed(line):
        if piece.text not in ifs:
            break
        if piece.origin is Origin.QUOTED and piece.text in DEFAULT_IFS:
            shell.may_derail("read-trims-escaped-space")
    values = [joined(field.pieces) for field in fields[:count]]
    if len(fields) >= count:
        rest = line[fields[count - 1].start :]
        while rest[-1].origin is Origin.EXPANDED and rest[-1].text in ifs and rest[-1].text in DEFAULT_IFS:
            rest.pop()
        if len(fields) == count and joined(rest) != values[-1]:
            raise Unspecified("one delimiter behind the last field, on which the editions of POSIX differ")
        values[-1] = joined(rest)
    return values + [""] * (count - len(values))


def _set(shell: Shell, operands: list[str]) -> int:
    if len(operands) == 1 and re.fullmatch(r"[-+][efu]+", operands[0]):
        sign, letters = operands[0][0], operands[0][1:]
        shell.options = shell.options.union(letters) if sign == "-" else shell.options.difference(letters)
    elif operands[:1] == ["--"]:
        shell.arguments = tuple(operands[1:])
    else:
        raise Unspecified("a form of set that the model does not have")
    return 0


def _shift(shell: Shell, operands: list[str]) -> int:
    shell.arguments = shell.arguments[_count(operands, 1, len(shell.arguments)) :]
    return 0


def _unset(shell: Shell, operands: list[str]) -> int:
    for name in _names(operands):
        shell.variables.pop(name, None)
    return 0


def _eval(shell: Shell, operands: list[str]) -> int:
    text = " ".join(operands)
    try:
        script = parse(text if text.isascii() else "\0")
    except Unreadable:
        raise Unspecified("eval of text that the model cannot read") from None
    conditions.reading(shell, script)
    return shell.run(script)


def _exit(shell: Shell, operands: list[str]) -> int:
    raise Exit(_count(operands, shell.status, 255))


def _return(shell: Shell, operands: list[str]) -> int:
    if not shell.in_function:
        raise Unspecified("return outside a function")
    raise Return(_count(operands, shell.status, 255))


def _jump(name: str, shell: Shell, operands: list[str]) -> int:
    levels = _count(operands, 1, 9)
    if not shell.loops or not levels:
        raise Unspecified(f"{name} outside a loop")
    raise Jump(name, min(levels, shell.loops))


SPECIAL: dict[str, Utility] = {
    ":": lambda shell, operands: 0,
    "set": _set,
    "shift": _shift,
    "unset": _unset,
    "eval": _eval,
    "exit": _exit,
    "return": _return,
    "break": partial(_jump, "break"),
    "continue": partial(_jump, "continue"),
}


def _constantly(status: int, shell: Shell, operands: list[str]) -> int:
    if operands:
        raise Unspecified("operands for true or false")
    return status


REGULAR: dict[str, Utility] = {
    "printf": printf,
    "echo": _echo,
    "cat": _cat,
    "test": _test,
    "[": _bracket,
    "read": _read,
    "true": partial(_constantly, 0),
    "false": partial(_constantly, 1),
}
