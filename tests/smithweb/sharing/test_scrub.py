from dataclasses import replace

import msgspec
import pytest

from generator.core.evidence import Blame, Exhibit, Pane
from generator.core.outcome import Outcome, StepOutcome, Stream
from generator.core.program import Program, Span
from generator.core.runner import Runner
from generator.judge.signature import Kind, Side, Signature
from smithweb.sharing.copies import Copy, Sample
from smithweb.sharing.scrub import scrubbed

COMMAND = "TOKEN=hunter2hunter2 /opt/acme/jdk/bin/java -cp '/srv/Big Client/x.jar':/home/ada/y.jar clojure.main {}"


def copy_of(*runners, stdout="", stderr="", text="1", key=7):
    step = StepOutcome(stdout=Stream.whole(stdout.encode()), stderr=Stream.whole(stderr.encode()))
    signature = Signature(Kind.DIFFER, tuple(Side((runner.name,)) for runner in runners))
    outcomes = tuple(Outcome(runner.name, (step,)) for runner in runners)
    sample = Sample("Program", Program(text), outcomes, signature)
    return Copy("Case", signature.title, "clojure", key, "MISMATCH", sample, runners=runners)


def test_nothing_private_is_left_anywhere():
    runner = replace(Runner.of(COMMAND), folder="/work/skunk/works", variables=(("KEY", "swordfish-1234"),))
    said = f"{COMMAND} in /work/skunk/works/src/a.clj with swordfish-1234, hunter2hunter2 and /srv/Big Client/x.jar"
    copy = copy_of(runner, stdout=said, stderr=f"{said} at file:///data/zebra/b.clj:3", key="/mnt/vault/c.clj")
    original = replace(
        copy.original,
        outcomes=(replace(copy.original.outcomes[0], version="1.0 (/data/zebra/lib)"),),
        blame=Blame("inc", Span(0, 1), (said,), ((runner.name, said),)),
        exhibits=(Exhibit(runner.name, (Pane(runner.name, said),), ((said, said),)),),
        downloads=(("test.clj", said),),
    )
    clean = scrubbed(replace(copy, original=original, reproducer=original, facts=(("File", copy.key),)))
    stored = msgspec.msgpack.encode(clean)
    for secret in ("hunter2", "acme", "Client", "ada", "skunk", "swordfish", "zebra", "vault", "clojure.main"):
        assert secret.encode() not in stored, secret
    assert (clean.title, clean.facts) == ("outputs differ: java", (("File", "c.clj"),))
    assert "…/a.clj" in clean.original.outcomes[0].last.stderr.text


@pytest.mark.parametrize(
    ("runners", "names"),
    [
        ([Runner.of("/a/b/java -cp x clojure.main", "1.12.5 direct linking")], ["1.12.5 direct linking"]),
        ([Runner.of("bash --posix"), Runner.of("busybox ash")], ["bash --posix", "busybox ash"]),
        ([Runner.of("/a/b/cc {}"), Runner.of("/c/d/cc {}"), Runner.of("cc")], ["cc #2", "cc #3", "cc"]),
        ([Runner.of("mycc --licence 1234 {}", "mycc --licence 1234")], ["mycc"]),
        ([Runner.of("mycc {} -o out --licence 1234", "mycc --licence 1234")], ["mycc"]),
        ([Runner.of("mycc -pswordfish"), Runner.of("cd /home/ada && ./cc")], ["mycc", "cc"]),
    ],
)
def test_names_stay_unless_they_are_commands_and_stay_apart(runners, names):
    clean = scrubbed(copy_of(*runners)).original
    assert [each.runner for each in clean.outcomes] == names
    assert [side.runners[0] for side in clean.signature.sides] == names


def test_the_value_of_a_flag_goes_where_a_runner_repeats_it():
    copy = copy_of(Runner.of("mycc --licence open-sesame {}", "mine"), stderr="the licence open-sesame has run out")
    assert scrubbed(copy).original.outcomes[0].last.stderr.text == "the licence … has run out"


def test_what_a_program_prints_stays_though_it_looks_like_a_path():
    text = 'x=/a/b/c; echo "$x$x" $((sum/root)) 2>/dev/null'
    copy = copy_of(
        Runner.of("/bin/dash {} 2>/dev/null", "dash"), text=text, stdout="/a/b/c/a/b/c 1/2", stderr="/bin/sh"
    )
    assert scrubbed(copy).original == copy.original


def test_floods_that_differ_only_in_what_was_left_out_still_differ():
    copy = copy_of(Runner.of("dash"))
    floods = (Stream(b"head", 2**21, digest, ((2**21 - 4, b"tail"),)) for digest in "ab")
    outcomes = tuple(Outcome(flood.digest, (StepOutcome(stdout=flood),)) for flood in floods)
    clean = scrubbed(replace(copy, original=replace(copy.original, outcomes=outcomes))).original
    assert [each.last.stdout.identity for each in clean.outcomes] == ["a", "b"]


def test_blame_still_points_at_its_expression_after_a_path_is_taken_out():
    text = '(load "/home/ada/secret/a.clj") (inc 1)'
    copy = copy_of(Runner.of("bb"), text=text)
    blame = Blame("inc", Span(text.index("(inc"), len(text)))
    clean = scrubbed(replace(copy, original=replace(copy.original, blame=blame))).original
    assert clean.program.text == '(load "…/a.clj") (inc 1)'
    assert clean.program.text[clean.blame.span.start : clean.blame.span.stop] == "(inc 1)"
