"""What people do to findings. Each raises `SmithError`, for the page to show, if it cannot be done."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import F

from generator.core.errors import SmithError
from smithweb.accounts.models import User
from smithweb.campaigns.examine import start_reduction
from smithweb.campaigns.models import Case
from smithweb.triage import filing, results
from smithweb.triage.backlog import REMAINDER
from smithweb.triage.models import Cause, Event, Finding, Lock, Member

MAX_TITLE, MAX_URL, MAX_NOTE = 300, 2000, 20_000


class Conflict(SmithError):
    """Someone else changed the same thing after this person last saw it."""


@contextmanager
def editing(finding: Finding) -> Iterator[Finding]:
    """The finding as it is now, or the one that it has been merged into, ours alone for one transaction."""
    with transaction.atomic():
        Lock.take(finding.language)
        now = Finding.objects.get(pk=finding.pk)
        yield now.merged_into or now


def _check(finding: Finding, what: str, was: str | None, now: str, wanted: str) -> bool:
    """Whether there is anything to change. `was` is the value that the person saw, if they looked."""
    if was is not None and now not in (was, wanted):
        raise Conflict(f"Someone else has just made the {what} of {finding} “{now or 'nothing'}”, so it was left so.")
    return now != wanted


def _save(finding: Finding, by: str, text: str) -> None:
    finding.save()
    Event.objects.create(finding=finding, by=by, text=text)


def set_status(finding: Finding, status: str, by: str, *, was: str | None = None) -> None:
    if status not in Finding.Status.values:
        raise SmithError(f"A status is one of {', '.join(Finding.Status.values)}.")
    with editing(finding) as finding:
        if status == Finding.Status.REPORTED and not finding.url:
            raise SmithError(f"Give the address of the report to mark {finding} as reported.")
        if _check(finding, "status", was, finding.status, status):
            before = finding.status
            finding.set_status(status)
            _save(finding, by, f"changed the status from {before} to {status}")


def set_url(finding: Finding, url: str, by: str, *, was: str | None = None) -> None:
    """A finding that is new or confirmed is then reported."""
    url = url.strip()
    if url:
        url = url if "://" in url else f"https://{url}"
        try:
            URLValidator(["http", "https"])(url if len(url) <= MAX_URL else "")
        except ValidationError:
            raise SmithError("The report's address should be a URL, such as https://example.org/issues/12.") from None
    with editing(finding) as finding:
        if _check(finding, "report's address", was, finding.url, url):
            finding.url = url
            _save(finding, by, f"linked the report {url}" if url else "removed the report's address")
        if url and finding.status in (Finding.Status.NEW, Finding.Status.CONFIRMED):
            set_status(finding, Finding.Status.REPORTED, by)
        elif not url and finding.status == Finding.Status.REPORTED:
            set_status(finding, Finding.Status.CONFIRMED, by)


def assign(finding: Finding, name: str, by: str, *, was: str | None = None) -> None:
    """To nobody if `name` is empty."""
    person = User.objects.filter(username__iexact=name.replace("\0", "").strip(), is_active=True).first()
    if name.strip() and not person:
        raise SmithError(f"There is nobody named {name[:150]!r} in the team.")
    with editing(finding) as finding:
        if _check(finding, "assignee", was, str(finding.assignee or ""), str(person or "")):
            finding.assignee = person
            _save(finding, by, f"assigned it to {person or 'nobody'}")


def rename(finding: Finding, title: str, by: str, *, was: str | None = None) -> None:
    """An empty title gives the automatic one back."""
    title = " ".join(title.split())
    if len(title) > MAX_TITLE:
        raise SmithError(f"A title has at most {MAX_TITLE} characters.")
    with editing(finding) as finding:
        if _check(finding, "title", was if finding.renamed else None, finding.title, title):
            before = finding.title
            finding.title, finding.renamed = title, bool(title)
            filing.sum_up(finding)
            _save(finding, by, f"renamed it from “{before}” to “{finding.title}”")


def add_note(finding: Finding, text: str, by: str) -> None:
    text = text.replace("\r\n", "\n").strip("\n").rstrip()
    if not 0 < len(text) <= MAX_NOTE:
        raise SmithError(f"A note has at most {MAX_NOTE:,} characters." if text else "The note is empty.")
    with editing(finding) as finding:
        Event.objects.create(finding=finding, by=by, text=text, note=True)


def trust(cause: Cause, runner: str, by: str) -> None:
    with editing(cause.finding) as finding:
        cause.refresh_from_db()
        if not any(runner in choice for choice in cause.sides.choices):
            raise SmithError("That runner's answer cannot be the right one. Reload the page.")
        results.trust(cause, runner)
        _save(finding, by, f"took the answer of {', '.join(cause.sides.right)} for the right one")


def survivor(findings: Sequence[Finding]) -> Finding:
    """The one to merge into: the furthest along, so that no open finding vanishes into a closed one; then the first."""
    order = ("reported", "confirmed", "new", "fixed", "ignored")
    return min(findings, key=lambda finding: (order.index(finding.status), finding.pk))


def merge(findings: Sequence[Finding], into: Finding, by: str) -> Finding:
    """The others keep their notes and status out of sight, so that splitting them off brings all of it back."""
    with editing(into) as into:
        others = {now.pk: now for now in (_current(each) for each in findings) if now != into}
        if not others:
            raise SmithError("Choose two or more findings to merge. These may be one already.")
        if any(other.language != into.language for other in others.values()):
            raise SmithError("Findings of different languages cannot be merged.")
        for other in others.values():
            other.causes.update(finding=into)
            Finding.objects.filter(pk__in=[other.pk, *other.merged.all().values_list("pk", flat=True)]).update(
                merged_into=into
            )
            into.url, into.assignee = into.url or other.url, into.assignee or other.assignee
            into.last_seen = max(into.last_seen, other.last_seen)
            _save(into, by, f"merged {other} ({other.status}) into {into}: “{other.title}”")
        filing.sum_up(into)
    return into


def _current(finding: Finding) -> Finding:
    now = Finding.objects.get(pk=finding.pk)
    return now.merged_into or now


def split_cause(cause: Cause, by: str) -> Finding:
    """Into the finding that it had before a merge, or else a new one. Its later cases follow it."""
    with transaction.atomic():
        Lock.take(cause.language)
        cause.refresh_from_db()
        old = cause.finding
        leaving = old.causes.filter(home=cause.home) if cause.home != old else old.causes.filter(pk=cause.pk)
        if leaving.count() == old.causes.count():
            raise SmithError("This is the finding's only reproducer. Select the cases to split off.")
        new = cause.home if cause.home != old else Finding(language=old.language, last_seen=old.last_seen)
        new.merged_into = None
        new.save()
        leaving.update(finding=new, home=new)
        _parted(old, new, by)
    return new


def split_cases(finding: Finding, cases: Sequence[int], by: User) -> Finding:
    """Into a new finding, whose reproducer is made from the first of them."""
    with editing(finding) as old:
        chosen = Member.objects.filter(cause__finding=old, case__in=cases).order_by("pk")
        members = list(chosen.select_related("cause", "case__campaign", "case__detail__parent__detail"))
        if not 0 < len(members) < old.count:
            raise SmithError("Select some of the finding's cases to split off, but not all of them.")
        first = next((member for member in members if member.case.outcomes()), None)
        if not first or not first.cause:
            raise SmithError("The outputs of these cases were dropped to save room. Run one of them again first.")
        new = Finding.objects.create(language=old.language, last_seen=first.case.detail.created)
        cause = Cause(finding=new, home=new, language=old.language, key=uuid.uuid4().hex, count=len(members))
        cause.title, cause.operation = first.cause.title, first.cause.operation
        filing.set_reproducer(cause, first.case, first.case.value(), None)
        filing.save_reproducer(cause)
        for member in members:
            assert member.cause
            Cause.objects.filter(pk=member.cause.pk).update(count=F("count") - 1)
            filing.tally(member.cause, member.case, _source(member.case), -1)
            filing.tally(cause, member.case, _source(member.case))
        chosen.update(cause=cause)
        _parted(old, new, by.username)
        start_reduction(first.case, by)
    return new


def _source(case: Case) -> Case:
    return case.detail.parent if case.detail.origin == REMAINDER and case.detail.parent else case


def _parted(old: Finding, new: Finding, by: str) -> None:
    Event.objects.create(finding=old, by=by, text=f"split {new} off")
    Event.objects.create(finding=new, by=by, text=f"split it off {old}")
    filing.sum_up(old)
    filing.sum_up(new)
