import math
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpviz.errors import Refusal
from bpviz.explain.numbers import parse_number, show, show_setting, widest

finite = st.floats(-1e300, 1e300, allow_subnormal=False)
any_size = finite | st.builds(lambda x, power: x * 10.0**power, st.floats(-10, 10), st.integers(-12, 12))


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (None, 3, "?"),
        (0.0, 3, "0"),
        (-0.0, 3, "0"),
        (0.5, 3, "0.5"),
        (100.0, 3, "100"),
        (0.50001, 3, "0.500"),
        (-0.35849, 3, "−0.358"),
        (0.3775, 3, "0.378"),
        (-0.125, 2, "−0.13"),
        (0.15 * 0.05 + 0.37, 9, "0.3775"),
        (0.00821, 3, "0.0082"),
        (0.000123, 3, "1.2e−4"),
        (123.456, 3, "123.5"),
        (1234567.0, 3, "1.2e6"),
        (0.298371108760, 9, "0.298371109"),
        (math.inf, 3, "∞"),
        (-math.inf, 3, "−∞"),
    ],
)
def test_shown_numbers(value, digits, text):
    assert show(value, digits) == text


@settings(max_examples=300)
@given(any_size, st.integers(2, 10))
def test_a_shown_number_keeps_its_sign_and_two_figures(value, digits):
    text = show(value, digits)
    assert "-" not in text
    assert text.startswith("−") == (value < 0)
    assert abs(parse_number(text) - value) <= 0.0501 * abs(value)


def test_a_narrow_number_fits_its_place_and_stays_true():
    sizes = (1.23456789012, -1.23456789012, -9.99999999999)
    for size, power, digits in product(sizes, range(-12, 13), range(2, 11)):
        text = show(size * 10.0**power, digits, narrow=True)
        assert len(text) <= len(widest(digits))
        assert parse_number(text) == pytest.approx(size * 10.0**power, rel=0.2, abs=0)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1e-3", 0.001), ("0,5", 0.5), ("1/3", 1 / 3), (" .25 ", 0.25), ("1e−3", 0.001), ("1,5 / 3", 0.5)],
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "abc", "1/0", "1/", "1/2/3", "nan", "inf", "1e999", "0,5,1", "2**3"])
def test_what_is_not_a_number_is_refused_with_examples(text):
    with pytest.raises(Refusal, match=r"is not a number.*1e-3"):
        parse_number(text)


@pytest.mark.parametrize("value", [0, 1e-5, 0.00015, 0.02, 0.123456, 10, 2.5e7])
def test_a_shown_setting_can_be_typed_again(value):
    assert parse_number(show_setting(value)) == value
