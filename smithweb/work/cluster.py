"""A django-q2 cluster, and the one task that it runs.

The database says what work there is, and a task is only a nudge: it starts a shift, in which its worker leases jobs.
Each cluster has a queue of its own, so a nudge reaches the machine that it was meant for.
"""

import logging
import multiprocessing
import os
import re
import signal
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import connection
from django_q.brokers.orm import ORM
from django_q.cluster import Sentinel
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.signals import post_spawn, pre_execute

from generator.run.priority import give_way
from generator.run.workspace import Workspace
from smithweb.work.models import Job, Queue, Worker
from smithweb.work.perform import OUTAGE, Performer
from smithweb.work.queue import take_back

T = TypeVar("T")

SHIFT_SECONDS = 60
IDLE_HOST_SECONDS = 300

_SECRET = re.compile(r"^(DATABASE_URL$|PG[A-Z]|DJANGO_)|SECRET|PASSWORD|CREDENTIAL|TOKEN|_KEY$")
_log = logging.getLogger(__name__)

_performer: Performer
_idle: threading.Timer | None = None


class Broker(ORM):  # type: ignore[misc]
    def dequeue(self) -> Any:
        """Or django-q2 would answer an outage with a traceback and ten seconds of sleep."""
        return _patiently(super().dequeue)


def queue_name(machine: uuid.UUID, queue: Queue) -> str:
    return f"{queue.value}-{machine}"


def runner_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _SECRET.search(name.upper())}


def run(machine: uuid.UUID, queue: Queue, size: int) -> None:
    """It never returns: its supervisor ends it by killing its process group."""

    def join(**_: object) -> None:
        global _performer
        signal.signal(signal.SIGINT, signal.default_int_handler)  # django-q2 ignores it, which runners would inherit.
        worker = _patiently(lambda: Worker.objects.get_or_create(machine_id=machine, pid=os.getpid(), queue=queue)[0])
        _performer = Performer(worker, Workspace(runner_environment()))

    def pass_receipt(func: object, task: dict[str, Any], **_: object) -> None:
        if func is shift:
            task["kwargs"]["receipt"] = task.pop("ack_id")

    if queue == Queue.CAMPAIGN:
        give_way()  # To pages, and to work that a person waits for.
    post_spawn.connect(join)
    pre_execute.connect(pass_receipt)
    Conf.WORKERS, Conf.SCHEDULER = size, queue == Queue.WAITING
    multiprocessing.set_start_method("fork", force=True)
    Sentinel(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4(), Broker(queue_name(machine, queue)))


def shift(receipt: int) -> None:
    """It ends after a while, even amid work, so that django-q2's scheduled tasks get their turn."""
    global _idle
    if _idle:
        _idle.cancel()
    me = Worker.objects.filter(pk=_performer.worker.pk)
    _patiently(lambda: me.update(on_shift=True))
    # Acknowledged now, so that the nudges left in the queue are those that nobody has answered.
    _patiently(lambda: OrmQ.objects.filter(pk=receipt).delete())
    try:
        _work_until(time.monotonic() + SHIFT_SECONDS)
    finally:
        _patiently(_give_back)
        _patiently(lambda: me.update(on_shift=False))
        _idle = threading.Timer(IDLE_HOST_SECONDS, _performer.workspace.rest)
        _idle.start()


def _work_until(end: float) -> None:
    worker, nap = _performer.worker, 0.0
    while time.monotonic() < end:
        try:
            if _performer.step():
                nap = 0.0
                continue
            if not nap:
                Worker.objects.filter(pk=worker.pk).update(speed=0)
        except OUTAGE as error:
            _log.warning("A worker waits for the database: %s", str(error).partition("\n")[0])
            _reconnect()
            _patiently(_give_back)
        nap = min(nap + 0.01, 0.1 if worker.queue == Queue.WAITING else 0.25)
        time.sleep(nap)


def _give_back() -> None:
    take_back(Job.objects.filter(worker=_performer.worker))


def _patiently(query: Callable[[], T]) -> T:
    while True:
        try:
            return query()
        except OUTAGE:
            _reconnect()


def _reconnect() -> None:
    connection.close()
    time.sleep(0.5)
