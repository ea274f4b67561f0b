"""Posts each new or reopened finding to the address that an administrator has set."""

import hmac
import html
import uuid
from typing import Any

import msgspec
import requests
from django.conf import settings
from django.db.models.functions import Now
from django.dispatch import receiver

from generator import __version__
from generator.core.errors import SmithError
from smithweb.automation.models import Webhook
from smithweb.exchange import rows
from smithweb.sharing.scrub import scrubbed
from smithweb.triage.models import Finding
from smithweb.triage.report import copy_of
from smithweb.triage.signals import finding_opened
from smithweb.work.lease import Lease
from smithweb.work.models import Job, Queue
from smithweb.work.queue import enqueue, handler

TEST = "test"
RETRY_SECONDS = (10, 60, 600, 3600)
_TIMEOUT = 5


@receiver(finding_opened)
def _announce(finding: Finding, again: bool, **_: object) -> None:
    if Webhook.objects.exists():
        payload = {"event": "finding.reopened" if again else "finding.new", "finding": finding.pk}
        enqueue("webhook", {**payload, "id": uuid.uuid4().hex}, Queue.BACKGROUND, title=f"Announce finding {finding}")


def send_test() -> Job:
    payload = {"event": TEST, "id": uuid.uuid4().hex}
    return enqueue("webhook", payload, Queue.WAITING, title="Test the webhook", key="webhook:test")


@handler("webhook")
def deliver(lease: Lease) -> None:
    if not (hook := Webhook.objects.first()):
        return
    problem = _post(hook, msgspec.json.encode(_message(hook, lease.payload)))
    Webhook.objects.filter(pk=hook.pk, url=hook.url).update(tried=Now(), problem=problem)
    tries = lease.payload.get("tries", 0)
    if problem and lease.payload["event"] != TEST and tries < len(RETRY_SECONDS):
        lease.postpone(RETRY_SECONDS[tries], payload=lease.payload | {"tries": tries + 1})
    elif problem:
        raise SmithError(problem)


def _message(hook: Webhook, payload: dict[str, Any]) -> dict[str, Any]:
    """`text` is what Slack and Mattermost show. Escaped as they ask, a title cannot mention anyone."""
    message = {"id": payload["id"], "event": payload["event"], "text": "This is a test from Smithweb."}
    if payload["event"] == TEST:
        return message
    finding = Finding.objects.get(pk=payload["finding"])
    link = (settings.PUBLIC_URL or hook.origin) + finding.get_absolute_url()
    title = scrubbed(copy_of(finding, finding.own_first()[0])).title  # It can name a runner by its command.
    quoted = html.escape(title, quote=False).replace("`", "'")
    text = f"{payload['event'].removeprefix('finding.').capitalize()} finding {finding}: `{quoted}` {link}"
    return message | {"text": text, "link": link, "finding": rows.finding(finding) | {"title": title}}


def _post(hook: Webhook, body: bytes) -> str:
    """What went wrong, if anything. It never quotes the address, which is often a secret."""
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"smithweb/{__version__}",
        "X-Smithweb-Signature": f"sha256={hmac.new(hook.secret.encode(), body, 'sha256').hexdigest()}",
    }
    try:
        with requests.post(
            hook.url, body, headers=headers, timeout=_TIMEOUT, allow_redirects=False, stream=True
        ) as reply:
            return "" if 200 <= reply.status_code < 300 else f"It answered {reply.status_code}."
    except requests.RequestException as error:
        return f"It could not be reached ({type(error).__name__})."
