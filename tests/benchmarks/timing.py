"""Times the commands that a benchmark starts."""

import os
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Spent:
    clock: float = 0.0
    cpu: float = 0.0
    """Of the processes that ended meanwhile. Other work on the machine moves it far less than the clock."""

    @contextmanager
    def timing(self):
        before = os.times()
        yield
        after = os.times()
        self.clock += after.elapsed - before.elapsed
        self.cpu += after.children_user + after.children_system - before.children_user - before.children_system
