import pytest

from smithweb.sharing.commands import public


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("key=abc /opt/me/cc -O2 --licence 1234 {} -o {dir}/a.s", "key=… cc -O2 --licence … {} -o {dir}/a.s"),
        ("cd /home/ada && env A='b c' ./cc {} 2>/dev/null", "cd … && env A=… cc {} 2 > /dev/null"),
        (
            "java -Da.b=true -Dkey=abc -cp /x/a.jar:b.jar clojure.main {}",
            "java -Da.b=true -Dkey=… -cp a.jar:b.jar clojure.main {}",
        ),
        ("basilisp run {}", "basilisp run {}"),
        ("curl -u ada:secret -H 'Authorization: Bearer abc' https://a:b@host/run.py -T {}", "curl -u … -H … -T {}"),
        ("sh -c 'cc --key abc {}'", "sh -c …"),
        ("cc --key 'never closed {}", "cc --key … {}"),
    ],
)
def test_only_words_of_a_harmless_shape_are_shown(command, shown):
    assert public(command) == shown
