"""Where a step's units stand on their activation curve."""

from dataclasses import dataclass

import numpy as np

from bpviz.explain.notation import Notation
from bpviz.nn.activations import ACTIVATIONS, Activation
from bpviz.nn.backprop import evaluate
from bpviz.nn.outputs import OUTPUTS
from bpviz.training.conditions import SATURATED
from bpviz.training.moment import Moment
from bpviz.training.quantity import Name
from bpviz.training.steps import Kind


@dataclass(frozen=True)
class Curve:
    """z = f(a − shift). One softmax output, with the others held, is a shifted sigmoid."""

    title: str
    function: Activation
    shift: float = 0.0
    points: tuple[tuple[float, float], ...] = ()
    slope: float | None = None  # of the tangent at the only point
    remark: str = ""


def curve_for(moment: Moment, notation: Notation) -> Curve | None:
    step, network = moment.step, moment.network
    if moment.live or step.kind is Kind.START:
        function = ACTIVATIONS[network.activation]
        return Curve(function.label, function) if network.hidden else None
    if step.kind not in (Kind.FORWARD, Kind.SOFTMAX, Kind.OUTPUT_DELTA, Kind.BACK):
        return None
    layer, name = step.layer, network.function_of(step.layer)
    a, z = (values[layer][:, moment.sample] for values in (moment.trace.a, moment.trace.z))
    known = [unit for unit in step.units if moment.z(layer, unit) is not None]
    points = tuple((float(a[unit]), float(z[unit])) for unit in known)
    if name == "softmax":
        if len(known) != 1:
            return None
        others = float(np.logaddexp.reduce(np.delete(a, known[0])))
        return Curve("softmax, others held", ACTIVATIONS["sigmoid"], others, points)

    function = ACTIVATIONS[name]
    if len(known) != 1:
        return Curve(function.label, function, points=points)
    slope = float(function.slope(a[known])[0])
    if layer == network.depth - 1 and OUTPUTS[name, network.loss].derivative is None:
        return Curve(function.label, function, points=points)  # δ = ŷ − y has no slope in it
    tangent = None if step.kind is Kind.FORWARD else slope
    remark = _remark(moment, function, known[0], slope).replace("δ", notation.letter(Name.DELTA))
    return Curve(function.label, function, 0.0, points, tangent, remark)


def _remark(moment: Moment, function: Activation, unit: int, slope: float) -> str:
    if not function.rectifier:
        steepest = float(function.slope(np.zeros(1))[0])
        return "saturated: little δ passes" if slope < SATURATED * steepest else ""
    if slope:
        return "" if slope == 1 else "off: little δ passes"
    sums = evaluate(moment.network, moment.trace.theta, moment.data.x).layers[moment.step.layer].a[unit]
    return "off: no δ passes" if (sums > 0).any() else "dead: off for every sample"
