from dataclasses import replace

import pytest

from generator.drive.case import Batch, Case
from smithweb.campaigns import store
from smithweb.campaigns.models import Campaign
from smithweb.triage import pictures
from smithweb.triage.overview import Overview
from tests.smithweb.pages import elements, signed_in
from tests.smithweb.planted import HEALTHY, fresh
from tests.smithweb.triage.found import PROGRAMS, failing


def test_the_pictures_show_where_and_on_whom_it_failed(db, queue_workspace, shell):
    runners = (HEALTHY, replace(HEALTHY, name="twin"), shell.runner)
    failure = failing(queue_workspace, runners, PROGRAMS["times"])
    campaign = Campaign.objects.create(language="shell", runners=runners, seeds="1000-1999", total=1000, cursor=1000)
    for start in range(0, 1000, 250):
        seeds = range(1000 + start, 1250 + start)
        cases = [replace(failure, key=seed) if seed in (1001, 1002, 1999) else Case(seed) for seed in seeds]
        Campaign.objects.update(advanced=None)
        store.record(store.locked(campaign.pk), start, Batch(cases), seconds=2)
    overview = Overview(fresh(campaign))

    hot = [cell for cell in overview.seed_map().cells if cell.level]
    assert [cell.title for cell in hot] == ["seeds 1000 to 1003: 2 failed", "seeds 1996 to 1999: 1 failed"]
    page = elements(signed_in().get(f"/campaigns/{campaign.pk}/?{hot[1].query}"))
    assert [each["id"] for _, each in page if each.get("id", "").startswith("case-")] == [
        f"case-{campaign.cases.get(seed=1999).pk}"
    ]
    differ = {name: [pair.differ for pair in pairs] for name, pairs in overview.agreement()}
    assert differ == {"healthy": [None, 0, 3], "twin": [0, None, 3], "nightly": [3, 3, None]}
    ok, mismatch, findings = pictures.timeline(fresh(campaign), [1, 999])
    assert (ok.total, mismatch.total, findings.total) == (997, 3, 2)
    assert mismatch.points.startswith("0,100 250,33 500,33 750,33 1000,0")
    assert findings.points == "0,100 2,100 2,50 1000,50 1000,0 1000,0"


def test_only_features_beyond_chance_go_with_a_finding():
    used, usual = {"records": 40, "loops": 22, "maps": 40}, {"records": 300, "loops": 500, "maps": 1000}
    assert pictures.telling_features(40, used, 1000, usual) == [pictures.Feature("records", 100, 30)]
    assert pictures.telling_features(1, {"records": 1}, 1000, usual) == []


@pytest.mark.parametrize("seconds", [0, 5])
def test_the_lines_stay_in_their_box_when_cases_arrive_while_the_page_is_drawn(db, seconds):
    campaign = Campaign.objects.create(language="shell", runners=(HEALTHY,), seeds="0-99", total=100, cursor=100)
    store.record(store.locked(campaign.pk), 0, Batch([Case(0)]), seconds=2)
    read_by_the_page = fresh(campaign)
    Campaign.objects.update(advanced=None)
    store.record(store.locked(campaign.pk), 1, Batch([Case(seed) for seed in range(1, 100)]), seconds)
    store.tick(fresh(campaign))
    points = [
        point.split(",") for line in pictures.timeline(read_by_the_page, [0, 99]) for point in line.points.split()
    ]
    assert points and all(0 <= int(x) <= pictures.WIDTH and 0 <= int(y) <= pictures.HEIGHT for x, y in points)
