"""What strangers may see of a command.

Nothing tells a secret from another value, so only words of a harmless shape are shown: executables, the names of
flags, and the names of files of code.

    KEY=abc /opt/me/cc -O2 --licence 1234 {} -o {dir}/a.s  ->  KEY=… cc -O2 --licence … {} -o {dir}/a.s
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

from generator.core.runner import words_of

HIDDEN = "…"

_STARTS_COMMAND = (";", "&&", "||", "|", "(", "exec", "env")
# After one dash a value can follow with no space, as in -pSECRET, so such a flag has to be short or a compiler's.
_FLAG = r"--[a-z][a-z-]*|-[\w+-]{1,6}|-[fmW][a-z0-9]+(?:-[a-z]+)+|(?:-J)?-XX:[+-]\w+"
_VALUE = r"true|false|\d|\d+\.\d+(?:\.\d+)?(?:-[A-Za-z]+\d+)?|\{\}|\{dir\}[\w./+-]*"
_HARMLESS = re.compile(rf"{_FLAG}|{_VALUE}|[;&|<>()]+|/dev/null|clojure\.main")
_SETTING = re.compile(r"(-[\w.:-]+|[A-Za-z_]\w*)=(.*)", re.DOTALL)
_CODE = re.compile(r"[\w.+-]+\.(?:jar|clj[cs]?|lpy|m?js|py|sh|c|so)")
_SUBCOMMAND = re.compile(r"[a-z]{1,5}")


def public(command: str) -> str:
    words = (shown for shown, _ in _sorted_out(command))
    return " ".join(HIDDEN if hidden else " ".join(some) for hidden, some in groupby(words, HIDDEN.__eq__))


def withheld(command: str) -> list[str]:
    """The values that `public` leaves out."""
    return [value for _, value in _sorted_out(command) if value]


def _sorted_out(command: str) -> Iterator[tuple[str, str]]:
    """For each word, what is shown and what is withheld."""
    executable, subcommand = True, False
    for word in words_of(command):
        setting = _SETTING.fullmatch(word)
        if setting:
            shown, value = _argument(setting[2])
            yield f"{setting[1]}={shown}", value
        elif _HARMLESS.fullmatch(word) or (subcommand and _SUBCOMMAND.fullmatch(word)):
            yield word, ""
        else:
            yield (PurePosixPath(word).name, "") if executable else _argument(word)
        subcommand = executable and not setting and word not in _STARTS_COMMAND
        executable = word in _STARTS_COMMAND or bool(executable and setting)


def _argument(word: str) -> tuple[str, str]:
    files = [PurePosixPath(path).name for path in word.split(":")]
    if all(map(_CODE.fullmatch, files)):
        return ":".join(files), ""
    return (word, "") if re.fullmatch(_VALUE, word) else (HIDDEN, word)
