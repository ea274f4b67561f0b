import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.db.models.functions import Now

from generator.core.runner import Runner
from smithweb.automation.models import Webhook
from smithweb.triage import edits
from smithweb.work.models import Job
from tests.smithweb.pages import signed_in, words
from tests.smithweb.planted import HEALTHY


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.headers["X-Smithweb-Signature"], body))
        self.send_response(self.server.status)
        self.send_header("Location", self.server.url)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.received, server.status, server.url = [], 204, f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_it_is_off_until_an_administrator_sets_it_and_then_tells_of_each_new_finding(make, shell, work, listener):
    make("length")
    assert signed_in("triager").post("/automation/webhook/", {"url": listener.url}).status_code == 403
    signed_in().post("/automation/webhook/", {"url": listener.url})
    finding = make("times", cases=2, title="<!channel> wrong")
    edits.set_status(finding, "fixed", "ada")
    shell.rebuild("times")
    make("times")
    work()

    (signature, body), (_, again) = listener.received
    assert signature == f"sha256={hmac.new(Webhook.objects.get().secret.encode(), body, 'sha256').hexdigest()}"
    message = json.loads(body)
    assert (message["event"], message["finding"]["id"]) == ("finding.new", finding.pk)
    assert (
        message["text"] == f"New finding {finding}: `&lt;!channel&gt; wrong` http://testserver/findings/{finding.pk}/"
    )
    assert json.loads(again)["event"] == "finding.reopened"
    assert listener.url not in signed_in("triager").get("/automation/").text


def test_a_failed_delivery_is_shown_and_tried_again_and_no_redirect_is_followed(make, work, listener):
    client, listener.status = signed_in(), 307
    client.post("/automation/webhook/", {"url": listener.url})
    make("times")
    work()
    assert len(listener.received) == 1 and "It answered 307" in words(client.get("/automation/"))

    listener.status = 200
    Job.objects.unfinished().update(due=Now())
    work()
    assert len({json.loads(body)["id"] for _, body in listener.received}) == 1 < len(listener.received)
    assert "Delivered" in words(client.get("/automation/")) and not Job.objects.unfinished().exists()


def test_it_can_be_tested_and_turned_off(work, listener):
    client = signed_in()
    assert "should start with" in words(client.post("/automation/webhook/", {"url": "not an address"}))
    client.post("/automation/webhook/", {"url": listener.url, "test": ""})
    work()
    assert [json.loads(body)["event"] for _, body in listener.received] == ["test"]
    client.post("/automation/webhook/", {"url": ""})
    assert not Webhook.objects.exists()


def test_a_runner_that_is_named_by_its_command_is_not_told_to_the_chat(make, shell, work, listener):
    signed_in().post("/automation/webhook/", {"url": listener.url})
    nameless = Runner.of(f"TOKEN=hush-hush {shell.runner.command}")
    make("length", title=f"wc is wrong on {nameless.name}", runners=(HEALTHY, nameless))
    work()
    ((_, body),) = listener.received
    assert "hush-hush" in nameless.name and b"hush-hush" not in body
    assert json.loads(body)["finding"]["title"].startswith("wc is wrong on ")
