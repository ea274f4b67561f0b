import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from generator.core.runner import Runner
from smithweb.triage import asking, edits
from smithweb.triage.models import Finding, Trial
from tests.smithweb.pages import elements, signed_in, words
from tests.smithweb.planted import HEALTHY, fresh
from tests.smithweb.triage.found import PROGRAMS, Shell, stored


def listed(client, query=""):
    return [int(pk) for pk in re.findall(r'id="finding-(\d+)"', client.get(f"/findings/?{query}").text)]


def test_the_list_filters_and_searches(make, tmp_path):
    other = Shell(tmp_path, "length", name="other").runner
    times, suffix, length = make("times", cases=3), make("suffix"), make("length", runners=(HEALTHY, other))
    client = signed_in("triager", "ada")
    edits.set_status(suffix, "ignored", "ada")
    edits.assign(length, "ada", "ada")
    edits.add_note(times, "Blame the Tokenizer", "ada")
    expected = {
        "": [times, length],
        "sort=newest": [length, times],
        "status=ignored": [suffix],
        "status=all&q=BASENAME": [suffix],
        "q=tokenizer+wrong": [times],
        f"q=%23{length.pk}": [length],
        "runner=other": [length],
        "assignee=ada": [length],
        "assignee=-": [times],
        "language=sysy": [],
        f"campaign={times.causes.get().case.campaign_id}": [times],
    }
    assert {query: listed(client, query) for query in expected} == {
        query: [finding.pk for finding in findings] for query, findings in expected.items()
    }


@pytest.mark.parametrize("query", ["status=nope", "campaign=x", f"campaign={2**64}", "q=%00", "finding=x", "after=1"])
def test_a_wrong_filter_is_a_bad_request(db, query):
    assert signed_in().get(f"/findings/?{query}").status_code == 400


def test_next_and_previous_follow_the_list_even_after_the_finding_has_left_it(make):
    first, middle, last = make("times", cases=3), make("suffix", cases=2), make("length")
    edits.set_status(middle, "ignored", "ada")
    page = elements(signed_in().get(f"{middle.get_absolute_url()}?q=wrong"))
    links = {each["data-key"]: each.get("href") for _, each in page if "data-key" in each}
    assert (links["p"], links["n"]) == (f"/findings/{first.pk}/?q=wrong", f"/findings/{last.pk}/?q=wrong")


def test_a_bulk_action_leaves_what_someone_else_has_just_changed(make):
    times, suffix = make("times"), make("suffix")
    edits.set_status(suffix, "confirmed", "bo")
    seen = {f"status-{each.pk}": "new" for each in (times, suffix)}
    page = signed_in().post(
        "/findings/bulk/", {"finding": [times.pk, suffix.pk], "do": "status:ignored", **seen}, follow=True
    )
    assert (fresh(times).status, fresh(suffix).status) == ("ignored", "confirmed")
    assert f"Someone else has just made the status of {suffix} “confirmed”" in words(page)


def test_a_bulk_merge_keeps_the_finding_that_is_furthest_along(make):
    times, suffix = make("times"), make("suffix")
    edits.set_status(times, "ignored", "ada")
    client = signed_in()
    client.post("/findings/bulk/", {"finding": [times.pk, suffix.pk], "do": "merge"})
    assert client.get(times.get_absolute_url()).url.startswith(suffix.get_absolute_url())


def test_a_merge_from_a_duplicates_page_keeps_the_older_finding(make):
    older, newer = make("times"), make("suffix")
    merged = signed_in().post(f"/findings/{newer.pk}/merge/", {"other": f"#{older.pk}"})
    assert merged.url.startswith(older.get_absolute_url())


def test_a_refused_edit_comes_back_with_what_was_typed(make):
    finding = make("times")
    edits.rename(finding, "Theirs", "bo")
    page = signed_in().post(f"/findings/{finding.pk}/edit/", {"title": "Mine", "was": "times is wrong"})
    assert page.status_code == 409 and "“Theirs”" in words(page)
    assert next(each["value"] for _, each in elements(page) if each.get("id") == "title") == "Mine"


@pytest.mark.parametrize("action", ["edit", "note", "trust", "merge", "split", "reduce", "recheck", "bisect", "share"])
def test_a_viewer_cannot_act_on_a_finding(make, action):
    assert signed_in("viewer").post(f"/findings/{make('times').pk}/{action}/").status_code == 403


def test_a_triager_can_name_stored_runners_but_no_command(make, tmp_path, work):
    finding, client, mark = make("times"), signed_in("triager"), tmp_path / "ran"
    stored(HEALTHY)
    page = client.post(f"/findings/{finding.pk}/bisect/", {"runners": f"healthy\r\ntouch {mark}"})
    assert "There is no runner named" in words(page)
    page = client.post("/findings/recheck/", {"runner": f"touch {mark}"}, follow=True)
    assert "There is no runner named" in words(page)
    assert client.post("/playground/?language=shell", {"text": ":", "commands": f"touch {mark}"}).status_code == 403
    work()
    assert not mark.exists()


