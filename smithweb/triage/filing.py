"""Puts a triaged case into its findings. Callers are in a transaction, and hold the language's `Lock`."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from django.db.models import F, Sum, Value
from django.db.models.functions import Greatest

from generator.core.evidence import Blame
from generator.drive import case as engine
from generator.drive import cause as found
from generator.judge.baseline import Standing, replayed_standing, standing, suspects
from smithweb.campaigns import store
from smithweb.campaigns.models import Campaign, Case, Detail, Status
from smithweb.triage import results
from smithweb.triage.backlog import REMAINDER, REPRODUCER
from smithweb.triage.models import Cause, Event, Finding, Hit, Member
from smithweb.triage.sides import Sides
from smithweb.triage.signals import finding_opened

_TITLE, _SNIPPET, _SEARCHED = 300, 200, 8000


def file(row: Case, case: engine.Case, causes: Sequence[found.Cause]) -> None:
    """The first cause is the row's own. Each later one gets what remained of the program, as a case of its own."""
    new = list({each.key: each for each in reversed(causes) if not each.known}.values())
    new.sort(key=list(causes).index)
    if not new or new[0].case.program != case.program:
        names = dict.fromkeys(name for each in causes for name in each.known)
        Member.objects.create(case=row, known=", ".join(names))
    for index, each in enumerate(new):
        own = index == 0 and each.case.program == case.program
        member = row if own else store.add_offshoot(row, each.case, REMAINDER)
        _note_blame(member, each.blame)
        cause, opened = _cause_for(member, each)
        join(cause, member, row)
        _note_builds(cause, each, row)
        if opened:
            finding_opened.send(Finding, finding=Finding.objects.get(pk=cause.finding_id), again=False)


def _note_builds(cause: Cause, each: found.Cause, row: Case) -> None:
    campaign, at = row.campaign, row.detail.created
    if each.signature == cause.case.detail.signature:
        results.met(cause, each.case.outcomes, at, str(campaign))
        return
    # The same bug with another split, so the reproducer's sides say nothing of who has it here.
    wrong = suspects(
        each.signature, [name for side in each.signature.sides for name in side.runners], campaign.baseline
    )
    for outcome in each.case.outcomes:
        if outcome.runner in wrong:
            results.reopen(cause, outcome, at, f"in {campaign}")


def _note_blame(case: Case, blame: Blame | None) -> None:
    if blame:
        Detail.objects.filter(case=case).update(blamed=True, blame=blame)


def _cause_for(member: Case, each: found.Cause) -> tuple[Cause, bool]:
    """With whether it opens a finding."""
    language, reduced = member.campaign.language, each.reproducer
    cause = Cause.objects.filter(language=language, key=each.key).select_related("case__detail").first()
    if cause and not (reduced and is_better(cause, reduced)):
        return cause, False
    cause = cause or Cause(language=language, key=each.key, form=found.FORM)
    cause.title, cause.operation = each.title[:_TITLE], each.operation
    set_reproducer(cause, member, each.case, reduced)
    opened = False
    if not cause.pk:
        # The same program with the same wrong answer is the same bug, whatever the runners are called.
        twin = Cause.objects.filter(language=language, fingerprint=cause.fingerprint).order_by("pk").first()
        opened = twin is None
        cause.finding = cause.home = twin.finding if twin else Finding.objects.create(language=language)
        if opened:
            Event.objects.create(finding=cause.finding, text=f"found it in {member.campaign}, {member}")
    save_reproducer(cause)
    return cause, opened


def is_better(cause: Cause, reduced: found.Reproducer) -> bool:
    return cause.tokens is None or (reduced.confirmed, -reduced.tokens) > (cause.confirmed, -cause.tokens)


