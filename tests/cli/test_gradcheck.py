import sys
from dataclasses import replace

import pytest

from bpviz.files.examples import EXAMPLES
from bpviz.nn.activations import ACTIVATIONS

ROWS = {"x": [[0.5, -0.2], [1, 0.3]], "y": [[1], [0]]}
OWN_ERROR = "the method's own error at this ε"


@pytest.mark.parametrize("method", ["central", "forward"])
@pytest.mark.parametrize("example", [name for name in EXAMPLES if name != "digits"])  # seconds long
def test_every_example_passes(bpviz, example, method):
    outcome = bpviz("gradcheck", example, "--method", method, "--json")
    assert (outcome.status, outcome.err, outcome.json["ok"]) == (0, "", True)
    assert list(outcome.json) == ["checked", "kinks", "max_relative_error", "ok"]


@pytest.mark.parametrize(("bias", "checked"), [("trained", 9), ("frozen", 6), ("none", 6)])
def test_only_trained_parameters_are_checked(bpviz, project_file, bias, checked):
    training = {"lambda": 0.5, "decay_biases": True}
    path = project_file(network={"hidden": [2], "bias": bias}, data=ROWS, training=training)
    result = bpviz("gradcheck", path, "--json").json
    assert (result["checked"], result["ok"]) == (checked, True)


@pytest.mark.parametrize(("reduction", "value", "gradient"), [("sum", "3.5", "8"), ("mean", "2.25", "5")])
def test_the_objective_has_every_row_and_the_decay(bpviz, project_file, reduction, value, gradient):
    path = project_file(
        network={"weights": [[[1]]], "bias": "none"},
        data={"x": [[2], [2]], "y": [[1], [0]], "x_validation": [[9]], "y_validation": [[0]]},
        training={"lambda": 2, "reduction": reduction},
    )
    text = bpviz("gradcheck", path, "--epsilon", 0.5).out
    assert f"Ẽ = {value}," in text
    assert ["θ₁₁", gradient, gradient, "0"] in [line.split() for line in text.splitlines()]


@pytest.mark.parametrize(("method", "epsilon"), [("central", "1e−5"), ("forward", "1e−7")])
def test_each_method_has_its_own_epsilon(bpviz, method, epsilon):
    assert f"ε = {epsilon}." in bpviz("gradcheck", "xor", "--method", method).out


def test_kinks_are_counted_and_do_not_fail(bpviz, project_file):
    path = project_file(network={"hidden": [2], "activation": "relu"}, data={"x": [[0, 0]], "y": [[1]]})
    outcome = bpviz("gradcheck", path, "--json")
    assert (outcome.status, outcome.json["checked"], outcome.json["kinks"]) == (0, 9, 2)
    assert bpviz("gradcheck", path).out.count(" kink\n") == 2


@pytest.mark.parametrize(("epsilon", "advice"), [(0.5, "smaller"), (1e-15, "larger"), (1e308, "smaller")])
def test_a_poor_epsilon_fails_and_is_named_as_the_cause(bpviz, epsilon, advice):
    text, data = (bpviz("gradcheck", "course", "--epsilon", epsilon, *more) for more in ([], ["--json"]))
    assert (text.status, data.status, data.json["ok"]) == (1, 1, False)
    assert OWN_ERROR in text.out and f"Try a {advice} --epsilon" in text.out
    assert (data.json["max_relative_error"] is None) == (epsilon == 1e308)


def test_a_wrong_gradient_fails_without_that_excuse(bpviz, monkeypatch):
    broken = replace(ACTIVATIONS["tanh"], derivative=ACTIVATIONS["linear"].derivative)
    monkeypatch.setitem(ACTIVATIONS, "tanh", broken)
    outcome = bpviz("gradcheck", "course")
    assert outcome.status == 1
    assert "Mismatch in 6 parameters" in outcome.out and OWN_ERROR not in outcome.out


@pytest.mark.parametrize("epsilon", ["0", "-1", "-1e-5", "nan", "inf", "1e999", "1e-999", "small", ""])
def test_a_bad_epsilon_is_refused(bpviz, epsilon):
    outcome = bpviz("gradcheck", "xor", f"--epsilon={epsilon}", "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert "--epsilon: must be a finite number above 0" in outcome.err


def test_a_terminal_shows_progress_apart_from_the_json(bpviz, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    outcome = bpviz("gradcheck", "xor", "--json")
    assert "Checking" in outcome.err and outcome.json["ok"]
