import pytest

from generator.core.errors import SmithError
from generator.core.runner import Runner
from smithweb.runners import control
from tests.smithweb.planted import HEALTHY, HOSTED, fresh


def test_a_new_runner_is_tested_and_shows_what_it_really_runs(work, tmp_path):
    runner = control.add("shell", control.typed(" dash ", "mine", folder=str(tmp_path), variables=(("A", "1"),)))
    assert runner.testing
    work()
    runner = fresh(runner)
    assert (runner.health, runner.testing) == ("healthy", False)
    assert any(file.endswith("/dash") for file in runner.build.files)
    assert (runner.definition.name, runner.definition.folder) == ("mine", str(tmp_path))
    assert ("A", "1") in runner.definition.variables


def test_the_test_tells_whether_a_host_serves_it(work):
    runners = control.add("shell", HOSTED), control.add("shell", control.typed("dash {}; exit"))
    work()
    assert [fresh(runner).warm for runner in runners] == [True, False]


@pytest.mark.parametrize(
    ("command", "problem"), [("no-such-shell", "not found"), ("echo sorry >&2; exit 3; : {}", "sorry")]
)
def test_a_runner_that_cannot_work_says_why(work, command, problem):
    runner = control.add("shell", control.typed(command))
    work()
    assert fresh(runner).health == "broken"
    assert problem in fresh(runner).problem


def test_a_name_is_free_again_once_its_runner_is_retired(db):
    first = control.add("shell", HEALTHY)
    with pytest.raises(SmithError, match="already"):
        control.add("shell", HEALTHY)
    control.retire(first)
    assert control.add("shell", HEALTHY) != first


def test_a_preset_never_takes_over_another_runner_of_the_same_name(db):
    mine = control.add("shell", Runner.of("bash", "healthy"))
    made = control.register("shell", HEALTHY)
    assert (made.name, fresh(mine).definition.command) == ("healthy (2)", "bash {}")
    assert control.register("shell", HEALTHY) == made