def set_reproducer(cause: Cause, member: Case, case: engine.Case, reduced: found.Reproducer | None) -> None:
    """What `member` was reduced to, or else the member itself. `save_reproducer` comes next."""
    cause.case, cause.confirmed = member, case.confirmed
    if reduced:
        signature = reduced.signature
        smaller = engine.Case(
            case.key, signature.kind.verdict, signature, reduced.program, reduced.outcomes, confirmed=reduced.confirmed
        )
        if reduced.program != case.program:
            case, cause.case = smaller, store.add_offshoot(member, smaller, REPRODUCER)
            _note_blame(cause.case, reduced.blame)
        cause.tokens, cause.confirmed = reduced.tokens, reduced.confirmed
        cause.reproduced, cause.attempts = reduced.reproduced, reduced.attempts
    assert case.program and case.signature
    store.keep(member)
    store.keep(cause.case)
    sides = Sides.of(member.campaign.get_language(), case, member.campaign.baseline)
    if cause.pk and not cause.sides.guessed and sides.choices:  # Who is right was settled on the last reproducer.
        sides = next((sides.trusting(name) for name in cause.sides.right if name in sides.readings), sides)
    cause.sides, cause.guessed, cause.text = sides, sides.guessed, case.program.text[:_SEARCHED]
    cause.confirmed &= not sides.unstable or cause.reproduced > 1
    facts = (case.program.text, case.program.stdin, sorted(set(sides.readings.values())))
    cause.fingerprint = hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def save_reproducer(cause: Cause) -> None:
    cause.save()
    results.start(cause)
    sum_up(Finding.objects.get(pk=cause.finding_id))


def join(cause: Cause, member: Case, source: Case) -> None:
    """`source` is the case that the campaign checked: the member, or the one that it is a remainder of."""
    Member.objects.create(case=member, cause=cause)
    store.mark_duplicates([member.pk, source.pk])
    Cause.objects.filter(pk=cause.pk).update(count=F("count") + 1)
    Finding.objects.filter(pk=cause.finding_id).update(
        count=F("count") + 1, last_seen=Greatest("last_seen", Value(source.detail.created))
    )
    tally(cause, member, source)


def tally(cause: Cause, member: Case, source: Case, change: int = 1) -> None:
    campaign, program, signature = source.campaign, source.detail.program, member.detail.signature
    hit = Hit.objects.filter(campaign=campaign, cause=cause).first() or Hit(campaign=campaign, cause=cause)
    hit.count += change
    features = Counter[str](hit.features)
    features.update(dict.fromkeys(program.features if program else (), change))
    hit.features = +features
    if change > 0 and source.position is not None:
        hit.first = source.position if hit.first is None else min(hit.first, source.position)
    if campaign.baseline and signature and not hit.standing:
        hit.standing = (_known_standing(cause, campaign) or standing(signature, campaign.baseline)).value
    hit.save()


def _known_standing(cause: Cause, campaign: Campaign) -> Standing | None:
    """By its reproducer, which may show that the baseline is the one that is wrong."""
    if cause.sides.readings.keys() != {runner.name for runner in campaign.runners}:
        return None
    language, program, outcomes = campaign.get_language(), cause.case.program(), cause.case.outcomes(whole=True)
    return replayed_standing(language, program, outcomes, campaign.baseline, cause.sides.wrong_answers)


def sum_up(finding: Finding) -> None:
    """Bring what lists show of it up to date with its causes."""
    causes = finding.own_first()
    lead = causes[0]
    finding.title = finding.title if finding.renamed else lead.title
    finding.snippet = _on_one_line(lead) if lead.tokens is not None else ""
    finding.verdict = Status.UNSTABLE if lead.sides.unstable else lead.case.status
    finding.trusted = any(cause.confirmed for cause in causes)
    finding.count = finding.causes.aggregate(count=Sum("count"))["count"]
    finding.save(update_fields=["title", "snippet", "verdict", "trusted", "count"])


def _on_one_line(cause: Cause) -> str:
    """Without comments, unless the fault is in one, and with what cannot be seen escaped."""
    comment, lines = cause.case.campaign.get_language().comment, cause.text.split("\n")
    code = [line for line in lines if line.strip() and not line.startswith(comment)] or lines
    text = " ".join(filter(None, " ".join(code).split(" ")))
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:_SNIPPET])[:_SNIPPET]
