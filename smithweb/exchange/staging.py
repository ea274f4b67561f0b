"""Checks the whole of what was brought before anything is stored, and starts its import once it is confirmed."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from django.db import transaction

from generator.core.errors import SmithError
from generator.core.runner import Runner, short_name
from generator.drive.campaign import named_apart
from generator.drive.folders import ManifestRunner
from smithweb.campaigns.models import Campaign
from smithweb.exchange import bundle, failures
from smithweb.exchange.models import Import, Piece
from smithweb.runners.control import register, typed
from smithweb.triage.forms import stored_runners
from smithweb.triage.models import Finding
from smithweb.work.models import Queue
from smithweb.work.queue import enqueue

_FAILURES_PER_PIECE = _FINDINGS_PER_PIECE = 20
_MEMBERS_PER_PIECE = 50


def is_wanted(name: str) -> bool:
    return failures.is_wanted(name) or bundle.is_wanted(name)


def stage(files: Mapping[str, bytes], name: str, by: str) -> Import:
    staged = Import(name=name, by=by)
    try:
        index = bundle.index_in(files)
        pieces = _read_findings(staged, files, index) if index else _read_failures(staged, files)
    except OverflowError:
        raise SmithError(f"{name} is damaged: it holds a number that is out of range.") from None
    staged.save()
    for piece in pieces:  # One by one, so as not to keep the workers from the database. Nothing sees them yet.
        piece.whole = staged
        piece.save()
    return staged


def _pieces(kind: Piece.Kind, items: Iterable[object], most: int) -> list[Piece]:
    return [Piece.of(kind, part) for part in bundle.in_parts(map(msgspec.msgpack.encode, items), most)]


def _read_failures(staged: Import, files: Mapping[str, bytes]) -> list[Piece]:
    sources: dict[str, ManifestRunner] = {}

    def counted(failure: failures.Failure) -> failures.Failure:
        if staged.language not in ("", failure.language):
            raise SmithError(f"It holds both {staged.language} and {failure.language} programs. Import each apart.")
        staged.language, staged.cases = failure.language, staged.cases + 1
        return failure

    pieces = _pieces(Piece.Kind.FAILURES, map(counted, failures.failures(files, sources)), _FAILURES_PER_PIECE)
    if not sources:
        raise SmithError(
            f"{staged.name} holds no failures (such as seed-7/prog.clj beside runner-0.stdout) and no exported "
            "findings. To check plain programs, start a campaign on a corpus."
        )
    staged.sources = tuple(sources.values())
    return pieces


def _read_findings(staged: Import, files: Mapping[str, bytes], index: bundle.Index) -> list[Piece]:
    here = set(Finding.objects.values_list("uid", flat=True))
    new = [finding for finding in index.findings if finding.uid not in here]
    keys = {(finding.language, cause.key) for finding in new for cause in finding.causes}
    staged.origins, staged.findings, staged.present = tuple(index.origins), len(new), len(index.findings) - len(new)

    def is_new(member: bundle.Member) -> bool:
        wanted = (index.origins[member.origin].language, member.cause) in keys
        staged.cases += wanted
        return wanted

    wanted = (member for member in bundle.members_in(files, index) if is_new(member))
    members = _pieces(Piece.Kind.MEMBERS, wanted, _MEMBERS_PER_PIECE)
    if not new:
        raise SmithError("Every finding in it is here already." if index.findings else "It holds no findings.")
    return [*_pieces(Piece.Kind.FINDINGS, new, _FINDINGS_PER_PIECE), *members]


def guess(staged: Import, source: ManifestRunner) -> str:
    """What to offer as the runner behind an output: a stored one's name, or else how to make it."""
    stored = stored_runners(staged.language)
    same = [name for name, runner in stored.items() if source.command == runner.definition.command]
    return source.name if source.name in stored else same[0] if same else source.short or source.command


def here(language: str, runner: Runner) -> Runner | None:
    """The stored runner that takes an exported one's place."""
    stored = stored_runners(language).get(runner.name)
    return stored.definition if stored else None


@transaction.atomic
def start(staged: Import, runners: Sequence[str] = ()) -> Import:
    """For failures, `runners` has a stored runner's name or a command for each of the sources."""
    staged = Import.objects.select_for_update().get(pk=staged.pk)
    if staged.started:
        return staged
    staged.origins = tuple(
        msgspec.structs.replace(origin, runners=tuple(here(origin.language, each) or each for each in origin.runners))
        for origin in staged.origins
    )
    if staged.sources:
        staged.campaign = Campaign.objects.create(
            name=f"Import of {staged.name}",
            language=staged.language,
            runners=_runners(staged, runners),
            source=Campaign.Source.IMPORTED,
            state=Campaign.State.RUNNING,
            preparations=1,
            total=staged.cases,
        )
    queue, group = (Queue.CAMPAIGN, staged.campaign.group) if staged.campaign else (Queue.WAITING, "")
    staged.job = enqueue("import", {"import": staged.pk}, queue, title=f"Import {staged}", group=group)
    staged.started = True
    staged.save()
    return staged


def _runners(staged: Import, given: Sequence[str]) -> tuple[Runner, ...]:
    texts = [text.strip() for text in given]
    if len(texts) != len(staged.sources) or not all(texts):
        raise SmithError("Say which runner each output came from.")
    stored, chosen = stored_runners(staged.language), []
    for source, text in zip(staged.sources, texts, strict=True):
        name = short_name(source.name if text in (source.command, source.short) else text)
        chosen.append((stored.get(text) or register(staged.language, typed(text, name))).definition)
    return named_apart(chosen)
