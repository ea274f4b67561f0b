import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.core.errors import SmithError
from generator.core.seeds import Seeds


@pytest.mark.parametrize(
    ("text", "seeds"),
    [
        ("7", [7]),
        ("0-3", [0, 1, 2, 3]),
        ("-3--1,5", [-3, -2, -1, 5]),
        (" 4 , 1 - 2 ,, 2,\r\n", [1, 2, 4]),
        ("9223372036854775807", [2**63 - 1]),
    ],
)
def test_seeds_are_read_as_people_type_them(text, seeds):
    assert list(Seeds.parse(text)) == seeds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No seeds"),
        ("1..5", "not a seed"),
        ("0-10,000", "comma would part"),
        ("5-1", "backwards"),
        ("0-1000000", "more than 1,000,000"),
        ("9223372036854775808", "out of range"),
    ],
)
def test_bad_seeds_are_refused_with_the_cause(text, cause):
    with pytest.raises(SmithError, match=cause):
        Seeds.parse(text)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(st.integers(-30, 30), min_size=1), st.integers(0, 70), st.integers(0, 70))
def test_a_part_is_a_slice_and_text_comes_back_the_same(numbers, start, stop):
    seeds = Seeds.parse(",".join(map(str, numbers)))
    assert list(seeds.part(start, stop)) == sorted(numbers)[start:stop]
    assert Seeds.parse(str(seeds)) == seeds
