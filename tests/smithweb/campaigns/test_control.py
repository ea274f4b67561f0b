import io
import zipfile

import pytest
from django.db.models.functions import Now

from generator.core.errors import SmithError
from generator.core.runner import Runner
from generator.drive import bounded
from generator.languages import registry
from smithweb.campaigns import control, store
from smithweb.campaigns.jobs import check
from smithweb.campaigns.models import Campaign, Case, Status
from smithweb.runners import models as stored
from smithweb.work import queue
from smithweb.work.models import Job, Queue
from tests.smithweb.hands import Hands
from tests.smithweb.pages import signed_in, words
from tests.smithweb.planted import HEALTHY, fresh, launch, seeds_of

pytestmark = pytest.mark.usefixtures("untriaged")


def part_way(work, campaign):
    work(until=lambda: fresh(campaign).done)
    assert fresh(campaign).state == "running"


def script(path, body='exec dash "$1"'):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return Runner.of(str(path), "mine")


def test_every_seed_is_recorded_once_and_only_failures_keep_their_text(work):
    campaign = launch("-2-17,100")
    work()
    campaign = fresh(campaign)
    assert (campaign.state, campaign.ok, campaign.mismatch, campaign.progress) == ("finished", 19, 2, 1)
    assert seeds_of(campaign) == [*range(-2, 18), 100]
    assert seeds_of(campaign, status=Status.MISMATCH) == seeds_of(campaign, detail__isnull=False) == [7, 17]
    assert [campaign.position_of(seed) for seed in (-9, 0, 50, 100)] == [0, 2, 20, 20]
    assert [(each.count, each.confirmed) for each in campaign.signatures.all()] == [(2, True)]
    assert campaign.ticks.last().counts == campaign.counts
    assert not control.jobs_of(campaign, "check").unfinished().exists()
    healthy, faulty = campaign.cases.get(seed=7).outcomes()
    assert faulty.last.stdout.head == b"wrong\n" + healthy.last.stdout.head


def test_statistics_count_each_program_once(work):
    campaign = launch("0-9", [HEALTHY])
    work()
    language = campaign.get_language()
    used = [name for seed in range(10) for name in language.generate(seed, campaign.get_options()).features]
    assert used
    assert fresh(campaign).statistics.features == {name: used.count(name) for name in used}


def test_a_preset_makes_its_runners_on_the_worker_and_lists_them(work):
    campaign = launch("0", runners=())
    assert (campaign.state, campaign.runners) == ("preparing", ())
    work()
    names = {runner.name for runner in fresh(campaign).runners}
    assert len(names) > 1
    assert set(stored.Runner.objects.filter(health="healthy").values_list("name", flat=True)) == names
    again = control.launch_again(fresh(campaign))
    work()
    assert (fresh(again).runners, fresh(again).done) == (fresh(campaign).runners, 1)
    assert stored.Runner.objects.count() == len(names)


def test_a_time_budget_ends_a_campaign_with_no_gap_in_its_seeds(work):
    campaign = launch("", [HEALTHY], first_seed=1000, time_budget=0.1)
    work()
    campaign = fresh(campaign)
    assert campaign.state == "finished"
    assert seeds_of(campaign) == list(range(1000, 1000 + campaign.cursor))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seeds": "9-1"}, "runs backwards"),
        ({"seeds": " "}, "Give seeds, a time budget or a corpus"),
        ({"time_budget": float("nan")}, "positive number"),
        ({"timeout": 0}, "positive number"),
        ({"corpus": ["somewhere"]}, "not both"),
        ({"options": {"no_such": True}}, "no option --no-such"),
        ({"preset": "none"}, "has no preset"),
    ],
)
def test_a_campaign_that_cannot_work_is_refused_and_not_saved(db, settings, message):
    with pytest.raises(SmithError, match=message):
        launch(**settings)
    assert not Campaign.objects.exists()
    assert not Job.objects.exists()


def test_a_missing_command_fails_the_campaign_before_any_seed_and_it_resumes_once_installed(work, tmp_path):
    campaign = launch("0-2", [HEALTHY, Runner.of(str(tmp_path / "shell"), "mine")])
    work()
    assert (fresh(campaign).state, fresh(campaign).done) == ("failed", 0)
    assert "'mine' was not found" in fresh(campaign).message
    script(tmp_path / "shell")
    control.resume(campaign)
    work()
    assert (fresh(campaign).state, fresh(campaign).ok) == ("finished", 3)


def test_stopping_amid_a_chunk_and_resuming_loses_and_repeats_nothing(work, monkeypatch):
    campaign = launch("0-11")
    record = check._record

    def stop_first(lease, *rest, **more):
        if lease.payload["start"] and not stopped:
            stopped.append(control.stop(campaign))
        record(lease, *rest, **more)

    stopped = []
    monkeypatch.setattr(check, "_record", stop_first)
    work()
    assert (campaign.state, fresh(campaign).done) == ("stopped", 1)
    assert campaign.cursor > 1
    control.resume(campaign)
    work()
    assert (fresh(campaign).state, seeds_of(campaign)) == ("finished", list(range(12)))


def test_a_chunk_that_overruns_is_shared_out_again(work, monkeypatch):
    monkeypatch.setattr(check, "OVERRUN", 0)
    campaign = launch("0-11")
    work()
    assert (fresh(campaign).state, seeds_of(campaign)) == ("finished", list(range(12)))