def test_markup_in_titles_and_notes_stays_text(make):
    finding, client = make("times", title="<blink>a</blink>"), signed_in()
    edits.add_note(finding, "<blink>b</blink>", "<blink>c</blink>")
    campaign = finding.causes.get().case.campaign_id
    for url in ("/", "/findings/", "/findings/recheck/", finding.get_absolute_url(), f"/campaigns/{campaign}/"):
        page = client.get(url)
        assert "<blink>a</blink>" in words(page) and "<blink" not in page.text


def test_the_report_has_what_a_tracker_needs_and_nothing_private(make, tmp_path):
    finding = make("times", title="*a* @all")
    edits.add_note(finding, "private thought", "ada")
    report = signed_in("viewer").get(f"/findings/{finding.pk}/report.md").text
    assert report.startswith("# \\*a\\* \\@all\n\n## Reproducer\n\n```sh\nexpr 3 '*' 4\n```")
    assert "## Expected\n\nOn healthy:\n\n```\n12\n```\n\n## Actual\n\nOn nightly:\n\n```\n7\n```" in report
    assert "## Versions\n\n- healthy: " in report and report.endswith("## Command\n\n```sh\nnightly prog.sh\n```\n")
    assert str(tmp_path) not in report and "private" not in report


def test_the_report_does_not_leak_a_command_that_names_a_runner_of_a_bisect(make, shell, work):
    finding, secret = make("times"), Runner.of(f"LICENCE=open-sesame {shell.file}")
    asking.bisect(finding.causes.get(), [HEALTHY, secret], "ada")
    work()
    report = signed_in().get(f"/findings/{finding.pk}/report.md").text
    assert "Affects: nightly" in report and "sesame" not in report and str(shell.file) not in report


def test_the_report_does_not_leak_the_value_of_a_flag(make, shell):
    runner = Runner.of(f"{shell.file} {{}} -O2 --licence open-sesame --key=4711 -pswordfish", "nightly --key=4711")
    report = signed_in().get(f"/findings/{make('times', runners=(HEALTHY, runner)).pk}/report.md").text
    assert report.endswith("```sh\nnightly prog.sh -O2 --licence … --key=… …\n```\n")
    assert not re.search("sesame|4711|swordfish", report)


def test_a_shared_finding_opens_for_a_stranger_without_its_notes(make, tmp_path):
    finding, client = make("times"), signed_in("triager")
    edits.add_note(finding, "private thought", "ada")
    url = f"/findings/{finding.pk}/share/"
    previewed = next(each["value"] for _, each in elements(client.get(url)) if each.get("name") == "previewed")
    link = re.search(r"/s/[\w-]+/", client.post(url, {"previewed": previewed}, follow=True).text)[0]
    page = words(Client().get(link))
    assert "times is wrong" in page and "expr 3" in page
    assert "private thought" not in page and str(tmp_path) not in page
    assert link in client.get("/shared/").text


def test_the_playground_asks_for_input_only_where_programs_read_it(db):
    pages = (signed_in().get(f"/playground/?language={name}").text for name in ("sysy", "clojure"))
    assert ['name="stdin"' in page for page in pages] == [True, False]


def test_a_pasted_program_is_run_kept_and_grouped(work, shell):
    stored(shell.runner)
    client = signed_in()
    form = {"text": PROGRAMS["true"].replace("\n", "\r\n"), "runners": ["nightly"], "commands": "dash"}
    url = client.post("/playground/?language=shell", form).url
    work()
    page = words(client.get(url))
    assert "MISMATCH" in page and "nightly" in page and not Finding.objects.exists()
    assert client.post(f"{url}keep/").url == client.post(f"{url}keep/").url
    work()
    assert Trial.objects.get().case.program().text == PROGRAMS["true"]
    assert "true" in Finding.objects.get().snippet


def test_pages_take_as_many_queries_for_many_findings_and_cases_as_for_few(make):
    finding, client = make("times", cases=2), signed_in()
    campaign = finding.causes.get().case.campaign

    def queries():
        counts = {}
        for url in ("/", "/findings/", "/findings/recheck/", finding.get_absolute_url(), f"/campaigns/{campaign.pk}/"):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(url).status_code == 200
            counts[url] = len(captured)
        return counts

    few = queries()
    for fault in PROGRAMS:
        make(fault, cases=15, campaign=campaign)
    make("times", key="other")
    assert queries() == few
