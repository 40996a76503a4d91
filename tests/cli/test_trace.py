import pytest

from bpviz.files.examples import EXAMPLES
from tests.fixtures.paths import EVERY_KEY

# Powers of two, so that every number below is exact and can be checked by hand.
BY_HAND = {
    "network": {"activation": "relu", "weights": [[[1], [-1]], [[2, 4]]], "biases": [[0.5, 0], [1]]},
    "data": {"x": [[1], [-2]], "y": [[3], [7]]},
    "training": {"alpha": 0.25, "lambda": 1, "batch": "all"},
}


def test_the_json_has_each_samples_own_gradients_and_then_the_update(bpviz, project_file):
    outcome = bpviz("trace", project_file(**BY_HAND), "--json")
    first, second = outcome.json["samples"]
    assert first == {
        "row": 0,
        "x": [1],
        "y": [3],
        "a": [[1.5, -1], [4]],
        "z": [[1.5, 0], [4]],
        "error": 0.5,
        "delta": [[2, 0], [1]],
        "weight_gradients": [[[2], [0]], [[1.5, 0]]],
        "bias_gradients": [[2, 0], [1]],
    }
    assert (second["row"], second["weight_gradients"]) == (1, [[[0], [-16]], [[0, 4]]])
    assert outcome.json["update"] == {
        "weight_gradients": [[[3], [-17]], [[3.5, 8]]],
        "bias_gradients": [[2, 8], [3]],
        "weights": [[[0.25], [3.25]], [[1.125, 2]]],
        "biases": [[0, -2], [0.25]],
    }
    assert "-0.0" not in outcome.out


@pytest.mark.parametrize(("bias", "given", "shown"), [("frozen", [[0.5]], [[0.5]]), ("none", None, [[0]])])
def test_biases_that_are_not_trained_have_zero_gradients(bpviz, project_file, bias, given, shown):
    path = project_file(
        network={"hidden": [], "bias": bias, "biases": given},
        data=BY_HAND["data"],
        training={"lambda": 1, "decay_biases": True},
    )
    result = bpviz("trace", path, "--json").json
    assert result["samples"][0]["bias_gradients"] == result["update"]["bias_gradients"] == [[0]]
    assert result["update"]["biases"] == shown


def test_a_shuffled_trace_is_the_first_update_of_training(bpviz, project_file):
    x = [[row] for row in range(6)]
    path = project_file(data={"x": x, "y": x}, training={"shuffle": True, "batch": 99})
    trace, trained = bpviz("trace", path, "--json").json, bpviz("train", path, "--epochs", 1, "--json").json
    rows = [sample["row"] for sample in trace["samples"]]
    assert rows != sorted(rows) == list(range(6))
    assert [sample["x"] for sample in trace["samples"]] == [[row] for row in rows]
    assert trace["update"]["weights"] == trained["weights"]


def test_an_update_that_overflows_is_strict_json_and_status_1(bpviz, project_file):
    path = project_file(**{**BY_HAND, "training": {"alpha": 1e308, "batch": "all"}})
    outcome = bpviz("trace", path, "--json")
    assert outcome.status == 1
    assert outcome.json["update"]["weights"][0] == [[None], [None]]
    assert "overflows" in outcome.err


def test_people_see_where_an_update_overflows(bpviz, project_file):
    outcome = bpviz("trace", project_file(**{**BY_HAND, "training": {"alpha": 1e308, "batch": "all"}}))
    assert outcome.status == 1
    assert "∞" in outcome.out and "overflows" in outcome.err


def test_people_get_mazurs_numbers_as_he_prints_them(bpviz):
    out = bpviz("trace", "mazur").out
    assert all(number in out for number in ("0.593269992", "0.298371109", "0.149780716", "0.561370121"))


@pytest.mark.parametrize(
    "project",
    [*(name for name in EXAMPLES if name != "digits"), *EVERY_KEY],
    ids=lambda project: getattr(project, "stem", None),
)
@pytest.mark.parametrize("words", [["trace"], ["train", "--epochs", 2]], ids=["trace", "train"])
def test_every_example_prints_for_people(bpviz, words, project):
    outcome = bpviz(*words, project)
    assert (outcome.status, outcome.err) == (0, "")
    assert len(outcome.out.splitlines()) > 10
