"""An update as an exercise: what is given, and what is asked for with its answers."""

from typing import NamedTuple

from bpviz.explain.markup import Glyphs, Row, Style, operator, symbol
from bpviz.explain.notation import Notation
from bpviz.explain.numbers import show, show_setting
from bpviz.nn.descent import BETA_1, BETA_2, EPSILON
from bpviz.nn.network import Network
from bpviz.training.quantity import Name
from bpviz.training.trace import Trace


class Question(NamedTuple):
    asked: Row
    answer: float


def describe(network: Network) -> str:
    hidden = f"{network.activation.replace('_', ' ').replace('relu', 'ReLU')} hidden units, "
    error = "half the squared error" if network.loss == "squared" else "cross-entropy"
    outputs = f"a {network.output} output" if network.outputs == 1 else f"{network.output} outputs"
    biases = {"none": " There are no biases.", "frozen": " The biases are never updated."}
    return (
        f"A {'-'.join(map(str, network.sizes))} network with {hidden * bool(network.hidden)}{outputs} "
        f"and {error}.{biases.get(network.bias, '')}"
    )


def given_settings(trace: Trace) -> list[Row]:
    rule = trace.rule
    settings = {"α": rule.alpha}
    if rule.decay:
        settings["λ"] = rule.decay
    if rule.optimiser == "momentum":
        settings["μ"] = rule.momentum
    rows = [_equals(symbol(name), show_setting(value)) for name, value in settings.items()]
    if rule.optimiser == "adam":
        constants = ((symbol("β", "1"), BETA_1), (symbol("β", "2"), BETA_2), (symbol("ε"), EPSILON))
        rows += [_equals(name, show_setting(value)) for name, value in constants]
    return rows


def given_sample(trace: Trace, notation: Notation, digits: int) -> list[Row]:
    return [
        _equals(name(unit), show(float(value), digits))
        for name, values in ((notation.x, trace.x), (notation.y, trace.y))
        for unit, value in enumerate(values[:, 0])
    ]


def given_weights(trace: Trace, notation: Notation, digits: int) -> list[list[Row]]:
    """A list for each layer."""
    network = trace.network
    return [
        [
            _equals(notation.theta(layer, unit, tail), show(float(matrix[unit, tail]), digits))
            for unit in range(len(matrix))
            for tail in range(network.edges_into(layer))
        ]
        for layer, matrix in enumerate(network.matrices(trace.theta))
    ]


def questions(trace: Trace, notation: Notation) -> list[list[Question]]:
    """A list for each phase, about the first sample."""
    network = trace.network
    phases: list[list[Question]] = [[], [], [], [], []]
    forward, output, back, gradients, update = phases
    for layer, width in enumerate(network.sizes[1:]):
        for unit in range(width):
            forward.append(Question(notation.a(layer, unit), trace.a[layer][unit, 0]))
        for unit in range(width):
            forward.append(Question(notation.z(layer, unit), trace.z[layer][unit, 0]))
    forward.append(Question(notation.error(), trace.errors[0]))
    for layer in reversed(range(network.depth)):
        gradient, after = trace.sample_gradient(layer, 0), network.matrices(trace.theta_after)[layer]
        for unit, delta in enumerate(notation.sign(Name.DELTA) * trace.delta[layer][:, 0]):
            (output if layer == network.depth - 1 else back).append(
                Question(notation.delta(layer, unit), delta)
            )
            for tail in range(network.trained_edges_into(layer)):
                gradients.append(Question(notation.gradient(layer, unit, tail), gradient[unit, tail]))
                update.append(Question(notation.theta(layer, unit, tail), after[unit, tail]))
    return phases


def _equals(name: Row, value: str) -> Row:
    return (*name, *operator("="), Glyphs(value, Style.NUMBER))
