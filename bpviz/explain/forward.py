"""Phase 1 in words and formulas."""

from collections.abc import Iterator

import numpy as np

from bpviz.explain.formula import Formula, Scene, sentence_case
from bpviz.explain.markup import Row, note, operator, plain
from bpviz.explain.notation import Index
from bpviz.explain.templates import Operand
from bpviz.nn.activations import ACTIVATIONS
from bpviz.training.quantity import Name

_LARGE_LOGIT = 20.0  # past it, ŷ is too near 0 or 1 for a calculator to take its logarithm


def start(scene: Scene) -> Formula:
    moment, notation = scene.moment, scene.notation
    trace, scaling = moment.trace, moment.data.scaling

    def lines() -> Iterator[Row]:
        for symbol, values, scaled in (
            (notation.x, trace.x, scaling),
            (notation.y, trace.y, moment.data.target_scaling),
        ):
            for unit, value in enumerate(values[:, moment.sample].tolist()):
                if not (scaled and scaled.changes(unit)):
                    yield symbol(unit) + operator("=") + scene.number(value)
                    continue
                mean, deviation = float(scaled.mean[unit]), float(scaled.deviation[unit])
                raw = value * deviation + mean
                operands = {"raw": raw * (abs(raw) > 1e-12 * deviation), "mean": mean, "deviation": deviation}
                numbers = {name: Operand(value=number) for name, number in operands.items()}
                yield scene.line(symbol(unit), "(raw - mean)/deviation", value, numbers)

    sentence = "A sample is at the inputs, and nothing has been computed from it yet."
    if moment.sample:
        sentence = f"Sample {moment.sample + 1} of this batch is at the inputs. The weights have not moved."
    if scaling is None:
        return Formula(sentence, [error_rule(scene)], lines())
    standardised = note("(measured − mean) / deviation")
    sentence += " Measurements are standardised with the training rows' mean and deviation."
    return Formula(sentence, [notation.x("j") + operator("=") + standardised], lines())


def forward(scene: Scene) -> Formula:
    moment, notation = scene.moment, scene.notation
    step, layer, focus = moment.step, moment.step.layer, scene.focus
    function = ACTIVATIONS.get(moment.network.function_of(layer))  # softmax has steps of its own
    edges = moment.network.edges_into(layer)
    constant = moment.network.sizes[layer]
    bias_apart = notation.matrix and edges > constant
    template = "S(theta*z) + b" if bias_apart else "S(theta*z)"

    def weighted(unit: Index) -> dict[str, Operand]:
        operands = {"theta": scene.theta(layer, unit, "j"), "z": scene.tail(layer, "j")}
        if bias_apart:
            return {name: each.first(constant) for name, each in operands.items()} | {
                "b": scene.theta(layer, unit, constant)
            }
        return operands

    rules = [scene.rule(notation.a(layer, focus), template, "j", **weighted(focus))]
    if function:
        rules.append(
            scene.rule(notation.z(layer, focus), function.formula, a=scene.at_unit(Name.A, layer, focus))
        )
    if step.is_partial and step.terms[0] < edges:
        return _forward_term(scene, rules[0])

    def lines() -> Iterator[Row]:
        for unit in step.units:
            a = scene.at_unit(Name.A, layer, unit)
            if not step.is_partial:
                yield scene.line(a.symbol, template, float(a.value), weighted(unit))
            if function:
                z = scene.at_unit(Name.Z, layer, unit)
                yield scene.line(z.symbol, function.formula, float(z.value), {"a": a})

    who = sentence_case(scene.subject)
    passes = "passes the sum on unchanged"
    if function and function.formula != "a":
        passes = f"puts the sum through {function.label}"
    if step.is_partial:
        return Formula(f"{who} {passes}.", rules[1:], lines())
    bias = (", and its bias" if bias_apart else ", the bias times 1 included") * (edges > constant)
    then = f", then {passes}." if function else ". Softmax needs every output's sum first."
    return Formula(f"{who} adds up each weight times the value at its tail{bias}{then}", rules, lines())


