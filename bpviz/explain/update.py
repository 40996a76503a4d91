"""Phase 5 in words and formulas, for each optimiser and penalty."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from bpviz.explain.formula import Formula, Scene, sentence_case
from bpviz.explain.markup import Row, symbol, upright
from bpviz.explain.notation import Index
from bpviz.explain.numbers import digits_to_tell, show_setting
from bpviz.explain.optimisers import RULES, kept
from bpviz.explain.shorthand import written
from bpviz.explain.templates import Operand
from bpviz.nn.descent import BETA_1, BETA_2, EPSILON, adam_parts
from bpviz.training.quantity import Name, Quantity
from bpviz.training.trace import Trace

# What each line sets, and how. `new_m` is the m that the line before has made.
_ADAM = (
    ("m", "b1*m + c1*g"),
    ("v", "b2*v + c2*g**2"),
    ("m̂", "new_m/(1 - b1**t)"),
    ("v̂", "new_v/(1 - b2**t)"),
    ("theta", "theta - alpha*m_hat/(sqrt(v_hat) + epsilon)"),
)
_NEW = {"m": "new_m", "v": "new_v", "m̂": "m_hat", "v̂": "v_hat"}
_CONSTANTS = {"b1": BETA_1, "c1": 1 - BETA_1, "b2": BETA_2, "c2": 1 - BETA_2, "epsilon": EPSILON}


def update(scene: Scene) -> Formula:
    step, trace = scene.moment.step, scene.moment.trace
    edge = (scene.focus, tail_in_focus(scene))
    recipe = _recipe(scene, edge[1])
    if trace.rule.optimiser == "adam":  # with every weight's indices, its rules would fill the card
        rules = [written(text.replace("θ", scene.notation.letter(Name.THETA))) for text in RULES["adam"]]
    else:
        symbols = _symbols(scene, *edge)
        rules = [scene.rule(_left(scene, to, *edge), how, "", _sign(to), **symbols) for to, how in recipe]
    lines = (line for each in product(step.units, step.terms) for line in _lines(scene, *each))
    return Formula(_sentence(scene), rules, lines, together=len(recipe))


def tail_in_focus(scene: Scene) -> Index:
    terms = scene.moment.step.terms
    return terms[0] if len(terms) == 1 else "j"


def setting_operands(trace: Trace) -> dict[str, Operand]:
    return {
        "alpha": Operand(symbol("α"), trace.rule.alpha, exact=True),
        "decay": Operand(symbol("λ"), trace.rule.decay, exact=True),
        "mu": Operand(symbol("μ"), trace.rule.momentum, exact=True),
        "B": Operand(upright("|") + symbol("B") + upright("|"), trace.size, exact=True),
        "rows": Operand(symbol("m"), trace.training_rows, exact=True),
    }


def _recipe(scene: Scene, tail: Index) -> list[tuple[str, str]]:
    """∇Ẽ gets a line of its own only for Adam, which uses it twice."""
    slope, optimiser = _slope(scene, tail), scene.moment.trace.rule.optimiser
    if optimiser == "adam":
        return [("g", slope)] * (slope != "G") + list(_ADAM)
    if optimiser == "momentum":
        return [("v", f"mu*v + {slope}"), ("theta", "theta - alpha*new_v")]
    return [("theta", f"theta - alpha*({slope})")]


def _slope(scene: Scene, tail: Index) -> str:
    """∇Ẽ from the batch's summed gradient G."""
    moment = scene.moment
    rule, is_bias = moment.trace.rule, tail == moment.network.sizes[moment.step.layer]
    mean = rule.reduction == "mean"
    slope = "G/B" if mean and moment.trace.size > 1 else "G"
    if rule.decay and (rule.decay_biases or not is_bias):
        pull = "sign(theta)" if rule.penalty == "l1" else "theta"
        slope += f" + decay*{pull}" if mean else f" + B/rows*decay*{pull}"
    return slope


