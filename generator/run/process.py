"""Starts a shell command and collects its output, under limits."""

import os
import re
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import IO, Any

import psutil

from generator.core.outcome import Ending, StepOutcome, Stream
from generator.run.limits import Limits
from generator.run.priority import apart

_TICK = 0.05
_MEMORY_TICK = 0.5
_EXHAUSTED = re.compile(
    rb"OutOfMemoryError|MemoryError|heap out of memory|insufficient memory|Cannot allocate memory"
    rb"|memory exhausted|No space left on device|Disk quota exceeded"
)

_PLAIN = re.compile(r"[\w./+-]+( [\w./=+:-]+)*", re.ASCII)


def _without_shell(start: Callable[[list[str]], Any], command: str, limits: Limits) -> Any:
    """Start a command that a shell would only split into words. For a small script the shell is half of the cost."""
    if sys.platform != "linux" or not _PLAIN.fullmatch(command):
        return None
    try:
        popen = start(command.split())
    except OSError:  # It may be a builtin, or a script with no `#!`. If not, the shell says what is wrong.
        return None
    with suppress(OSError):  # They land a moment after its start, which is too short to write much.
        resource.prlimit(popen.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(popen.pid, resource.RLIMIT_FSIZE, (limits.file_size, limits.file_size))
    return popen


class Process:
    """A command in a process group of its own, so that it ends together with whatever it forks."""

    def __init__(
        self,
        command: str,
        folder: str,
        environment: Mapping[str, str],
        limits: Limits,
        stdin: int | IO[bytes] = subprocess.DEVNULL,
        wrapper: Sequence[str] = (),
    ) -> None:
        start = partial(
            subprocess.Popen,
            bufsize=0,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder or None,
            env=environment,
            **apart(),
        )
        script = f"ulimit -c 0; ulimit -f {limits.file_size // 512} 2>/dev/null\n{command}"
        direct = None if wrapper else _without_shell(start, command, limits)
        self.popen: subprocess.Popen[Any] = direct or start([*wrapper, "/bin/sh", "-c", script])
        assert self.popen.stdout and self.popen.stderr
        self.stdout, self.stderr = bytearray(), bytearray()
        self._open = {self.popen.stdout.fileno(): self.stdout, self.popen.stderr.fileno(): self.stderr}
        self._poll = select.poll()
        for descriptor in self._open:
            self._poll.register(descriptor, select.POLLIN)

    def collect(self, limits: Limits, answered: Callable[[], object] = lambda: False) -> Ending:
        """Gather output until the process exits, passes a limit or has `answered`."""
        start = time.monotonic()
        weigh_at, nap = start + _MEMORY_TICK, 0.00005
        while True:
            if self._open:
                self._read(_TICK)
            else:  # Its pipes closed, so it is most likely a moment from its end.
                time.sleep(nap)
                nap = min(2 * nap, _TICK)
            if self._flooded(limits):
                return Ending.FLOOD
            if answered() or self._exited():
                while self._read(0):
                    if self._flooded(limits):
                        return Ending.FLOOD
                return Ending.EXITED
            now = time.monotonic()
            if now - start > limits.timeout:
                return Ending.TIMEOUT
            if now > weigh_at:
                spent = time.thread_time()
                if self.memory() > limits.memory:
                    return Ending.EXHAUSTED
                # Finding its children reads every process's entry, so on a crowded machine it is done less often.
                weigh_at = now + min(max(_MEMORY_TICK, 500 * (time.thread_time() - spent)), 4 * _MEMORY_TICK)

    def _flooded(self, limits: Limits) -> bool:
        """A flood is cut at the limit itself, so that it is the same from run to run."""
        if len(self.stdout) + len(self.stderr) <= limits.output:
            return False
        del self.stdout[limits.output :], self.stderr[limits.output :]
        return True

    def _read(self, wait: float) -> bool:
        ready = self._poll.poll(wait * 1000)
        for descriptor, _ in ready:
            if data := os.read(descriptor, 2**16):
                self._open[descriptor] += data
            else:
                self._poll.unregister(descriptor)
                del self._open[descriptor]
        return bool(ready)

    def _exited(self) -> bool:
        if self.popen.poll() is None:
            return False
        self._kill_group()
        return True

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.popen.pid, signal.SIGKILL)

    def memory(self) -> int:
        try:
            leader = psutil.Process(self.popen.pid)
            return sum(each.memory_info().rss for each in (leader, *leader.children(recursive=True)))
        except psutil.Error:
            return 0

    def end(self) -> int:
        """Kill what is left, and give the status as a shell would."""
        if self.popen.returncode is None:
            self._kill_group()
        with self.popen:
            status = self.popen.wait()
        return status if status >= 0 else 128 - status

    def outcome(self, status: int, ending: Ending, seconds: float, private: str) -> StepOutcome:
        """Take the output so far. The run's own folder is `private`: its name differs from run to run."""
        stdout, stderr = (bytes(each).replace(private.encode(), b"{dir}") for each in (self.stdout, self.stderr))
        self.stdout.clear()
        self.stderr.clear()
        if ending is not Ending.EXITED:
            status = 128 + signal.SIGKILL  # Even if it got to its own end first, which is a matter of chance.
        elif status:
            if status == 128 + signal.SIGXFSZ and b"size limit" in stderr:
                ending = Ending.FLOOD
            elif _EXHAUSTED.search(stderr[-(2**16) :]):
                ending = Ending.EXHAUSTED
        return StepOutcome("run", Stream.whole(stdout), Stream.whole(stderr), status, ending, seconds)


def execute(
    command: str,
    folder: str,
    environment: Mapping[str, str],
    limits: Limits,
    stdin: int | IO[bytes] = subprocess.DEVNULL,
    wrapper: Sequence[str] = (),
) -> StepOutcome:
    """Run a command to its end. `TMPDIR` in its environment names its own folder."""
    start = time.monotonic()
    process = Process(command, folder, environment, limits, stdin, wrapper)
    try:
        ending = process.collect(limits)
    finally:
        status = process.end()
    return process.outcome(status, ending, time.monotonic() - start, environment["TMPDIR"])
