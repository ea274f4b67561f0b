from dataclasses import replace

import pytest

from generator.drive import cause as engine_cause
from generator.drive import triage as engine_triage
from smithweb.campaigns import control, store
from smithweb.campaigns.models import Campaign, Case
from smithweb.triage import backlog, edits
from smithweb.triage.jobs import group
from smithweb.triage.models import Cause, Chart, Finding, Member, Pending
from smithweb.work.models import Job
from tests.smithweb.pages import share, signed_in, words
from tests.smithweb.planted import HEALTHY, fresh
from tests.smithweb.triage.found import PROGRAMS, check, failing

TRUE, UNSET = PROGRAMS["true"], PROGRAMS["unset"]


def sections(*texts):
    """As the generator lays a script out, so that each part can be blamed and made harmless."""
    return "".join(f'({"; ".join(text.splitlines())}); echo " END $?"\n' for text in texts)


def test_failures_become_one_reduced_finding_for_each_fault_across_campaigns(work, shell):
    first = check(work, shell, sections("echo 1", TRUE), "echo fine\n", sections(UNSET, "echo 2"))
    check(work, shell, sections(TRUE, "echo 3"))

    true, unset = Finding.objects.order_by("pk")
    assert ("true" in true.snippet, true.count, true.trusted) == (True, 2, True)
    assert ("unset" in unset.snippet, unset.count) == (True, 1)
    assert "END" not in true.snippet + unset.snippet
    assert not Pending.objects.exists() and Chart.objects.get(campaign=first).waiting == 0
    assert not Job.objects.unfinished().exists()


def test_a_campaigns_list_names_each_failures_finding(work, shell):
    campaign = check(work, shell, sections(TRUE))
    edits.rename(Finding.objects.get(), "A <b>lie</b>", "ada")
    listed = signed_in("viewer").get(f"/campaigns/{campaign.pk}/", headers={"HX-Request": "true"}).text
    assert "A &lt;b&gt;lie&lt;/b&gt;" in listed.partition('id="cases"')[2]


def test_an_ignored_finding_hides_no_other_bug_in_the_same_program(work, shell):
    check(work, shell, sections(TRUE))
    edits.set_status(Finding.objects.get(), "ignored", "ada")
    campaign = check(work, shell, sections(TRUE, UNSET))

    ignored, new = Finding.objects.order_by("pk")
    assert (ignored.status, ignored.count, new.status) == ("ignored", 2, "new")
    assert "unset" in new.snippet
    remainder = Member.objects.get(cause__finding=new).case
    assert (remainder.detail.origin, remainder.detail.parent.position) == ("remainder", 0)
    page = words(signed_in().get(f"/cases/{campaign.cases.get(position=0).pk}/"))
    assert f"Finding {ignored}" in page and f"And finding {new}" in page


def test_the_same_reproducer_on_a_runner_of_another_name_joins_the_finding(make, shell):
    first = make("times")
    second = make("times", key="other", runners=(HEALTHY, replace(shell.runner, name="renamed")))
    assert (second, second.count, second.causes.count()) == (first, 2, 2)


@pytest.fixture
def flood(db, queue_workspace, shell):
    """A campaign with nothing stored yet, and a failing case for it."""
    runners = (HEALTHY, shell.runner)
    campaign = Campaign.objects.create(language="shell", runners=runners, source="imported", state="finished")
    return campaign, failing(queue_workspace, runners, TRUE)


def test_a_rare_signature_goes_before_a_flood(flood, queue_workspace, shell):
    campaign, common = flood
    rare = failing(queue_workspace, (replace(HEALTHY, name="other"), shell.runner), TRUE, key=999)
    store.add_cases(campaign, [replace(common, key=seed) for seed in range(50)])
    store.add_cases(campaign, [rare])
    waiting = backlog.unclaimed(campaign.pk, Job.objects.get())
    assert [each.case.seed for each in waiting[:3]] == [0, 999, 1]


