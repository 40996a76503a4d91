"""Published worked examples, through the command line. expected.json credits each."""

import json

import pytest
from pytest import approx

from tests.fixtures.paths import CASES

EXPECTED = json.loads((CASES / "expected.json").read_bytes())


def within(expected, tolerance):
    if isinstance(expected, list):
        return [within(entry, tolerance) for entry in expected]
    return expected if isinstance(expected, str) else approx(expected, rel=0, abs=tolerance)


def test_every_case_has_its_numbers():
    assert sorted(EXPECTED) == sorted(path.stem for path in CASES.glob("*.bpviz"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_numbers(bpviz, name):
    case = EXPECTED[name]
    command, *options = ["trace"] if "trace" in case else ["train", "--epochs", 5]
    outcome = bpviz(command, CASES / f"{name}.bpviz", *options, "--json")
    assert (outcome.status, outcome.err) == (0, "")
    for path, expected in case[command].items():
        got = outcome.json
        for key in path.split("."):
            got = got[int(key) if isinstance(got, list) else key]
        assert got == within(expected, case["tolerance"]), path
