"""Runs commands: simple ones, pipelines, lists, compound commands and functions, with set -e."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import Any

from generator.core.tree import Node, nodes
from generator.languages.shell import kinds
from generator.languages.shell.posix import conditions
from generator.languages.shell.posix.expansion import fields, pattern, string
from generator.languages.shell.posix.state import SOME_FAILURE, Exit, Input, Jump, Return, Shell, Unspecified
from generator.languages.shell.posix.utilities import REGULAR, SPECIAL
from generator.languages.shell.printer import render

_CHECKED = frozenset((kinds.SIMPLE, kinds.SUBSHELL, kinds.PIPELINE))
"""The commands whose own failure ends a shell under set -e."""
_COMPOUND = frozenset((kinds.GROUP, kinds.IF, kinds.LOOP, kinds.FOR, kinds.CASE))


class Errexit(Enum):
    APPLIES = "applies"
    IGNORED = "is ignored, as in the condition of an if"
    OPEN = "may or may not apply"


@dataclass
class Interpreter(Shell):
    errexit: Errexit = Errexit.APPLIES
    substituted: int | None = None
    """The status of the last command substitution in the current simple command."""
    captured: bool = False
    """It runs inside a command substitution."""

    def run(self, command: Node) -> int:
        self.status = self._unchecked(command)
        if self.status and "e" in self.options and command.kind in _CHECKED:
            if self.errexit is Errexit.OPEN:
                raise Unspecified("set -e in a command substitution inside a condition")
            if self.errexit is Errexit.APPLIES:
                raise Exit(self.status)
        return self.status

    def _unchecked(self, command: Node) -> int:
        """Run a command whose own failure does not count for set -e."""
        self.step()
        with self.watching(command):
            return _RULES[command.kind](self, command)

    def substitute(self, substitution: Node) -> str:
        child = self._child()
        child.stdout, child.captured = [], True
        if self.errexit is Errexit.IGNORED:
            child.errexit = Errexit.OPEN
        if "e" in self.options and self.errs("substitution-drops-errexit"):
            child.options -= {"e"}
        self.substituted = child.to_the_end(substitution.children[0])
        self.trace.has_substituted = True
        if self.substituted != self.status and self.errs("substitution-sets-status"):
            self.status = self.substituted
        text = "".join(child.stdout)
        if "\0" in text:
            raise Unspecified("a null byte in a command substitution")
        return text.rstrip("\n")

    def to_the_end(self, commands: Node) -> int:
        """Run commands as all that this shell has to do."""
        try:
            return self.run(commands)
        except Exit as end:
            return end.status

    def _child(self) -> "Interpreter":
        child = self.fork()
        child.loops, child.in_function = 0, False
        return child

    @contextmanager
    def _changed(self, **values: Any) -> Iterator[None]:
        old = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(old)

    @contextmanager
    def _error_may_derail(self, known: str) -> Iterator[None]:
        """For a place at which some shell stops an expansion error, which should end it."""
        try:
            yield
        except Exit as end:
            if end.status == SOME_FAILURE:
                self.may_derail(known)
            raise

    def _tested(self, command: Node) -> int:
        with self._changed(errexit=Errexit.IGNORED):
            return self.run(command)

    # Simple commands

    def _simple(self, command: Node) -> int:
        self.substituted = None
        assignments = [child for child in command.children if child.kind == kinds.ASSIGNMENT]
        words = fields(self, command.children[len(assignments) :])
        if not words:
            for assignment in assignments:
                name, word = assignment.children
                self.assign(name.text, string(self, word.children))
            return self.substituted or 0
        if not assignments:
            return self._call(words[0], words[1:])
        if len(assignments) > 1 or words[0] in SPECIAL:
            raise Unspecified("a prefix of several assignments, or on a special built-in")
        return self._prefixed(assignments[0], words[0], words[1:])

    def _prefixed(self, assignment: Node, utility: str, operands: list[str]) -> int:
        name, before = assignment.children[0].text, dict(self.variables)
        value = string(self, assignment.children[1].children)
        if before != self.variables or name in operands:
            raise Unspecified("a prefix whose side effect may or may not last")
        self.assign(name, value)
        status = self._call(utility, operands)
        if utility in self.functions:
            self.variables[name] = None
        elif name in before:
            self.variables[name] = before[name]
        else:
            del self.variables[name]
        return status

    def _call(self, name: str, operands: list[str]) -> int:
        if name in self.functions:
            return self._apply(self.functions[name], operands)
        if name == "eval":
            return self._eval(operands)
        utility = SPECIAL.get(name) or REGULAR.get(name)
        if utility is None:
            raise Unspecified("a function that is not defined")
        return utility(self, operands)

    def _apply(self, body: Node, operands: list[str]) -> int:
        inside = {node.kind for node in nodes(body)}
        if kinds.HEREDOC in inside:
            self.may_derail("heredoc-in-function")
        with self._changed(arguments=tuple(operands), loops=0, in_function=True):
            try:
                with self._error_may_derail("error-ends-only-function"):
                    status = self.run(body)
            except Return as returned:
                status = returned.status
        if status and "e" in self.options and kinds.NOT in inside:
            self.may_derail("errexit-lost-behind-negation")
        return status

    def _eval(self, operands: list[str]) -> int:
        if self.errexit is not Errexit.APPLIES and "e" in self.options:
            self.may_derail("errexit-in-tested-eval")
        with self._error_may_derail("error-ends-only-eval"):
            status = SPECIAL["eval"](self, operands)
        if status and "e" in self.options and "!" in " ".join(operands):
            self.may_derail("errexit-lost-behind-negation")
        return status

    def _redirected(self, node: Node) -> int:
        command, *redirections = node.children
        if _only_assigns(command):
            raise Unspecified("a redirection without a command")
        streams: dict[str, Any] = {}
        for redirection in redirections:
            if redirection.kind == kinds.HEREDOC:
                streams["stdin"] = Input(self._heredoc(redirection))
            elif redirection.text.startswith(">"):
                streams["stdout"] = []
        if command.kind == kinds.SIMPLE and self._expansions_act(command):
            raise Unspecified("a redirected command whose words read input or have side effects")
        with self._changed(**streams), self._error_may_derail("error-ends-only-redirected-command"):
            return self.run(command)

    def _expansions_act(self, command: Node) -> bool:
        """Words are expanded before redirections. The model does it after, which is the same unless they act."""
        trial = self.fork()
        trial.stdin = None
        try:
            fields(trial, (child for child in command.children if child.kind == kinds.WORD))
        except Exit:
            return True
        return trial.variables != self.variables

    def _heredoc(self, heredoc: Node) -> str:
        parts = heredoc.children
        for text in conditions.substituted_texts(heredoc):
            if "'" in text or text.startswith("~"):
                raise Unspecified("whether the word of ${x-word} counts as quoted in a here-document")
            if "\\" in text:
                self.may_derail("heredoc-word-loses-backslash")
        if heredoc.text.startswith("<<-"):
            parts = tuple(_without_tabs(parts))
        if self.ifs[:1] != " " and len(self.arguments) > 1 and Node(kinds.NAME, (), "*") in nodes(heredoc):
            self.may_derail("heredoc-joins-with-space")
        child = self.fork()
        try:
            text = string(child, parts, quoted=True)
        except Exit:
            raise Unspecified("an expansion error in a redirection") from None
        if child.variables != self.variables:
            raise Unspecified("a side effect in a redirection, which may or may not last")
        return text

    # Lists and pipelines

    def _list(self, node: Node) -> int:
        status = 0
        for command in node.children:
            status = self.run(command)
        return status

    def _and_or(self, node: Node) -> int:
        try:
            status = self._tested(node.children[0])
        except (Return, Jump):
            if node.children[1].kind in (kinds.CASE, kinds.NOT) or _only_assigns(node.children[1]):
                self.may_derail("command-behind-jump")
            raise
        if "e" in self.options and any(each.kind in _COMPOUND for each in nodes(node.children[0])):
            self.may_derail("errexit-lost-behind-compound")
        return self.run(node.children[1]) if (status == 0) == (node.text == "&&") else status

    def _not(self, node: Node) -> int:
        command = node.children[0]
        succeeded = self._condition(command) == 0
        name = kinds.command_name(command.children[0] if command.kind == kinds.REDIRECTED else command)
        if succeeded and "e" in self.options and (name == "eval" or name in self.functions):
            self.may_derail("errexit-on-negated-call")
        return int(succeeded)

    def _pipeline(self, node: Node) -> int:
        """Any stage may run in this shell or in a subshell, so what a stage changes is unknown afterwards."""
        stdin, status = None, 0  # The first stage may be killed at any moment, so it must leave our input alone.
        for stage in node.children:
            child = self._child()
            child.stdin, child.stdout = stdin, self.stdout if stage is node.children[-1] else []
            if stdin and self.status and self.errs("pipeline-resets-status"):
                child.status = 0
            try:
                status = child._unchecked(stage)
            except Exit:
                raise Unspecified("a stage of a pipeline that ends its shell") from None
            if (child.arguments, child.options, child.functions) != (self.arguments, self.options, self.functions):
                raise Unspecified("a stage of a pipeline that changes its shell")
            for name in (*child.variables, *self.variables):
                if child.variables.get(name, 0) != self.variables.get(name, 0):
                    self.variables[name] = None
            if self.captured and stdin and stdin.unread:
                self.may_derail("broken-pipe-in-substitution")
            stdin = Input("".join(child.stdout))
        if _only_assigns(stage):
            self.may_derail("assignment-ends-pipeline")
        return status

    # Compound commands

    def _subshell(self, node: Node) -> int:
        return self._child().to_the_end(node.children[0])

    def _group(self, node: Node) -> int:
        return self.run(node.children[0])

    def _if(self, node: Node) -> int:
        if self._condition(node.children[0]) == 0:
            return self.run(node.children[1])
        return self.run(node.children[2]) if len(node.children) > 2 else 0

    def _loop(self, node: Node) -> int:
        def rounds() -> Iterator[None]:
            while (self._condition(node.children[0]) == 0) == (node.text == "while"):
                yield

        return self._repeat(rounds(), node.children[1])

    def _condition(self, condition: Node) -> int:
        """POSIX gives two statuses to a function or a loop that is left from here."""
        with self._changed(loops=0, in_function=False):
            return self._tested(condition)

    def _for(self, node: Node) -> int:
        name, body, *words = node.children
        self.substituted = None
        items = fields(self, words) if node.text else self.arguments
        if not items:
            return self._idle()

        def rounds() -> Iterator[None]:
            for item in items:
                self.assign(name.text, item)
                yield

        return self._repeat(rounds(), body)

    def _repeat(self, rounds: Iterator[None], body: Node) -> int:
        status = 0
        for _ in rounds:
            try:
                with self._changed(loops=self.loops + 1):
                    status = self.run(body)
            except Jump as jump:
                status = self.status = 0
                if jump.levels > 1:
                    raise Jump(jump.name, jump.levels - 1) from None
                if jump.name == "break":
                    break
        return status

    def _case(self, node: Node) -> int:
        self.substituted = None
        subject = string(self, node.children[0].children)
        for clause in node.children[1:]:
            patterns, body = clause.children
            before = dict(self.variables)
            try:
                matches = [pattern(self, word).matches(subject) for word in patterns.children]
            except Exit:
                raise Unspecified("an error in a pattern that need not be expanded") from None
            if before != self.variables:
                raise Unspecified("a side effect in a pattern that need not be expanded")
            if any(matches):
                return self.run(body) if body.children else self._idle()
        return self._idle()

    def _idle(self) -> int:
        """The status of a case or a for that runs no command."""
        if self.substituted:
            self.may_derail("idle-compound-takes-status")
        return 0

    def _function(self, node: Node) -> int:
        self.functions[node.text] = node.children[0]
        return 0


def _only_assigns(command: Node) -> bool:
    return command.kind == kinds.SIMPLE and not kinds.command_name(command)


def _without_tabs(parts: tuple[Node, ...]) -> Iterator[Node]:
    """The body of a <<- with the tabs that start its lines removed."""
    starts_line = True
    for part in parts:
        if part.kind == kinds.LITERAL:
            text = re.sub(r"\n\t+", "\n", part.text.lstrip("\t") if starts_line else part.text)
            starts_line = part.text.rstrip("\t").endswith("\n")
            yield part._replace(text=text)
        elif part.text == "\n" or "\n\t" in render(part):
            raise Unspecified("a line continuation or an indented line inside an expansion, in a <<-")
        else:
            starts_line = False
            yield part


_RULES: dict[str, Callable[[Interpreter, Node], int]] = {
    kinds.SCRIPT: Interpreter._list,
    kinds.COMMENT: lambda shell, comment: shell.status,
    kinds.LIST: Interpreter._list,
    kinds.SIMPLE: Interpreter._simple,
    kinds.REDIRECTED: Interpreter._redirected,
    kinds.AND_OR: Interpreter._and_or,
    kinds.NOT: Interpreter._not,
    kinds.PIPELINE: Interpreter._pipeline,
    kinds.SUBSHELL: Interpreter._subshell,
    kinds.GROUP: Interpreter._group,
    kinds.IF: Interpreter._if,
    kinds.LOOP: Interpreter._loop,
    kinds.FOR: Interpreter._for,
    kinds.CASE: Interpreter._case,
    kinds.FUNCTION: Interpreter._function,
}
