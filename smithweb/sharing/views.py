"""Previewing, making, opening and revoking share links, and downloading."""

import hashlib
from pathlib import Path

import msgspec
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from generator.drive.folders import folder_name
from smithweb.accounts.access import Request, demand, triager_required
from smithweb.accounts.links import absolute
from smithweb.accounts.models import Role
from smithweb.campaigns.models import Case
from smithweb.campaigns.store import keep
from smithweb.sharing.archive import archive
from smithweb.sharing.copies import Copy, Sample, of_case
from smithweb.sharing.models import Share
from smithweb.sharing.scrub import scrubbed
from smithweb.ui import fragments
from smithweb.ui.paging import paged
from smithweb.ui.problems import explained
from smithweb.ui.source import language_lexer

_STYLES = ("ui/base.css", "ui/parts.css", "ui/code.css")


def offer(request: Request, copy: Copy, subject: str, back: str) -> HttpResponse:
    """The whole of a Share page: the preview, the one-file HTML under `?file`, and on a POST the link."""
    demand(request.user, Role.TRIAGER)
    copy = scrubbed(copy)
    if "file" in request.GET:
        return _one_file(copy)
    digest = hashlib.sha256(msgspec.msgpack.encode(copy)).hexdigest()
    shares = Share.objects.filter(subject=subject).defer("copy").select_related("by").order_by("-pk")
    if request.method == "POST":
        if request.POST.get("previewed") != digest:
            messages.warning(request, "It changed after you previewed it, so nothing was shared. Look again.")
        elif not shares.filter(digest=digest).exists():
            about = {"subject": subject, "source": back, "kind": copy.kind, "title": copy.title}
            Share.objects.create(**about, copy=copy, digest=digest, by=request.user)
        return redirect(request.path)
    context = {
        "copy": copy,
        "digest": digest,
        "back": back,
        "shares": [(share, absolute(request, share.get_absolute_url())) for share in shares],
        "is_shared": any(share.digest == digest for share in shares),
        "local": not settings.PUBLIC_URL,
    }
    return render(request, "sharing/offer.html", context)


def zipped(copy: Copy) -> HttpResponse:
    return _attachment(archive(copy), "application/zip", f"{folder_name(copy.key)}.zip")


@triager_required
@explained
def share_case(request: Request, pk: int) -> HttpResponse:
    case = get_object_or_404(Case.objects.select_related("campaign", "detail"), pk=pk)
    if request.method == "POST":
        keep(case)
    return offer(request, of_case(case), f"case:{pk}", reverse("campaigns:case", args=[pk]))


@explained
def download_case(request: Request, pk: int) -> HttpResponse:
    return zipped(of_case(get_object_or_404(Case.objects.select_related("campaign", "detail"), pk=pk)))


def links(request: Request) -> HttpResponse:
    page = paged(request, Share.objects.defer("copy").select_related("by"), "-pk")
    shares = [(share, absolute(request, share.get_absolute_url())) for share in page]
    return render(request, "sharing/list.html", {"page": page, "shares": shares, "local": not settings.PUBLIC_URL})


@triager_required
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    Share.objects.filter(pk=pk).delete()
    messages.success(request, "The link is revoked, and its copy is deleted.")
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "sharing:list")


@login_not_required
@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    share = get_object_or_404(Share, token=token)
    if "file" in request.GET:
        return _one_file(share.copy)
    if "archive" in request.GET:
        return zipped(share.copy)
    return render(request, "sharing/shared.html", {"copy": share.copy, "frozen": share.created, "token": token})


@login_not_required
@never_cache
def shared_lines(request: HttpRequest, token: str, index: int) -> HttpResponse:
    copy = get_object_or_404(Share, token=token).copy
    sample = _sample(copy, index)
    marks = [sample.blame.span] if sample.blame else []
    return fragments.lines(request, sample.program.text, language_lexer(copy.language), marks, "LM"[index])


@login_not_required
@never_cache
def shared_stream(request: HttpRequest, token: str, index: int) -> HttpResponse:
    return fragments.stream(request, _sample(get_object_or_404(Share, token=token).copy, index).outcomes)


def _sample(copy: Copy, index: int) -> Sample:
    if index >= len(copy.samples):
        raise Http404
    return copy.samples[index]


def _one_file(copy: Copy) -> HttpResponse:
    """Rendered without the request, so that it holds nothing of whoever asked."""
    styles = "".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in _STYLES)
    page = render_to_string("sharing/shared.html", {"copy": copy, "frozen": timezone.now(), "styles": styles})
    return _attachment(page.encode(), "text/html; charset=utf-8", f"{folder_name(copy.key)}.html")


def _attachment(data: bytes, kind: str, name: str) -> HttpResponse:
    return HttpResponse(data, kind, headers={"Content-Disposition": content_disposition_header(True, name)})
