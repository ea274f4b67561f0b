"""Lets a process, and all that it runs, give way to the rest of the machine.

Linux shares the processor among sessions first, and heeds `nice` only within each. So the runs of a process that gives
way stay in its session.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

NICE = 5

_giving_way = False


def give_way() -> None:
    """For the leader of a session that has no terminal, which runs could otherwise reach."""
    global _giving_way
    _giving_way = True
    os.nice(NICE)
    with suppress(OSError):  # Only Linux has it.
        Path("/proc/self/autogroup").write_text(str(NICE))


def apart() -> dict[str, Any]:
    """The arguments with which `Popen` starts a process group."""
    return {"process_group": 0} if _giving_way else {"start_new_session": True}
