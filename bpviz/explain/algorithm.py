"""The algorithm as lines of pseudocode, and which steps each line stands for."""

from dataclasses import dataclass
from typing import NamedTuple

from bpviz.explain.markup import Row
from bpviz.explain.notation import Notation
from bpviz.explain.optimisers import RULES
from bpviz.explain.shorthand import written
from bpviz.nn.descent import Rule
from bpviz.nn.network import Network
from bpviz.nn.outputs import OUTPUTS
from bpviz.training.moment import Moment
from bpviz.training.steps import Kind


class Work(NamedTuple):
    """A kind of step, as finely as lines tell them apart."""

    kind: Kind
    part: str = ""


_NEW_BATCH, _NEW_SAMPLE = Work(Kind.START, "batch"), Work(Kind.START, "sample")
_HIDDEN_SUM, _HIDDEN_VALUE = Work(Kind.FORWARD, "hidden sum"), Work(Kind.FORWARD, "hidden value")
_OUTPUT_SUM, _OUTPUT_VALUE = Work(Kind.FORWARD, "output sum"), Work(Kind.FORWARD, "output value")
_INNER_GRADIENT, _OUTER_GRADIENT = Work(Kind.GRADIENT, "hidden"), Work(Kind.GRADIENT, "output")
_INNER_UPDATE, _OUTER_UPDATE = Work(Kind.UPDATE, "hidden"), Work(Kind.UPDATE, "output")


@dataclass(frozen=True)
class Line:
    """A formula, or a heading in words."""

    content: Row | str
    indent: int = 0
    stands_for: frozenset[Work] = frozenset()


@dataclass(frozen=True)
class Listing:
    lines: tuple[Line, ...]
    has_accumulators: bool
    remark: str  # how to see Algorithm 26, where it is within reach


def listing(notation: Notation, rule: Rule, batch: int, rows: int) -> Listing:
    network = notation.network
    fits_25 = network.depth == 2 and network.output == "linear"
    fits_26 = fits_25 and (network.activation, network.outputs, network.bias) == ("tanh", 1, "none")
    needs = [
        need
        for need, is_met in (
            ("turn on View > Matrix notation", notation.matrix),
            ("update after all samples", batch == rows),
            ("sum the gradients", rule.reduction == "sum"),
            ("set λ to 0", not rule.decay),
            ("choose plain descent", rule.optimiser == "gd"),
        )
        if not is_met
    ]
    predict = _algorithm_25(network) if fits_25 and notation.matrix else []
    if fits_26 and not needs:
        return Listing((*predict, *_algorithm_26()), True, "")
    remark = f"This network fits Algorithms 25 and 26. To see both, {' and '.join(needs)}." if fits_26 else ""
    return Listing((*predict, *_five_steps(notation, rule, batch > 1)), False, remark)


def work_at(moment: Moment) -> frozenset[Work]:
    """What the step on screen did. A unit's forward step is both its sum and its value."""
    step, network = moment.step, moment.network
    where = "output" if step.layer == network.depth - 1 else "hidden"
    if moment.live:
        return frozenset()
    match step.kind:
        case Kind.START:
            return frozenset({_NEW_SAMPLE if moment.sample or moment.probing else _NEW_BATCH})
        case Kind.FORWARD:
            edges = network.edges_into(step.layer)
            parts = ["sum"] * (step.terms.start < edges) + ["value"] * (step.terms.stop > edges)
            return frozenset(Work(Kind.FORWARD, f"{where} {part}") for part in parts)
        case Kind.SOFTMAX:
            return frozenset({_OUTPUT_VALUE})
        case Kind.GRADIENT | Kind.UPDATE:
            return frozenset({Work(step.kind, where)})
    return frozenset({Work(step.kind)})


def whereabouts(moment: Moment, notation: Notation) -> str:
    """Where the loops stand."""
    step = moment.step
    if moment.live:
        return "Pause and step to follow the lines."
    sample = f"Batch: sample {moment.sample + 1:,} of {moment.trace.size:,}"
    if moment.probing:
        sample = "A picked sample"
    elif moment.trace.size == 1:
        sample = "One sample per update"
    elif step.stage.phase == 5:
        sample = "The batch is done"
    if step.kind in (Kind.START, Kind.ERROR, Kind.PAYOFF):
        return sample
    if len(step.units) == 1:
        return f"{sample} · {notation.unit_name(step.layer, step.units[0])}"
    return f"{sample} · {notation.layer_name(step.layer)}"


