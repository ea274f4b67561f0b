from generator.core.program import Program
from generator.languages import registry
from generator.run.panel import Panel
from smithweb.runners.models import Runner
from tests.smithweb.pages import signed_in, words
from tests.toolchains import need


def add(**fields):
    return signed_in().post("/runners/add/", {"language": "shell", **fields}, follow=True)


def page_of(runner):
    return words(signed_in("viewer").get(f"/runners/{runner.pk}/"))


def test_an_added_runner_is_tested_and_shows_what_it_loaded(work, tmp_path):
    assert "testing" in words(add(command="dash", folder=tmp_path, variables=' export A="x y"\r\n\r\nB = 2\r\n'))
    work()
    runner = Runner.objects.get()
    assert runner.definition.variables == (("A", "x y"), ("B", "2"))
    assert "healthy" in page_of(runner) and "bin/dash" in page_of(runner)


def test_a_runner_that_is_not_found_says_so(work):
    add(command="/no/such/folder/at/all/on/this/machine/shell {}")
    work()
    runner = Runner.objects.get()
    assert runner.name == "shell"
    assert "broken" in page_of(runner) and "not found" in page_of(runner)


def test_mistakes_are_named_and_a_retired_name_is_free_again(db):
    assert "is not NAME=value" in words(add(command="dash", variables="1=2"))
    add(command="dash")
    assert "already" in words(add(command="dash"))
    url = f"/runners/{Runner.objects.get().pk}/retire/"
    assert signed_in("triager").post(url).status_code == 403
    signed_in().post(url)
    add(command="dash")
    assert sorted(Runner.objects.values_list("retired", flat=True)) == [False, True]


def test_a_runner_of_several_steps_builds_and_runs_a_program(work):
    need("g++")
    steps = {
        "compile": "g++ -x c++ -S -include {dir}/runtime.c {} -o {dir}/out.s",
        "link": "g++ {dir}/out.s -o {dir}/a",
    }
    assert "not a plain file name" in words(add(language="sysy", command="{dir}/a", emits="../out.s", **steps))
    assert "No step names the program" in words(add(language="sysy", command="{dir}/a", link=steps["link"]))
    add(language="sysy", command="{dir}/a", emits="out.s", **steps)
    work()
    runner = Runner.objects.get()
    assert (runner.name, runner.health) == ("g++", "healthy")
    program = Program("int main() { putint(getint() + 1); return 3; }", stdin="41")
    (outcome,) = Panel(registry.get("sysy"), [runner.definition], work.workspace).run(program)
    assert [step.name for step in outcome.steps] == ["compile", "link", "run"]
    assert "main:" in outcome.steps[0].artifact.text
    assert (outcome.last.stdout.text, outcome.last.status) == ("42", 3)
