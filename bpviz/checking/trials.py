"""Checks a program on several samples and sets of weights, since zeros and symmetry hide mistakes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bpviz.checking.case import BIASES, DELTA, WEIGHTS, A, Case, Key, Numbers, Z
from bpviz.checking.catalogue import FACTOR, MISTAKES, NOT_RESET, SIGN, UPDATED_WEIGHTS, has_output_slope
from bpviz.checking.faults import Fault, faults_of, numbers_with
from bpviz.checking.layouts import rearrangements
from bpviz.checking.report import Marked, Report, Verdict, one_of_each
from bpviz.data.dataset import Dataset
from bpviz.nn.activations import ACTIVATIONS
from bpviz.nn.arrays import Array
from bpviz.nn.backprop import evaluate
from bpviz.nn.draws import Draws, Stream

_OWN_WEIGHTS, _NEW_WEIGHTS, _NEW_INPUTS = 3, 3, 2  # calls of each kind
_FLOAT32 = float(np.finfo(np.float32).eps)
_MARGIN = 12  # times float32's usual error


def trials_for(case: Case, data: Dataset) -> list[Case]:
    """The case itself, other rows, new weights, and then new inputs too. They are the same every time."""
    case.require_finite()
    network, draws = case.network, Draws(0, Stream.WEIGHTS)
    reach = np.maximum(abs(data.x).max(axis=0), 1.0)
    trials = [case]
    total = _OWN_WEIGHTS + _NEW_WEIGHTS + _NEW_INPUTS
    for call in range(1, total):
        row = ((case.row or 0) + call * max(data.rows // total, 1)) % data.rows
        trial = Case(network, case.theta, data.x[row], data.y[row], case.alpha, row)
        if call >= _OWN_WEIGHTS:
            theta = draws.normal(network.parameters)
            for weights, biases in zip(network.weights(theta), network.biases(theta), strict=True):
                weights /= np.sqrt(weights.shape[1])
                biases *= 0.0 if network.bias == "none" else 0.5
            network.weights(theta)[0] /= reach  # or large inputs would saturate every unit
            trial = replace(trial, theta=theta)
        if call >= _OWN_WEIGHTS + _NEW_WEIGHTS:
            trial = replace(trial, x=reach * draws.normal(network.inputs), row=None)
        if call in (_OWN_WEIGHTS, total - 1):
            _liven(trial)
        trials += [trial] * trial.is_finite
    return trials


def _liven(trial: Case) -> None:
    """In a small network, chance often leaves a layer's rectifiers off or its sums near 0, hiding slopes."""
    network = trial.network
    for layer, matrix in enumerate(network.matrices(trial.theta)):
        sums = evaluate(network, trial.theta, trial.x[None]).layers[layer].a[:, 0]
        if layer < network.depth - 1 and ACTIVATIONS[network.activation].rectifier:
            matrix[sums < 0] *= -1
        matrix /= np.clip(abs(sums).max(), 0.1, 1.0)


@np.errstate(all="ignore")
def judge(trials: list[Case], returned: list[Numbers], printed: str = "") -> Report:
    allowed = [_tolerance(trial) for trial in trials]
    marked, implied = [], []
    for trial, got, tolerance in zip(trials, returned, allowed, strict=True):
        got = {key: got[key] for key in trial.right if key.is_gradient}
        marked.append(_mark(trial, got, tolerance))
        implied.append(_mark(trial, _implied_deltas(trial, got), tolerance))
    report = Report(marked, [], [], is_program=True, implied=implied, printed=printed)
    if report.ok:
        return report
    faults = [fault for fault, expected in _candidates(marked, allowed) if _fits(marked, expected, allowed)]
    if any(fault.mistake == SIGN for fault in faults):
        faults = [fault for fault in faults if fault.mistake != FACTOR]
    remarks = [] if faults else list(_misplaced(marked, allowed))
    return replace(report, faults=one_of_each(faults, list(MISTAKES)), remarks=remarks)


def _misplaced(marked: list[Marked], allowed: list[Numbers]) -> Iterator[str]:
    for rearrange, remark in rearrangements(marked[0].case, marked[0].got):
        calls = zip(marked, allowed, strict=True)
        if not any(_mark(each.case, rearrange(each.got), most).first_wrong() for each, most in calls):
            yield remark


def _mark(trial: Case, got: Numbers, tolerance: Numbers) -> Marked:
    verdicts = {
        key: np.select(
            [np.isnan(values), abs(values - trial.right[key]) <= tolerance[key]],
            [Verdict.ABSENT, Verdict.RIGHT],
            Verdict.WRONG,
        )
        for key, values in got.items()
    }
    return Marked(trial, got, verdicts)


