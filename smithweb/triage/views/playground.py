"""Runs a program that an administrator edits or pastes."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from generator.core.program import Program
from generator.core.runner import Runner
from generator.languages import registry
from smithweb.accounts.access import Request, administrator_required
from smithweb.campaigns.models import Case
from smithweb.triage import asking
from smithweb.triage.forms import PlaygroundForm
from smithweb.triage.models import Trial
from smithweb.ui import fragments
from smithweb.ui.problems import explained


@dataclass(frozen=True)
class _Start:
    """What the form is first filled with."""

    language: str
    program: Program
    runners: Sequence[Runner] = ()


def _start(request: Request, trial: Trial | None) -> _Start:
    if trial:
        return _Start(trial.language, trial.program, trial.runners)
    if number := request.GET.get("case"):
        if not (number.isascii() and number.isdecimal()):
            raise Http404
        case = get_object_or_404(Case.objects.select_related("campaign", "detail"), pk=number)
        return _Start(case.campaign.language, case.program(), case.campaign.runners)
    return _Start(registry.get(request.GET.get("language", registry.DEFAULT)).name, Program(""))


@administrator_required
@explained
def playground(request: Request, pk: int | None = None) -> HttpResponse:
    trial = None if pk is None else get_object_or_404(Trial.objects.select_related("job"), pk=pk)
    start = _start(request, trial)
    initial = {
        "text": start.program.text,
        "stdin": start.program.stdin,
        "runners": [each.name for each in start.runners],
    }
    form = PlaygroundForm(start.language, start.runners, request.POST or None, initial=initial)
    if form.is_valid():
        program = Program(form.cleaned_data["text"], form.cleaned_data.get("stdin", ""))
        return redirect(
            "triage:trial", asking.try_out(start.language, program, form.chosen(), request.user.username).pk
        )
    context = {
        "form": form,
        "trial": trial,
        "exhibits": registry.get(trial.language).exhibits(trial.program, trial.outcomes)
        if trial and trial.outcomes
        else (),
        "language": start.language,
        "languages": registry.names(),
    }
    return render(request, "triage/playground.html", context, status=422 if form.errors else 200)


@administrator_required
def stream(request: Request, pk: int) -> HttpResponse:
    return fragments.stream(request, get_object_or_404(Trial, pk=pk).outcomes)


@administrator_required
@require_POST
@explained
def keep(request: Request, pk: int) -> HttpResponse:
    return redirect("campaigns:case", asking.keep_trial(get_object_or_404(Trial, pk=pk)).pk)