def _line(indent: int, text: str, *work: Work) -> Line:
    return Line(written(text), indent, frozenset(work))


def _five_steps(notation: Notation, rule: Rule, batched: bool) -> list[Line]:
    network, matrix = notation.network, notation.matrix
    heads = [Line(f"{number}  {name}", 1) for number, name in enumerate(notation.phases, 1)]
    forward, output, back, gradients, update = (_in_matrices if matrix else _in_deltas)(
        network, rule, batched
    )
    if network.depth == 1:
        back = [_line(2, '"no hidden layer, so nothing to do"')]
    opening = [_line(0, '"take the next sample"', _NEW_BATCH, _NEW_SAMPLE)]
    closing = [heads[4], *update]
    if batched:
        opening = [_line(0, "G ← 0", _NEW_BATCH), _line(0, '"for each sample of the batch:"', _NEW_SAMPLE)]
        closing = [Line(line.content, line.indent - 1, line.stands_for) for line in closing]
    return [
        Line("Backpropagation in five steps"),
        *opening,
        *(heads[0], *forward, _line(2, _error(network, matrix), Work(Kind.ERROR))),
        *(heads[1], *output, heads[2], *back, heads[3], *gradients),
        *closing,
        _line(0, '"repeat with the new weights"', Work(Kind.PAYOFF)),
    ]


def _in_deltas(network: Network, rule: Rule, batched: bool) -> list[list[Line]]:
    """The lines of each of the five steps."""
    slope = " f′(a_k)" * _has_output_slope(network)
    gradient = (_INNER_GRADIENT, _OUTER_GRADIENT)
    update = _update("θ", "_jl", "G_jl" if batched else "∂E_i/∂θ_jl", rule, batched)
    return [
        [
            _line(2, 'a_l = ∑_j θ_jl z_j"   layer by layer"', _HIDDEN_SUM, _OUTPUT_SUM),
            *[_line(2, "z_l = f(a_l)", _HIDDEN_VALUE)] * (network.depth > 1),
            _line(2, f"ŷ_k = {_output(network, 'a_k', 'softmax(a)_k')}", _OUTPUT_VALUE),
        ],
        [_line(2, f"δ_k = (ŷ_k − y_k){slope}" if slope else "δ_k = ŷ_k − y_k", Work(Kind.OUTPUT_DELTA))],
        [_line(2, "δ_l = f′(a_l) ∑_k θ_lk δ_k", Work(Kind.BACK))],
        [
            _line(2, "∂E_i/∂θ_jl = δ_l z_j", *gradient),
            *[_line(2, "G_jl ← G_jl + δ_l z_j", *gradient)] * batched,
        ],
        [*update, *_about_biases(network, rule, False)],
    ]


def _in_matrices(network: Network, rule: Rule, batched: bool) -> list[list[Line]]:
    last, bias = f"^[{network.depth}]", " + b^[l]" * (network.bias != "none")
    miss = f"(y − ŷ) ⊙ g′(z{last})" if _has_output_slope(network) else "y − ŷ"
    gradient = (_INNER_GRADIENT, _OUTER_GRADIENT)
    update = _update("W", "^[l]", "G^[l]" if batched else "∇W^[l]", rule, batched)
    return [
        [
            _line(2, f'z^[l] = W^[l] a^[l−1]{bias}",  "a^[0] = x', _HIDDEN_SUM, _OUTPUT_SUM),
            *[_line(2, "a^[l] = g(z^[l])", _HIDDEN_VALUE)] * (network.depth > 1),
            _line(2, f"ŷ = {_output(network, f'z{last}', f'softmax(z{last})')}", _OUTPUT_VALUE),
        ],
        [_line(2, f"e{last} = {miss}", Work(Kind.OUTPUT_DELTA))],
        [_line(2, "e^[l] = g′(z^[l]) ⊙ (W^[l+1])^T e^[l+1]", Work(Kind.BACK))],
        [
            _line(2, "∇W^[l] = −e^[l] (a^[l−1])^T", *gradient),
            *[_line(2, "∇b^[l] = −e^[l]", *gradient)] * (network.bias == "trained"),
            *[_line(2, "G^[l] ← G^[l] + ∇W^[l]", *gradient)] * batched,
        ],
        [*update, *_about_biases(network, rule, True)],
    ]


