"""Adds, tests and retires runners."""

from dataclasses import replace
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models.functions import Now

from generator.core import runner as engine
from generator.core.errors import SmithError
from generator.languages import registry
from smithweb.runners.models import Runner
from smithweb.work.models import Queue
from smithweb.work.queue import enqueue


def typed(text: str, name: str = "", **more: object) -> engine.Runner:
    """The definition for a command or a short form, such as a release's number. `more` are its other fields.

    Only a worker reads the text, with `Language.runner`, because that may download.
    """
    plain = engine.Runner.of(text, name.strip() or engine.short_name(text))
    return replace(plain, short=text.strip(), **more)  # type: ignore[arg-type]


@transaction.atomic
def add(language: str, definition: engine.Runner) -> Runner:
    """Save it, and start its test."""
    try:
        runner = Runner.objects.create(
            language=registry.get(language).name, name=definition.name, definition=definition
        )
    except IntegrityError:
        raise SmithError(
            f"There is a runner named {definition.name!r} already. Retire it, or use another name."
        ) from None
    start_test(runner)
    return runner


def start_test(runner: Runner) -> None:
    payload, key = {"runner": runner.pk}, f"test:{runner.pk}"
    runner.job = enqueue("test", payload, Queue.WAITING, title=f"Test {runner}", key=key)
    runner.save(update_fields=["job"])


def retire(runner: Runner) -> None:
    """It is offered no more. Campaigns hold their own copies of its definition, and go on."""
    runner.retired = True
    runner.save(update_fields=["retired"])


def register(language: str, definition: engine.Runner) -> Runner:
    """The row for a runner that a preset made. It is numbered if another runner has its name."""
    for number in count(1):
        named = replace(definition, name=definition.name if number == 1 else f"{definition.name} ({number})")
        runner, _ = Runner.objects.get_or_create(
            language=language, name=named.name, retired=False, defaults={"definition": named}
        )
        if _same(runner.definition, named):
            break
    return runner


def seen_working(language: str, definition: engine.Runner, build: engine.Build, warm: bool, where: str) -> None:
    """Preparing a campaign tests its runners as well, so their rows are brought up to date."""
    rows = Runner.objects.filter(language=language, name=definition.name, retired=False)
    if (row := rows.first()) and _same(row.definition, definition) and row.build != build:
        found = {"build": build, "warm": warm, "health": Runner.Health.HEALTHY, "problem": ""}
        rows.update(definition=definition, tested=Now(), tested_on=where, **found)


def _same(one: engine.Runner, other: engine.Runner) -> bool:
    """A short form gives other commands on each machine, and a typed command loses its `short` once it is read."""
    return bool(one.short and one.short == other.short) or replace(one, short="") == replace(other, short="")