def _tolerance(case: Case) -> Numbers:
    """What float32 may lose of each number. Where ŷ − y or 1 − z² cancels, that is a large share."""
    network, right = case.network, case.right
    weights, last = network.weights(case.theta), network.depth - 1
    of_z, of_slope = [_FLOAT32 * abs(case.tails(0))], []
    for layer, biases in enumerate(network.biases(case.theta)):
        function, a, z = network.function_of(layer), right[Key(A, layer)], right[Key(Z, layer)]
        terms = abs(weights[layer]) @ abs(case.tails(layer)) + abs(biases[:, None])
        of_a = _spread(weights[layer], of_z[-1]) + _FLOAT32 * terms
        if function == "softmax":
            of_z.append(z * (2 * of_a.max() * (1 - z) + _FLOAT32))
        else:
            of_z.append(ACTIVATIONS[function].slope(a) * of_a + _FLOAT32 * abs(z))
        if function != "softmax" and ACTIVATIONS[function].squashes:
            of_slope.append(2 * of_z[-1])
        else:  # at a kink, either side's slope will do
            of_slope.append((abs(a) <= _MARGIN * of_a) * (function != "linear") / _MARGIN * 1.01)

    lost: Numbers = {}
    of_back = of_z[-1] + _FLOAT32 * abs(case.y[:, None])
    back = right[Key(Z, last)] - case.y[:, None]
    for layer in reversed(range(network.depth)):
        delta, of_delta = right[Key(DELTA, layer)], of_back
        if layer < last or has_output_slope(network):
            slope = ACTIVATIONS[network.function_of(layer)].slope(right[Key(A, layer)])
            of_delta = (slope + _MARGIN * of_slope[layer]) * of_back + of_slope[layer] * abs(back)
        of_delta = of_delta + _FLOAT32 * abs(delta)
        lost[Key(DELTA, layer)] = lost[Key(BIASES, layer)] = of_delta
        lost[Key(WEIGHTS, layer)] = of_delta @ abs(case.tails(layer).T) + abs(delta) @ of_z[layer].T
        back = weights[layer].T @ delta
        of_back = abs(weights[layer].T) @ (_FLOAT32 * abs(delta)) + _spread(weights[layer].T, of_delta)
    return {key: _MARGIN * values + 1e-10 for key, values in lost.items()}


def _spread(weights: Array, errors: Array) -> Array:
    """Independent errors add in squares."""
    total: Array = np.sqrt(np.square(weights) @ np.square(errors))
    return total


def _implied_deltas(case: Case, got: Numbers) -> Numbers:
    """Where all of a unit's gradients are one number times the tails, that number is its δ."""
    deltas = {}
    for layer in reversed(range(case.network.depth)):
        tails, gradients = case.tails(layer).T, got[Key(WEIGHTS, layer)]
        if Key(BIASES, layer) in got:
            tails, gradients = np.hstack([tails, [[1.0]]]), np.hstack([gradients, got[Key(BIASES, layer)]])
        delta = gradients @ tails.T / np.square(tails).sum()
        miss = abs(gradients - delta @ tails).max(axis=1, keepdims=True)
        deltas[Key(DELTA, layer)] = np.where(miss <= 1e-5 * abs(delta) * abs(tails).max(), delta, np.nan)
    return deltas


def _candidates(marked: list[Marked], allowed: list[Numbers]) -> Iterator[tuple[Fault, Iterator[Numbers]]]:
    """Each fault, with what it would return from each call."""
    trials = [each.case for each in marked]
    network, keys = trials[0].network, list(marked[0].got)

    def running(fault: Fault) -> tuple[Fault, Iterator[Numbers]]:
        return fault, (numbers_with(fault, trial) for trial in trials)

    def best_multiple(changed: Fault, among: list[Key]) -> float:
        """How many times what `changed` does to these gradients comes nearest to what the program does."""
        top = bottom = np.float64(0)
        for each, tolerance in zip(marked, allowed, strict=True):
            numbers = numbers_with(changed, each.case)
            for key in among:
                right = each.case.right[key]
                effect, seen = ((values[key] - right) / tolerance[key] for values in (numbers, each.got))
                top, bottom = top + (effect * seen).sum(), bottom + np.square(effect).sum()
        return float(top / bottom)

    for fault in faults_of(network, 1.0):
        if fault.mistake != UPDATED_WEIGHTS:
            yield running(fault)
        elif fault.step != "update":  # the first layer that it spoils is linear in α
            alpha = best_multiple(fault, [key for key in keys if key.layer == max(fault.layers) - 1])
            yield from [running(replace(fault, alpha=alpha))] * (alpha > 0)
    ratio = 1 + best_multiple(Fault(gradient_ratio=2.0), keys)
    if 1e-6 < abs(ratio) < np.inf:  # a program that returns zeros has no factor to mend
        yield running(Fault(FACTOR, gradient_ratio=ratio))
    for names in ((WEIGHTS, BIASES), (WEIGHTS,), (BIASES,)):
        yield Fault(NOT_RESET), _accumulated(trials, [key for key in keys if key.name in names])


def _accumulated(trials: list[Case], keys: list[Key]) -> Iterator[Numbers]:
    totals: Numbers = {}
    for trial in trials:
        totals = {key: totals.get(key, 0.0) + trial.right[key] for key in keys}
        yield trial.right | totals


def _fits(marked: list[Marked], expected: Iterator[Numbers], allowed: list[Numbers]) -> bool:
    """What the fault changes may be a little further off than what it leaves right."""
    for each, numbers, tolerance in zip(marked, expected, allowed, strict=True):
        for key, got in each.got.items():
            change = abs(numbers[key] - each.case.right[key])
            if not (
                abs(got - numbers[key]) <= 2 * tolerance[key] + 1e-3 * change + 1e-4 * change.max()
            ).all():
                return False
    return True
