"""Each test has a runner with a name of its own, and filters the shared server's findings by it."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from generator.run.workspace import Workspace
from smithweb.exchange.archives import zipped
from tests.smithweb.planted import HEALTHY, fresh
from tests.smithweb.triage.found import FAULTS, PROGRAMS, Shell, made, stored


@pytest.fixture
def shell(site, tmp_path):
    shell = Shell(tmp_path, *FAULTS, name=f"nightly-{uuid.uuid4().hex[:6]}")
    stored(HEALTHY, shell.runner)
    return shell


@pytest.fixture
def findings(shell):
    """Three, in the order of the list."""
    with Workspace() as workspace:
        return [
            made(workspace, shell, fault, cases=3 - index, key=f"{fault}-{shell.runner.name}", remark=shell.runner.name)
            for index, fault in enumerate(("times", "suffix", "length"))
        ]


def open_list(page, shell):
    page.goto(f"/findings/?runner={shell.runner.name}")
    return page.locator("#findings [data-row]")


def test_findings_are_triaged_by_keyboard_alone(visit, shell, findings):
    page, (times, suffix, length) = visit("triager"), findings
    rows, press, heading = open_list(page, shell), page.keyboard.press, page.get_by_role("heading", level=1)
    press("j"), press("j"), press("5")
    expect(rows).to_have_count(2)
    expect(page.locator(f"#finding-{length.pk}")).to_be_focused()
    press("k"), press("o")
    expect(heading).to_contain_text("times is wrong")
    page.wait_for_load_state()

    press("?")
    for does in ("Next finding", "Reduce further", "Share", "Mark as confirmed"):
        expect(page.get_by_role("dialog")).to_contain_text(does)
    press("Escape")
    press("2")
    expect(page.locator("#headline .tag")).to_have_text("confirmed")
    press("a")
    expect(page.locator("#history")).to_contain_text("assigned it to triager")
    press("3")
    page.keyboard.type("example.org/7\n")
    expect(page.locator("#headline .tag")).to_have_text("reported")
    press("Escape"), press("e")
    page.keyboard.type("Seen in 1.2 too")
    press("Control+Enter")
    expect(page.locator("#history .remark")).to_contain_text("Seen in 1.2 too")
    press("Escape"), press("m")
    expect(page.locator("#toast")).to_have_text("Copied")
    assert "## Reproducer" in page.evaluate("navigator.clipboard.readText()")

    for key, title in (("n", "length is wrong"), ("p", "times is wrong")):
        press(key)
        expect(heading).to_contain_text(title)
        page.wait_for_load_state()
    press("r")
    expect(page.locator("#reproducer")).not_to_contain_text("5 tokens")
    press("s")
    page.wait_for_url(re.compile("/share/"))
    assert [fresh(each).status for each in (times, suffix, length)] == ["reported", "ignored", "new"]


def test_two_people_on_one_finding_lose_nothing(visit, findings):
    ada, bo = visit("triager"), visit("triager")
    for page in (ada, bo):
        page.goto(findings[0].get_absolute_url())
    bo.get_by_label("Note").fill("Half a thought")
    bo.get_by_label("Title").fill("Half a title")
    ada.get_by_role("button", name="Confirmed").click()
    expect(ada.locator("#headline .tag")).to_have_text("confirmed")

    bo.get_by_role("button", name="Ignored").click()
    expect(bo.get_by_role("alert")).to_contain_text("Someone else has just made the status")
    expect(bo.get_by_label("Title")).to_have_value("Half a title")
    bo.get_by_role("button", name="Ignored").click()
    expect(bo.locator("#history")).to_contain_text("from confirmed to ignored")
    bo.reload()
    expect(bo.get_by_label("Note")).to_have_value("Half a thought")


def test_findings_are_merged_from_the_list_and_split_again(page, shell, findings):
    rows = open_list(page, shell)
    for finding in findings[:2]:
        page.get_by_label(f"Select {finding}", exact=True).check()
    page.get_by_role("button", name="Merge").click()
    expect(rows).to_have_count(2)
    page.get_by_role("link", name="times is wrong").click()
    expect(page.locator("#headline")).to_contain_text("5 cases")
    page.locator("#reproducers tr", has_text="suffix").get_by_role("button", name="Split off").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{findings[1]} suffix is wrong")
    expect(open_list(page, shell)).to_have_count(3)


def test_a_recheck_fills_the_grid_marks_a_fix_and_reopens(visit, shell, findings):
    page = visit("triager")
    shell.rebuild("suffix", "length")
    open_list(page, shell)
    page.get_by_role("link", name="Recheck grid").click()
    for box in page.locator("[name=runner]").all():
        box.set_checked(box.get_attribute("value") == shell.runner.name)
    page.get_by_role("button", name="Recheck 3 findings").click()
    expect(page.locator("#grid .result.fixed")).to_have_count(1)
    expect(page.locator("#grid .result.reproduces")).to_have_count(2)

    page.get_by_role("link", name="times is wrong").click()
    expect(page.locator("#headline .tag")).to_have_text("fixed")
    shell.rebuild("times")
    page.get_by_role("button", name="Recheck").click()
    expect(page.locator("#headline .tag")).to_have_text("reopened")


def test_an_imported_archive_is_triaged_and_its_reproducer_edited(page, shell):
    def choose(files):
        archive = {"name": "failures.zip", "mimeType": "application/zip", "buffer": zipped(files.items()).read()}
        page.get_by_label("Upload an archive").set_input_files(archive)
        page.get_by_role("button", name="Read it").click()

    files = {"seed-7/prog.sh": PROGRAMS["true"], "seed-7/runner-0.stdout": "0\n", "seed-7/runner-1.stdout": "3\n"}
    page.goto("/import/")
    choose(files | {"../out": ""})
    expect(page.get_by_role("alert")).to_contain_text("leads out of the archive")
    choose(files)
    page.get_by_label("runner-0").fill("healthy")
    page.get_by_label("runner-1").fill(shell.runner.name)
    page.get_by_role("button", name="Import").click()
    page.locator("#found [data-row] a").first.click()
    expect(page.locator("#reproducer")).to_contain_text("true")

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Program").fill("echo agreed\n")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#outputs")).to_contain_text("The runners agree")
    page.get_by_role("button", name="Keep as a case").click()
    expect(page.locator("#program")).to_contain_text("echo agreed")


@pytest.mark.parametrize(
    ("role", "triages", "administers"), [("viewer", 0, 0), ("triager", 1, 0), ("administrator", 1, 1)]
)
def test_each_role_is_offered_and_allowed_only_its_own(visit, shell, findings, role, triages, administers):
    page = visit(role)
    expect(open_list(page, shell)).to_have_count(3)
    expect(page.get_by_role("button", name="Merge")).to_have_count(triages)
    page.get_by_role("link", name="times is wrong").click()
    expect(page.get_by_role("button", name="Copy report")).to_be_visible()
    for name in ("Ignored", "Add note", "Recheck", "Reduce further"):
        expect(page.get_by_role("button", name=name)).to_have_count(triages)
    expect(page.get_by_role("link", name="Edit")).to_have_count(administers)

    headers = {"X-CSRFToken": next(each["value"] for each in page.context.cookies() if "csrf" in each["name"])}
    sent = page.request.post(f"/findings/{findings[0].pk}/edit/", form={"status": "ignored"}, headers=headers)
    assert (sent.status, fresh(findings[0]).status) == ((200, "ignored") if triages else (403, "new"))
    for url in ("/playground/", "/import/", "/team/"):
        assert page.goto(url).status == (200 if administers else 403)
    page.goto("/automation/")
    expect(page.get_by_role("heading", name="Webhook")).to_have_count(administers)


def test_a_finding_is_taken_by_a_plain_form_too(visit, findings):
    page = visit("triager")
    page.goto(findings[0].get_absolute_url())
    page.get_by_role("button", name="Take it").evaluate("button => button.form.submit()")
    expect(page.locator("#history")).to_contain_text("assigned it to triager")
