from unittest.mock import Mock

import pytest

from generator.core.errors import BuildChanged
from generator.core.options import Options
from generator.core.runner import Runner, Step
from generator.core.seeds import Seeds
from generator.drive.backlog import Backlog
from generator.drive.campaign import Campaign
from generator.drive.case import Batch, Case
from generator.drive.pool import Pool, _Slot
from generator.drive.source import Generated
from generator.drive.worker import Check, Explain
from generator.judge.signature import Kind, Side, Signature
from generator.languages.shell.language import LANGUAGE as SHELL
from generator.run.limits import Limits
from generator.run.workspace import Workspace
from tests.languages.shell.faults import misreading
from tests.toy import TOY, sh


def campaign(*runners):
    with Workspace() as workspace:
        return Campaign(TOY, Options(), runners, Limits(30)).prepared(workspace)[0]


def collect(pool, campaign, into):
    for event in pool.events(campaign):
        into += event.cases if isinstance(event, Batch) else []
    return into


def test_a_seed_that_kills_its_worker_costs_that_seed_alone():
    steps = (Step("WORKER=$PPID sh {}"),)
    killer = Runner("a", steps, variables=(("FAULT", "[ $SEED = 17 ] && kill -9 $WORKER"),))
    cases = collect(Pool(Generated(Seeds.parse("0-39")), jobs=2), campaign(killer), [])
    assert sorted(case.key for case in cases) == list(range(40))
    assert [case.key for case in cases if case.aside] == [17]


def test_a_campaign_goes_on_after_a_rebuild_with_no_seed_lost_or_counted_twice(tmp_path):
    tool = tmp_path / "tool.sh"
    tool.write_text('. "$1"\n')
    fault = f"[ $SEED = 9 ] && mkdir {tmp_path}/once && echo '#' >>{tool}"
    runner = Runner("a", (Step(f"sh {tool} {{}}"),), variables=(("FAULT", fault),))
    pool, cases = Pool(Generated(Seeds.parse("0-29")), jobs=2), []
    with pytest.raises(BuildChanged):
        collect(pool, campaign(runner), cases)
    assert pool.first_unchecked() <= 9
    assert sorted(case.key for case in collect(pool, campaign(runner), cases)) == list(range(30))


def test_a_time_budget_ends_an_endless_source():
    cases = collect(Pool(Generated(Seeds.onward(5)), jobs=1, seconds=1), campaign(sh("a")), [])
    assert [case.key for case in cases] == list(range(5, 5 + len(cases))) != []


def test_a_case_that_uses_up_its_turn_is_put_back_and_reported_once(monkeypatch):
    monkeypatch.setattr("generator.drive.pool.TURN_SECONDS", 0.01)
    with Workspace() as workspace:
        runners = (SHELL.runner("dash"), misreading("dash", "s/printf/echo/"))
        prepared, _ = Campaign(SHELL, SHELL.options(sections=1), runners, Limits(30)).prepared(workspace)
    pool = Pool(Generated(Seeds.parse("0-1")), jobs=1, triage=True)
    causes = [cause for event in pool.events(prepared) if not isinstance(event, Batch) for cause in event]
    assert pool._put_back and not pool.backlog
    assert causes and all(cause.key != cause.signature.key for cause in causes)


def test_under_a_time_budget_checking_waits_once_triage_needs_all_that_is_left():
    pool, slot = Pool(Generated(Seeds.onward(0)), jobs=1, seconds=600, triage=True), _Slot(Mock())
    pool._share.spend(10)
    pool._triage_seconds.append(100)
    tasks = []
    for seed in range(8):
        pool.backlog.add(Case(seed, signature=Signature(Kind.FAIL, (Side(("a",), "wrong"),))))
        pool._assign(slot, 1)
        tasks.append(type(slot.worker.send.call_args.args[0]))
    pool.backlog.close()
    assert tasks == [Check] * 5 + [Explain] * 3


def test_a_rare_signature_does_not_wait_behind_a_flood():
    backlog = Backlog()
    for seed, label in enumerate(["flood"] * 50 + ["rare"]):
        backlog.add(Case(seed, signature=Signature(Kind.FAIL, (Side(("a",), label),))))
    assert [backlog.take().key for _ in range(3)] == [0, 50, 1]
    backlog.close()
