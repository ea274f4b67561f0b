"""Makes a stored campaign ready on this machine, or says why it cannot run here."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from django.conf import settings

from generator.core.runner import Build
from generator.drive.case import Case, Key
from generator.drive.check import Checker
from generator.drive.corpus import Corpus
from generator.drive.source import Generated, Source
from generator.run.builds import has_changed
from generator.run.limits import Limits
from generator.run.panel import Panel
from smithweb.campaigns.models import Campaign, Upload
from smithweb.runners.local import panel_here, refusing
from smithweb.work.lease import Lease, Refused

_MAX_READY = 32


@dataclass
class Ready:
    """What a worker keeps of a campaign between jobs."""

    checker: Checker
    source: Source | None = None
    speed: float = 0.0
    most: int = 1
    """How many programs its next chunk may hold."""
    signatures: set[str] = field(default_factory=set)


_ready: dict[object, Ready] = {}
"""The one used longest ago comes first."""


def checker_for(lease: Lease, campaign: Campaign) -> Checker:
    """On the campaign's builds; or, on the machine that prepared it, on whatever they have become.

    Raises `Refused` on a machine that has other versions.
    """
    return ready_for(lease, campaign).checker


def ready_for(lease: Lease, campaign: Campaign) -> Ready:
    key = (lease.workspace, campaign.pk, campaign.created, campaign.preparations)
    ready = _ready.pop(key, None)
    if not ready or any(map(has_changed, ready.checker.panel.builds)):
        ready = Ready(_checker(lease, campaign))
    _ready[key] = ready
    if len(_ready) > _MAX_READY:
        del _ready[next(iter(_ready))]
    return ready


def at_home(lease: Lease, campaign: Campaign) -> bool:
    """On the machine that prepared it, another build is a rebuild. On any other, it is the wrong one."""
    return lease.worker.machine.place == campaign.prepared_at


def _checker(lease: Lease, campaign: Campaign) -> Checker:
    with refusing():
        language = campaign.get_language()
    if at_home(lease, campaign) and not any(map(has_changed, campaign.builds)):
        # No need to start each runner and ask it again.
        limits = Limits(campaign.timeout)
        panel = Panel(language, campaign.runners, lease.workspace, limits, warm=campaign.warm, builds=campaign.builds)
    else:
        panel = panel_here(lease.workspace, language, campaign.runners, campaign.timeout, warm=campaign.warm)
    if not at_home(lease, campaign) and (difference := _other_build(campaign, panel.builds)):
        raise Refused(difference)
    lease.worker.machine.refusals.filter(group=campaign.group).delete()
    confirmed = campaign.signatures.filter(confirmed=True).values_list("key", flat=True)
    return Checker(panel, known=campaign.excuse_known, confirmed=confirmed if campaign.preparations == 1 else ())


def _other_build(campaign: Campaign, builds: Sequence[Build]) -> str:
    """How these builds differ from the campaign's, if they do.

    A release is installed anew on each machine, so it need only report the same version. A short form that holds a
    path names someone's own code, whose version says too little.
    """
    for runner, theirs, ours in zip(campaign.runners, campaign.builds, builds, strict=False):
        if ours.version != theirs.version:
            return f"{runner.name} gives its version as {ours.version!r} here, and the campaign has {theirs.version!r}."
        release = runner.short and "/" not in runner.short and ours.version
        if ours.digest != theirs.digest and not release:
            return f"{runner.name} is another build here ({ours.digest}) than the campaign has ({theirs.digest})."
    return ""


def source_for(lease: Lease, campaign: Campaign) -> Source:
    ready = ready_for(lease, campaign)
    if ready.source is None:
        source, digest = find_source(campaign)
        if digest != campaign.corpus_digest:
            raise Refused("The corpus holds other files here than when the campaign began.")
        ready.source = source
    return ready.source


def find_source(campaign: Campaign) -> tuple[Source, str]:
    """With a digest that is equal on machines whose corpus lists the same files."""
    with refusing():
        campaign.check_generator()
        if campaign.source == Campaign.Source.SEEDS:
            return Generated(campaign.get_seeds()), ""
        language = campaign.get_language()
        corpus = Corpus.find(language, [*campaign.corpus, *_uploaded(campaign)])
        digest = hashlib.sha256()
        for key in corpus.keys():  # noqa: SIM118
            digest.update(ascii(portable(key)).encode())
        return corpus, digest.hexdigest()


def portable(key: Key) -> Key:
    """A file under `SMITH_HOME` is named as on every machine, and an upload by its own name."""
    if isinstance(key, int):
        return key
    if key.startswith(uploads := f"{_upload_folder()}/"):
        return key.removeprefix(uploads).partition("/")[2]
    return key.removeprefix(f"{settings.SMITH_HOME}/")


def portable_case(case: Case) -> Case:
    key = portable(case.key)
    return case if key == case.key else replace(case, key=key, aside=case.aside.replace(str(case.key), str(key)))


@cache
def _upload_folder() -> Path:
    """One for each database, since several may share a home."""
    database = repr([settings.DATABASES["default"][part] for part in ("HOST", "PORT", "NAME")])
    return Path(settings.SMITH_HOME, "uploads", hashlib.sha256(database.encode()).hexdigest()[:8])


def _uploaded(campaign: Campaign) -> Iterator[str]:
    """Uploads share a folder, so that a program finds its companions."""
    uploads = list(campaign.uploads.defer("data").order_by("pk"))
    digest = hashlib.sha256(repr([(each.name, each.digest) for each in uploads]).encode()).hexdigest()[:16]
    folder = _upload_folder() / f"{campaign.pk}-{digest}"
    for upload in uploads:
        if not (folder / upload.name).exists():
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as partial:
                Path(partial, "file").write_bytes(upload.data)
                Path(partial, "file").replace(folder / upload.name)
    if uploads:
        yield str(folder)


def forget_uploads() -> None:
    """Remove this machine's copies of uploads that have left the database."""
    for folder in _upload_folder().glob("[0-9]*-*"):
        if not Upload.objects.filter(campaign=int(folder.name.partition("-")[0])).exists():
            shutil.rmtree(folder, ignore_errors=True)