def test_a_rebuilt_runner_pauses_the_campaign_and_resuming_goes_on_with_the_new_build(work, tmp_path):
    campaign = launch("0-5", [HEALTHY, script(tmp_path / "shell")])
    part_way(work, campaign)
    script(tmp_path / "shell", 'echo new; exec dash "$1"')
    work()
    assert (fresh(campaign).state, fresh(campaign).done) == ("paused", 1)
    assert "mine" in fresh(campaign).message
    control.resume(campaign)
    work()
    assert (seeds_of(campaign, status=Status.OK), seeds_of(campaign, status=Status.MISMATCH)) == ([0], [1, 2, 3, 4, 5])
    assert campaign.cases.get(position=5).outcomes()[1].build == fresh(campaign).builds[1].digest


def test_a_machine_with_another_build_refuses_and_says_why(work, tmp_path):
    campaign = launch("0-5", [HEALTHY, script(tmp_path / "shell")])
    part_way(work, campaign)
    script(tmp_path / "shell", ': other; exec dash "$1"')
    Hands(work.workspace, "other", where="elsewhere")()
    assert (fresh(campaign).state, fresh(campaign).done) == ("running", 1)
    assert str(campaign.refusals.get()).startswith("other: mine is another build here")
    script(tmp_path / "shell")
    work()
    assert (fresh(campaign).state, fresh(campaign).ok) == ("finished", 6)


def test_another_generator_version_is_refused_but_stored_cases_still_open(work, monkeypatch):
    campaign = launch("7-30")
    work(until=lambda: fresh(campaign).done > 2)
    kept, passing = campaign.cases.get(seed=8), campaign.cases.get(seed=9)
    store.keep(kept)
    text = kept.program().text
    monkeypatch.setattr(type(registry.get("shell")), "version", campaign.version + 1)
    monkeypatch.setattr("smithweb.campaigns.local._ready", {})
    work()
    assert "generator version" in campaign.refusals.get().reason
    control.stop(campaign)
    with pytest.raises(SmithError, match="generator version"):
        control.resume(campaign)
    with pytest.raises(SmithError, match="generator version"):
        passing.program()
    assert fresh(kept).program().text == text
    assert "--seed=7 " in campaign.cases.get(position=0).program().text


def test_a_seed_on_which_the_generator_raises_is_set_aside_alone(work, monkeypatch):
    language = type(registry.get("shell"))
    generate = language.generate
    monkeypatch.setattr(language, "generate", lambda it, seed, options: generate(it, seed + 0 // (seed - 4), options))
    campaign = launch("0-11", [HEALTHY])
    work()
    assert (fresh(campaign).state, fresh(campaign).ok, seeds_of(campaign, status=Status.ASIDE)) == ("finished", 11, [4])
    assert "ZeroDivisionError" in campaign.cases.get(seed=4).summary


def test_a_seed_on_which_the_generator_hangs_is_set_aside_alone_and_its_page_opens(work, monkeypatch):
    language = type(registry.get("shell"))
    generate = language.generate

    def hanging(it, seed, options):
        while seed == 4:
            pass
        return generate(it, seed, options)

    monkeypatch.setattr(language, "generate", hanging)
    monkeypatch.setattr(bounded, "CPU_SECONDS", 1)
    campaign = launch("0-11", [HEALTHY])
    work()
    assert (fresh(campaign).state, fresh(campaign).ok, seeds_of(campaign, status=Status.ASIDE)) == ("finished", 11, [4])
    assert "could not make this program in 1 s" in words(signed_in().get(f"/cases/{campaign.cases.get(seed=4).pk}/"))


def test_an_uploaded_corpus_is_checked_under_its_own_names(work, settings):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("a.sh", "echo a\n")
        files.writestr("bad.sh", b"echo \xff\n")
    campaign = launch("", [HEALTHY], {"../../tests.zip": archive.getvalue(), "b.sh": b"echo b\n"})
    work()
    assert (fresh(campaign).state, fresh(campaign).total) == ("finished", 3)
    assert list(campaign.cases.order_by("position").values_list("path", "status")) == [
        ("b.sh", "ok"),
        ("tests.zip!/a.sh", "ok"),
        ("tests.zip!/bad.sh", "aside"),
    ]
    assert str(settings.SMITH_HOME) not in campaign.cases.get(status="aside").summary


def test_a_machine_whose_corpus_differs_refuses(work, tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / f"{name}.sh").write_text("echo\n")
    campaign = launch("", [HEALTHY], corpus=[str(tmp_path)])
    work(until=lambda: fresh(campaign).state == "running")
    (tmp_path / "b.sh").unlink()
    work()
    assert fresh(campaign).done == 0
    assert "other files" in campaign.refusals.get().reason


def test_deleting_keeps_only_the_cases_that_are_wanted(work):
    campaign, other = launch("0-19"), launch("0", [HEALTHY])
    work()
    store.keep(campaign.cases.get(seed=3))
    store.mark_duplicates([campaign.cases.get(position=17).pk])
    control.delete(campaign)
    control.delete(other)
    assert not Campaign.objects.listed().exists()
    work()
    assert seeds_of(campaign) == [3, 17]
    assert "--seed=3 " in Case.objects.get(seed=3).program().text
    assert not Campaign.objects.filter(pk=other.pk).exists()
    with pytest.raises(SmithError, match="deleted"):
        control.resume(campaign)


def test_deleting_waits_for_the_background_work_on_its_failures(work):
    campaign = launch("7")
    work()
    busy = queue.enqueue("upkeep", {}, Queue.BACKGROUND, title="Triage", group=campaign.group, delay=3600)
    control.delete(campaign)
    work()
    assert seeds_of(campaign) == [7]
    queue.cancel(Job.objects.filter(pk=busy.pk))
    Job.objects.update(due=Now())
    work()
    assert not Case.objects.exists()