def test_a_program_with_no_blamed_operation_goes_before_the_flood_of_its_own_signature(flood, make):
    campaign, case = flood
    make("times", campaign=campaign)
    using = {name: replace(case, program=replace(case.program, operations=(name,))) for name in ("times", "other")}
    store.add_cases(campaign, [*[using["times"]] * 200, replace(using["other"], key=999)])
    waiting = backlog.unclaimed(campaign.pk, Job.objects.get())
    assert 999 in [each.case.seed for each in waiting[:10]]


def test_two_running_jobs_claim_different_cases(flood):
    campaign, case = flood
    store.add_cases(campaign, [case] * 5)
    backlog.summon(campaign, lane=1)
    Job.objects.update(state="running")
    one, other = Job.objects.all()
    mine, theirs = backlog.claim(campaign.pk, one, 3), backlog.claim(campaign.pk, other, 3)
    assert (len(mine), len(theirs), set(mine) & set(theirs)) == (3, 2, set())
    Job.objects.filter(pk=one.pk).update(state="waiting")  # Its worker died.
    assert len(backlog.claim(campaign.pk, other, 5)) == 5


def test_a_case_that_breaks_triage_is_grouped_by_its_signature_and_the_rest_go_on(flood, work, monkeypatch):
    campaign, case = flood
    real = engine_triage.Triage.causes
    monkeypatch.setattr(
        engine_triage.Triage, "causes", lambda self, case, *more: real(self, case, *more) if case.key else 1 / 0
    )
    store.add_cases(campaign, [case, replace(case, key=1)])
    work()
    grouped = {member.case.seed: member.cause for member in Member.objects.all()}
    assert (grouped[0].title, grouped[0].tokens) == (case.signature.title, None)
    assert grouped[1].tokens and not Pending.objects.exists()


def test_a_slow_case_gives_way_to_a_running_campaign_and_is_still_reduced(flood, work, monkeypatch):
    campaign, case = flood
    monkeypatch.setattr(group, "CASE_SECONDS", 0)
    Campaign.objects.update(state="running")
    store.add_cases(campaign, [case])
    work.step()
    assert Pending.objects.get().put_back == 1 and not Finding.objects.exists()
    Campaign.objects.update(state="finished")
    work()
    assert Cause.objects.get().tokens


def test_findings_keep_status_notes_and_merges_when_the_form_of_keys_changes(work, shell, monkeypatch):
    check(work, shell, sections(TRUE), sections(UNSET))
    true, unset = Finding.objects.order_by("pk")
    edits.merge([unset], true, "ada")
    edits.set_status(true, "confirmed", "ada")
    edits.add_note(true, "Both come from the lexer.", "ada")
    keys = set(Cause.objects.values_list("key", flat=True))
    Cause.objects.update(fingerprint="")  # As if reproducers had changed too.

    monkeypatch.setattr(engine_cause, "FORM", engine_cause.FORM + 1)
    check(work, shell, sections(UNSET), sections(TRUE))

    finding = Finding.objects.listed().get()
    assert (finding, finding.status, finding.count, finding.causes.count()) == (true, "confirmed", 4, 2)
    assert finding.history().get(note=True).text == "Both come from the lexer."
    assert keys.isdisjoint(Cause.objects.values_list("key", flat=True))


def test_deleting_a_campaign_keeps_its_findings_and_share_links(work, shell):
    campaign = check(work, shell, sections(TRUE), sections(TRUE, "echo 1"), "echo fine\n")
    client, finding = signed_in(), Finding.objects.get()
    link = share(client, campaign.cases.get(position=1))
    control.delete(campaign)
    work()

    assert not Case.objects.filter(status="ok").exists()
    assert fresh(finding).count == Member.objects.count() == 2
    assert "nightly" in words(client.get(finding.get_absolute_url()))
    assert client.get(link).status_code == 200
