"""Phases 4 and 5 in words and formulas."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from bpviz.explain.formula import Formula, Scene
from bpviz.explain.markup import Glyphs, Row, Scripts, Style, note, operator, symbol, upright
from bpviz.explain.notation import Index
from bpviz.explain.numbers import digits_to_tell, show, show_setting
from bpviz.explain.templates import Operand
from bpviz.explain.templates import rule as write_rule
from bpviz.training.quantity import Name, Quantity
from bpviz.training.run import Run


def gradient(scene: Scene) -> Formula:
    moment, notation = scene.moment, scene.notation
    step, trace, layer = moment.step, moment.trace, moment.step.layer
    in_batch = trace.size > 1
    own_rule, sum_rule = ("-delta*z", "G - delta*z") if notation.matrix else ("delta*z", "G + delta*z")

    def operands(unit: Index, tail: Index) -> dict[str, Operand]:
        return {"delta": scene.at_unit(Name.DELTA, layer, unit), "z": scene.tail(layer, tail)}

    def lines() -> Iterator[Row]:
        own = trace.sample_gradient(layer, moment.sample)
        before, after = (trace.gradient_so_far(layer, moment.sample + done) for done in (0, 1))
        for edge in product(step.units, step.terms):
            if step.is_partial or not in_batch:
                yield scene.line(notation.gradient(layer, *edge), own_rule, own[edge], operands(*edge))
            if in_batch:
                numbers = operands(*edge) | {"G": Operand(value=before[edge])}
                yield scene.line(notation.batch_sum(layer, *edge), sum_rule, after[edge], numbers, "←")

    edge = (scene.focus, _tail_in_focus(scene))
    rules = [scene.rule(notation.gradient(layer, *edge, stacked=True), own_rule, **operands(*edge))]
    head = "minus the e" if notation.matrix else "the δ"
    which = "this edge" if step.is_partial else "each edge"
    sentence = (
        f"The gradient of {which} into {scene.subject} is {head} at its head times the value at its tail."
    )
    if in_batch:
        total = Operand(notation.batch_sum(layer, *edge))
        rules.append(scene.rule(total.symbol, sum_rule, "", "←", G=total, **operands(*edge)))
        sentence += f" G adds it up over the batch: {moment.sample + 1} of {trace.size} so far."
    return Formula(sentence, rules, lines())


def update(scene: Scene) -> Formula:
    moment = scene.moment
    step, trace, network, layer = moment.step, moment.trace, moment.network, moment.step.layer
    summed = network.matrices(trace.summed_gradient)[layer]
    after = network.matrices(trace.theta_after)[layer]

    def lines() -> Iterator[Row]:
        for unit, tail in product(step.units, step.terms):
            theta = scene.theta(layer, unit, tail)
            slope = Operand((), float(summed[unit, tail]), Quantity(Name.GRADIENT, layer, unit, tail))
            operands = _setting_operands(scene) | {"theta": theta, "g": slope}
            template = _update_template(scene, _decays(scene, tail))
            digits = (
                digits_to_tell(float(theta.value), after[unit, tail], scene.digits, extra=5) or scene.digits
            )
            yield replace(scene, digits=digits).line(theta.symbol, template, after[unit, tail], operands, "←")

    edge = (scene.focus, _tail_in_focus(scene))
    theta = scene.theta(layer, *edge)
    g = (
        scene.notation.batch_sum(layer, *edge)
        if trace.size > 1
        else scene.notation.gradient(layer, *edge, True)
    )
    operands = _setting_operands(scene) | {"theta": theta, "g": Operand(g)}
    rule = scene.rule(theta.symbol, _update_template(scene, _decays(scene, edge[1])), "", "←", **operands)
    which = "This weight" if step.is_partial else "Each weight"
    against = "its gradient"
    if trace.size > 1:
        against = f"the batch's {'mean' if trace.rule.reduction == 'mean' else 'summed'} gradient"
    return Formula(
        f"{which} into {scene.subject} moves against {against}.{_decay_note(scene)}", [rule], lines()
    )


def payoff(scene: Scene) -> Formula:
    moment, notation = scene.moment, scene.notation
    trace, sample, last = moment.trace, moment.sample, moment.network.depth - 1
    before, after = float(trace.errors.sum()), float(trace.errors_after.sum())

    def change(name: Row, old: float, new: float) -> Row:
        digits = digits_to_tell(old, new, scene.digits, extra=9) or scene.digits
        old_text, new_text = show(old, digits), show(new, digits)
        return (
            *name,
            *note("    "),
            Glyphs(old_text, Style.NUMBER),
            *operator("→"),
            Glyphs(new_text, Style.RESULT),
        )

    def lines() -> Iterator[Row]:
        if trace.size > 1:
            total = write_rule(
                "S(E)", {"E": Operand(symbol("E", _sample_index(scene)))}, _sample_index(scene)
            )
            yield change(total, before, after)
        yield change(notation.error(), trace.errors[sample], trace.errors_after[sample])
        for unit in range(moment.network.outputs):
            yield change(
                notation.z(last, unit), trace.z[last][unit, sample], trace.prediction_after[unit, sample]
            )

    whose = "this sample's error" if trace.size == 1 else "the batch's error"
    if after < before:
        outcome = f"{whose} fell."
    elif after == before:
        outcome = f"{whose} did not change."
    else:
        outcome = f"{whose} rose. The step overshot{', or the decay outweighed it' * bool(trace.rule.decay)}."
    shown = " The other lines are for its last sample." * (trace.size > 1)
    return Formula(f"What the update bought, before → after: {outcome}{shown}", [], lines())


def epoch_payoff(run: Run, epoch: int, digits: int) -> str:
    before, after = (run.history.scores_at(each).training_error for each in (epoch - 1, epoch))
    digits = digits_to_tell(before, after, digits, extra=9) or digits
    change = f"from {show(before, digits)} to {show(after, digits)}"
    return (
        f"Epoch {epoch:,} took the training error {change}. The next epoch's first sample is at the inputs."
    )


def training(scene: Scene) -> Formula:
    """What stands on the card while the updates are too fast to read."""
    trace = scene.moment.trace
    rule, rows = trace.rule, trace.training_rows
    index, weights = _sample_index(scene), symbol(scene.notation.letter(Name.THETA))
    operands = _setting_operands(scene) | {"E": Operand(symbol("E", index)), "theta": Operand(weights)}
    objective = "S(E)/m" if rule.reduction == "mean" else "S(E)"
    if rule.decay:
        objective += " + 1/2*decay*norm"
        operands["norm"] = Operand(upright("‖") + weights + (Scripts(upright("‖"), sup="2"),))
    operands["g"] = Operand(upright("∇") + symbol("Ẽ"))
    rules = [
        scene.rule(symbol("Ẽ"), objective, index, **operands),
        scene.rule(weights, "theta - alpha*g", "", "←", **operands),
    ]
    sentence = f"Training on {rows:,} sample{'s' * (rows > 1)}. Pause at any moment to step on from there."
    values = [
        each.symbol + operator("=") + upright(show_setting(float(each.value)))
        for each in (operands["alpha"], operands["decay"])
    ]
    return Formula(sentence, rules, values)


def _sample_index(scene: Scene) -> str:
    return "n" if scene.notation.matrix else "i"


def _tail_in_focus(scene: Scene) -> Index:
    terms = scene.moment.step.terms
    return terms[0] if len(terms) == 1 else "j"


def _decays(scene: Scene, tail: Index) -> bool:
    moment, rule = scene.moment, scene.moment.trace.rule
    return rule.decay > 0 and (rule.decay_biases or tail != moment.network.sizes[moment.step.layer])


def _setting_operands(scene: Scene) -> dict[str, Operand]:
    trace = scene.moment.trace
    return {
        "alpha": Operand(symbol("α"), trace.rule.alpha, exact=True),
        "decay": Operand(symbol("λ"), trace.rule.decay, exact=True),
        "B": Operand(upright("|") + symbol("B") + upright("|"), trace.size, exact=True),
        "m": Operand(symbol("m"), trace.training_rows, exact=True),
    }


def _update_template(scene: Scene, decays: bool) -> str:
    trace = scene.moment.trace
    mean = trace.rule.reduction == "mean"
    slope = "g/B" if mean and trace.size > 1 else "g"
    if decays:
        slope += " + decay*theta" if mean else " + B/m*decay*theta"
    return f"theta - alpha*({slope})"


def _decay_note(scene: Scene) -> str:
    trace = scene.moment.trace
    if not trace.rule.decay:
        return " α sets how far."
    spared = scene.moment.network.bias == "trained" and not trace.rule.decay_biases
    text = f" Decay pulls it towards 0{' (biases are spared)' * spared}"
    if trace.rule.reduction == "mean":
        return text + "."
    return (
        f"{text}; this batch has {trace.size:,} of the {trace.training_rows:,} samples, so that share of it."
    )
