"""What the pages of other apps show of findings."""

from collections.abc import Iterable
from typing import Any

from django import template

from smithweb.campaigns.models import Campaign, Case
from smithweb.triage.models import Cause, Finding, Member, Pending
from smithweb.triage.overview import Overview

register = template.Library()

_ON_HOME = 8


@register.inclusion_tag("triage/home.html")
def open_findings() -> dict[str, Any]:
    found = Finding.objects.open()
    newest = found.select_related("assignee").order_by("-trusted", "-reopened", "-pk")
    return {"findings": newest[:_ON_HOME], "total": found.count()}


@register.simple_tag(takes_context=True)
def overview_of(context: template.Context, campaign: Campaign) -> Overview:
    """One for all the slots of a page."""
    page: dict[Any, Any] = context.render_context.dicts[0]
    overview: Overview = page.get(Overview) or page.setdefault(Overview, Overview(campaign))
    return overview


@register.simple_tag
def with_findings(cases: Iterable[Case]) -> list[tuple[Case, Finding | None]]:
    members = Member.objects.filter(case__in=[case.pk for case in cases]).select_related("cause__finding")
    found = {each.pk: each.cause.finding for each in members.only("cause__finding__title") if each.cause}
    return [(case, found.get(case.pk)) for case in cases]


@register.simple_tag
def place_of(case: Case) -> dict[str, Any]:
    """Where grouping has put it, and what remained of it."""
    if not case.signature:
        return {}
    family = Case.objects.filter(pk=case.pk).values("pk").union(case.offshoots.values("case"))
    members = list(Member.objects.filter(case__in=family).values_list("case", "cause__finding", "known"))
    own = Cause.objects.filter(case=case).values_list("finding", flat=True)
    ids = list(dict.fromkeys([*own, *(finding for _, finding, _ in sorted(members) if finding)]))
    found = Finding.objects.in_bulk(ids)
    return {
        "findings": [found[pk] for pk in ids],
        "known": next((known for pk, _, known in members if pk == case.pk), ""),
        "waiting": not ids and Pending.objects.filter(case=case).exists(),
    }