def _sign(name: str) -> str:
    return "←" if name in ("theta", "m", "v") else "="


def _left(scene: Scene, name: str, unit: Index, tail: Index) -> Row:
    layer = scene.moment.step.layer
    if name == "theta":
        return scene.notation.theta(layer, unit, tail)
    return scene.notation.of_optimiser(name, layer, unit, tail)


def _symbols(scene: Scene, unit: Index, tail: Index) -> dict[str, Operand]:
    notation, trace, layer = scene.notation, scene.moment.trace, scene.moment.step.layer
    summed = (
        notation.batch_sum(layer, unit, tail)
        if trace.size > 1
        else notation.gradient(layer, unit, tail, True)
    )
    theta, v = (Operand(_left(scene, name, unit, tail)) for name in ("theta", "v"))
    return setting_operands(trace) | {"G": Operand(summed), "theta": theta, "v": v, "new_v": v}


def _lines(scene: Scene, unit: int, tail: int) -> Iterator[Row]:
    trace, layer = scene.moment.trace, scene.moment.step.layer
    summed, gradient, after = (
        float(trace.network.matrices(values)[layer][unit, tail])
        for values in (trace.summed_gradient, trace.gradient, trace.theta_after)
    )
    old, new = (kept(trace, done, layer, unit, tail) for done in (False, True))
    results = new | {"g": gradient, "theta": after}
    recipe, source = _recipe(scene, tail), Quantity(Name.GRADIENT, layer, unit, tail)
    operands = setting_operands(trace) | {"theta": scene.theta(layer, unit, tail)}
    operands |= {name: Operand(value=value) for name, value in old.items()}
    operands |= {_NEW[name]: Operand(value=value) for name, value in new.items()}
    operands["G"] = Operand((), summed, source)
    operands["g"] = Operand((), gradient, None if recipe[0][0] == "g" else source)
    if trace.rule.optimiser == "adam":
        constants = _CONSTANTS | {"t": _count(trace)}
        operands |= {name: Operand(value=value, exact=True) for name, value in constants.items()}
    for name, how in recipe:
        digits = scene.digits
        if name == "theta":
            digits = digits_to_tell(float(operands[name].value), after, digits, extra=5) or digits
        left = _left(scene, name, unit, tail)
        yield replace(scene, digits=digits).line(left, how, results[name], operands, _sign(name))


def _count(trace: Trace) -> int:
    return int(adam_parts(trace.memory_after)[2][0])


def _sentence(scene: Scene) -> str:
    step, trace = scene.moment.step, scene.moment.trace
    rule, weight = trace.rule, f"{'this' if step.is_partial else 'each'} weight into {scene.subject}"
    slope = "its gradient"
    if trace.size > 1:
        slope = f"the batch's {'mean' if rule.reduction == 'mean' else 'summed'} gradient"
    if rule.optimiser == "adam":
        return (
            f"Adam's update t = {_count(trace):,} of {weight}: g is {slope}"
            f"{' and decay' * bool(rule.decay)}, m and v are running means of g and g², and the hats undo "
            "their start at 0."
        )
    if rule.optimiser == "momentum":
        return (
            f"The velocity v of {weight} keeps μ = {show_setting(rule.momentum)} of itself and gains "
            f"{slope}. The weight moves against v.{_decay_note(trace)}"
        )
    return f"{sentence_case(weight)} moves against {slope}.{_decay_note(trace) or ' α sets how far.'}"


def _decay_note(trace: Trace) -> str:
    rule = trace.rule
    if not rule.decay:
        return ""
    spared = trace.network.bias == "trained" and not rule.decay_biases
    pull = "L1 pulls it towards 0 whatever its size" if rule.penalty == "l1" else "Decay pulls it towards 0"
    text = f" {pull}{' (biases are spared)' * spared}"
    if rule.reduction == "mean" or rule.optimiser != "gd":
        return text + "."
    return (
        f"{text}; this batch has {trace.size:,} of the {trace.training_rows:,} samples, so that share of it."
    )
