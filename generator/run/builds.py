"""Tells what a runner really runs, and notices when that changes."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

from generator.core.runner import Build, Inspection, Runner, words_of

_CODE = {".jar", ".class", ".clj", ".cljc", ".cljs", ".js", ".mjs", ".py", ".sh", ".so", ".dylib"}
_MAX_FILES = 20_000


def build_of(runner: Runner, inspection: Inspection, environment: Mapping[str, str]) -> Build:
    folder = Path(runner.folder).absolute()
    loaded = (file for entry in inspection.files for file in islice(_code_in(folder / entry), _MAX_FILES))
    files = tuple(dict.fromkeys(map(str, (*_named(runner, folder, environment), *loaded))))
    return Build(_digest(files, inspection.version), inspection.version, files)


def has_changed(build: Build) -> bool:
    """Cheap while nothing has: a file is read again only when its size or times differ."""
    return _digest(build.files, build.version) != build.digest


def _named(runner: Runner, folder: Path, environment: Mapping[str, str]) -> Iterator[Path]:
    """The executables and code that the commands name, apart from what they themselves write."""
    words = words_of(runner.prefix or runner.command)
    written = {word for before, word in pairwise(words) if before in ("-o", ">", ">>")}
    for before, word in pairwise([";", *words]):
        if word in written or "{}" in word or "{dir}" in word:
            continue
        starts_command = before in (";", "&&", "||", "|", "(", "exec", "env") or "=" in before
        if starts_command and "/" not in word and (found := shutil.which(word, path=environment.get("PATH"))):
            yield Path(found)
        for path in (folder / os.path.expanduser(part) for part in word.split(":")):  # noqa: PTH111
            if os.path.isfile(path) and (path.suffix in _CODE or os.access(path, os.X_OK)):  # noqa: PTH113
                yield path


def _code_in(entry: Path) -> Iterator[Path]:
    if entry.is_file():
        yield entry
    for parent, children, names in os.walk(entry):
        # Saved failures may lie on the class path, and are no part of the build.
        children[:] = sorted(child for child in children if not child.startswith((".", "seed-", "findings")))
        yield from (Path(parent, name) for name in sorted(names) if Path(name).suffix in _CODE)


def _digest(files: tuple[str, ...], version: str) -> str:
    return hashlib.sha256("\n".join([version, *map(_file_digest, files)]).encode()).hexdigest()[:16]


def _file_digest(file: str) -> str:
    try:
        status = Path(file).stat()
        return _contents_digest(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError:
        return "missing"


@lru_cache(maxsize=4 * _MAX_FILES)
def _contents_digest(file: str, stamp: tuple[int, ...]) -> str:
    with Path(file).open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()