def _forward_term(scene: Scene, rule: Row) -> Formula:
    moment = scene.moment
    layer, unit, tail = moment.step.layer, moment.step.units[0], moment.step.terms[0]
    theta, z = scene.theta(layer, unit, tail), scene.tail(layer, tail)
    total = scene.at_unit(Name.A, layer, unit)
    products = scene.theta(layer, unit, "j").value * scene.tail(layer, "j").value
    source = "its bias" if tail == moment.network.sizes[layer] else f"{plain(z.symbol)} times its weight"
    sentence = f"{sentence_case(scene.subject)} adds one term to its sum: {source}."
    return Formula(sentence, [rule], scene.term_lines(theta, z, np.asarray(products), tail, total))


def softmax(scene: Scene) -> Formula:
    layer, focus = scene.moment.step.layer, scene.focus
    every = scene.at_unit(Name.A, layer, "j")
    top = float(np.max(every.value))
    template = "exp(a)/S(exp(every))" if abs(top) < 200 else "exp(a - top)/S(exp(every - top))"

    def lines() -> Iterator[Row]:
        for unit in scene.moment.step.units:
            z = scene.at_unit(Name.Z, layer, unit)
            operands = {"a": scene.at_unit(Name.A, layer, unit), "every": every, "top": Operand(value=top)}
            yield scene.line(z.symbol, template, float(z.value), operands)

    a = scene.at_unit(Name.A, layer, focus)
    rule = scene.rule(scene.notation.z(layer, focus), "exp(a)/S(exp(every))", "j", a=a, every=every)
    sentence = f"Softmax gives {scene.subject} its share of a total of 1."
    if "top" in template:
        sentence += " Taking the largest sum from all of them changes nothing, and avoids overflow."
    return Formula(sentence, [rule], lines())


def error(scene: Scene) -> Formula:
    moment, network = scene.moment, scene.moment.network
    operands = _output_operands(scene)
    template, a = _error_template(scene), np.asarray(operands["a"].value)
    if network.loss == "squared":
        sentence = "The error of this sample is half the squared distance from the output to the target."
    else:
        sentence = "The error of this sample is minus the log of the probability that it gives the target."
        if network.output == "softmax" and np.ptp(a) > _LARGE_LOGIT:
            template = "S(y*(top - a)) + ln(1 + S(exp(others - top)))"
            operands |= {
                "top": Operand(value=float(a.max())),
                "others": Operand(value=np.delete(a, a.argmax())),
            }
            sentence += " So near 0 or 1, it is worked out from the sums, less the largest."
        elif network.output == "sigmoid" and abs(a).max() > _LARGE_LOGIT:
            template = "S(max(a, 0) - y*a + ln(1 + exp(-abs(a))))"
            sentence += " So near 0 or 1, it is worked out from the sum before the sigmoid."
    value = float(moment.trace.errors[moment.sample])
    return Formula(
        sentence, [error_rule(scene)], [scene.line(scene.notation.error(), template, value, operands)]
    )


def error_rule(scene: Scene) -> Row:
    return scene.rule(scene.notation.error(), _error_template(scene), "k", **_output_operands(scene))


def _output_operands(scene: Scene) -> dict[str, Operand]:
    network = scene.moment.network
    unit = "k" if network.outputs > 1 else 0
    return {name.value: scene.at_unit(name, network.depth - 1, unit) for name in (Name.A, Name.Z, Name.Y)}


def _error_template(scene: Scene) -> str:
    network = scene.moment.network
    total = "S" if network.outputs > 1 else ""
    if network.loss == "squared":
        return f"1/2*{total}((z - y)**2)"
    return "-S(y*ln(z))" if network.output == "softmax" else f"-{total}(y*ln(z) + (1 - y)*ln(1 - z))"
