import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline

import bpviz

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X = np.random.default_rng(0).normal(3, 2, (12, 3))


def fitted(kind, y, **options):
    return kind(hidden_layer_sizes=(3, 3), max_iter=3, random_state=0, **options).fit(X, y)


@pytest.mark.parametrize("activation", ["identity", "logistic", "tanh", "relu"])
@pytest.mark.parametrize("y", [X[:, 0], X[:, :2]])
def test_a_regressor_predicts_the_same(activation, y):
    model = fitted(MLPRegressor, y, activation=activation)
    project = bpviz.from_model(model, X, y)
    assert project.predict(X) == pytest.approx(model.predict(X).reshape(12, -1), rel=1e-12)
    assert project.trace()["samples"][0]["x"] == X[0].tolist()


@pytest.mark.parametrize("labels", [["yes", "no"], [1, -1], [True, False], [10, 2, 7], ["b", "c", "a"]])
def test_a_classifier_keeps_its_order_of_classes(labels, tmp_path):
    y = np.resize(labels, 12)
    model = fitted(MLPClassifier, y)
    # One row is enough: the classes are the model's, not those seen in y.
    bpviz.from_model(model, X[:1], y[:1].tolist()).save(tmp_path / "model.bpviz")
    project, chances = bpviz.load(tmp_path / "model.bpviz"), model.predict_proba(X)
    assert project.predict(X) == pytest.approx(chances[:, 1:] if len(labels) == 2 else chances, rel=1e-12)
    own = chances[0, list(model.classes_).index(y[0])]
    assert project.trace()["samples"][0]["error"] == pytest.approx(-np.log(own))
    assert project._project.data.classes == tuple(map(str, sorted(labels)))


def test_a_multilabel_classifier_has_a_sigmoid_for_each_label():
    model = fitted(MLPClassifier, X > 3)
    assert bpviz.from_model(model, X, X > 3).predict(X) == pytest.approx(model.predict_proba(X))


def test_refusals_name_the_cause():
    classifier = fitted(MLPClassifier, ["a", "b"] * 6)
    for model, x, y, message in [
        (MLPRegressor(), X, X, "MLPRegressor is not fitted"),
        (make_pipeline(classifier), X, X, "Pipeline is not supported"),
        (classifier, X, ["a", "c"] * 6, r"y\[1\]: 'c' is not one of"),
        (classifier, X[:, :2], ["a"] * 12, "x: has 2 columns, but the MLPClassifier needs 3"),
        (classifier, X, ["a"] * 11, "11 rows"),
    ]:
        with pytest.raises(bpviz.Refusal, match=message):
            bpviz.from_model(model, x, y)


def test_a_sequential_predicts_the_same():
    torch = pytest.importorskip("torch")
    nn, x, labels = torch.nn, torch.tensor(X, dtype=torch.float32), torch.arange(12) % 3
    torch.manual_seed(0)
    shared = nn.Tanh()
    for layers, y in [
        ([nn.Linear(3, 3), shared, nn.Linear(3, 3), shared, nn.Linear(3, 1)], x[:, 0]),
        ([nn.Sequential(nn.Linear(3, 4), nn.ReLU()), nn.Linear(4, 3), nn.Softmax(1)], labels),
        ([nn.Linear(3, 4, bias=False), nn.LeakyReLU(), nn.Linear(4, 3)], labels),
        ([nn.Linear(3, 2, bias=False), nn.Sigmoid()], x[:, :2]),
        ([nn.Linear(3, 2), nn.Identity(), nn.Linear(2, 1), nn.Sigmoid()], labels > 0),
    ]:
        model = nn.Sequential(*layers)
        assert bpviz.from_model(model, x, y).predict(X) == pytest.approx(model(x).detach().numpy(), abs=1e-5)


def test_an_unsupported_layer_is_refused_by_name():
    nn = pytest.importorskip("torch").nn
    for middle, message in [
        ([nn.Dropout()], r"layer 1 \(Dropout\) is not supported"),
        ([nn.LeakyReLU(0.2)], "slope 0.2"),
        ([nn.Tanh(), nn.Linear(3, 3), nn.ReLU()], r"layer 1 \(Tanh\) and layer 3 \(ReLU\)"),
        ([nn.Softmax(1)], "only as the output"),
        ([nn.LazyLinear(3)], "not fitted"),
    ]:
        with pytest.raises(bpviz.Refusal, match=message):
            bpviz.from_model(nn.Sequential(nn.Linear(3, 3), *middle, nn.Linear(3, 1)), X, X[:, 0])
