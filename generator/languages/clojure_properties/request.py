"""A program is a file of properties, with a comment after it that says what to check and on which seed.

The comment and the header come last, so that the lines of a trace are those of the user's own file.
"""

import json
import re
from dataclasses import dataclass

from generator.core.errors import Unreadable
from generator.core.program import Answer, Program

_MARK = "\n;; smith-request "
_FIELD = re.compile(r':([a-z-]+) (-?\d+|true|"(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",? ?)*\])')


@dataclass(frozen=True)
class Request:
    seed: int = 0
    tests: int = 0
    max_size: int = 0
    only: str = ""
    skip: tuple[str, ...] = ()
    describe: bool = False
    """Load the file and say what is in it, checking nothing."""
    seeds: tuple[int, ...] = ()
    """In place of `seed`: count those that pass, and report on the first that does not."""

    def __str__(self) -> str:
        """As EDN, in which these values are spelled as in JSON."""
        given = {name: value for name, value in vars(self).items() if value or name == "seed"}
        pairs = (f":{name.replace('_', '-')} {json.dumps(value)}" for name, value in given.items())
        return "{" + ", ".join(pairs) + "}"

    def program(self, source: str, header: str = "") -> Program:
        """With an expected answer, because a property has to hold even where every runner agrees that it does not."""
        return Program(f"{source}{_MARK}{self}\n{header}", expected=Answer(b"", exact=False))


def take_apart(text: str) -> tuple[str, Request]:
    source, mark, rest = text.rpartition(_MARK)
    if not mark:
        return text, Request()
    import msgspec  # Generating needs none of it, and has to start fast.

    line = rest.partition("\n")[0]
    try:
        values = {name.replace("-", "_"): json.loads(value) for name, value in _FIELD.findall(line)}
        return source, msgspec.convert(values, Request)
    except (ValueError, msgspec.ValidationError) as error:
        raise Unreadable(f"The request {line[:200]} cannot be read: {error}") from None