def _has_output_slope(network: Network) -> bool:
    return OUTPUTS[network.output, network.loss].derivative is not None


def _output(network: Network, total: str, softmax: str) -> str:
    forms = {"linear": total, "softmax": softmax, "sigmoid": f"σ({total})", "tanh": f"tanh({total})"}
    return forms[network.output]


def _error(network: Network, matrix: bool) -> str:
    terms = "½ ∑_k (ŷ_k − y_k)^2"
    if network.output == "softmax":
        terms = "−∑_k y_k ln ŷ_k"
    elif network.loss == "cross_entropy":
        terms = "−∑_k [y_k ln ŷ_k + (1−y_k) ln(1−ŷ_k)]"
    return f"{'E' if matrix else 'E_i'} = {terms}"


def _update(letter: str, index: str, gradient: str, rule: Rule, batched: bool) -> list[Line]:
    mean, weight = rule.reduction == "mean", letter + index
    slope = gradient + "/|B|" * (mean and batched)
    if rule.decay:
        share = '(|B|/"samples") ' if rule.optimiser == "adam" else "(|B|/m) "  # Adam has an m of its own
        slope += f" + {share * (not mean)}λ {f'sign({weight})' if rule.penalty == 'l1' else weight}"
    texts = [f"{weight} ← {weight} − α {f'({slope})' if rule.decay else slope}"]
    if rule.optimiser == "momentum":
        texts = [f"v{index} ← μ v{index} + {slope}", f"{weight} ← {weight} − α v{index}"]
    elif rule.optimiser == "adam":
        rules = (text.replace("θ", weight) for text in RULES["adam"])
        texts = ['t ← t + 1",  then for each weight:"', f"g = {slope}", *rules]
    return [_line(2, text, _INNER_UPDATE, _OUTER_UPDATE) for text in texts]


def _about_biases(network: Network, rule: Rule, matrix: bool) -> list[Line]:
    if network.bias == "frozen":
        return [_line(2, '"the biases stay as they are"')]
    spared = rule.decay > 0 and not rule.decay_biases
    if network.bias == "none" or not (spared or matrix):
        return []
    return [_line(2, f'"the biases likewise{", without decay" * spared}"')]


def _algorithm_25(network: Network) -> list[Line]:
    inner, outer = (" + b_i^[1]", " + b^[2]") if network.bias != "none" else ("", "")
    return [
        Line("Algorithm 25: two-layer predict"),
        _line(0, '"for each hidden unit "i":"'),
        _line(1, f"a_i ← g(W_i^[1] · x{inner})", _HIDDEN_SUM, _HIDDEN_VALUE),
        _line(0, f'"return  "W^[2] · a{outer}', _OUTPUT_SUM, _OUTPUT_VALUE),
    ]


def _algorithm_26() -> list[Line]:
    return [
        Line("Algorithm 26: two-layer train"),
        _line(0, 'W^[1], W^[2] ← "small random weights"'),
        _line(0, '"repeat MaxIter times:"', Work(Kind.PAYOFF)),
        _line(1, 'G ← 0",   "g ← 0', _NEW_BATCH),
        _line(1, '"for each sample "(x, y)":"', _NEW_SAMPLE),
        _line(2, 'z ← W^[1] x",   "a ← tanh z', _HIDDEN_SUM, _HIDDEN_VALUE),
        _line(2, "ŷ ← W^[2] · a", _OUTPUT_SUM, _OUTPUT_VALUE),
        _line(2, "e ← y − ŷ", Work(Kind.ERROR), Work(Kind.OUTPUT_DELTA)),
        _line(2, "g ← g − e a", _OUTER_GRADIENT),
        # The backward step works out the factor that stands before x.
        _line(2, "G_i ← G_i − e W_i^[2] (1 − tanh^2 z_i) x", Work(Kind.BACK), _INNER_GRADIENT),
        _line(1, "W^[1] ← W^[1] − α G", _INNER_UPDATE),
        _line(1, "W^[2] ← W^[2] − α g", _OUTER_UPDATE),
    ]
