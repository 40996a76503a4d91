"""The pairs of output function and loss. Arrays have a row for each output and a column for each sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bpviz.nn.activations import ACTIVATIONS, softmax
from bpviz.nn.arrays import HALF, Array


@dataclass(frozen=True)
class Output:
    function: Callable[[Array, Array], object]  # (a, out): ŷ
    error_terms: Callable[[Array, Array, Array], Array]  # (a, ŷ, y): each output's part of E_i
    # f′ in δ = (ŷ − y) f′(a); None where the loss matches the output, so that δ = ŷ − y.
    derivative: Callable[[Array, Array, Array], object] | None = None

    def total_error(self, a: Array, prediction: Array, y: Array) -> float:
        """Σ E_i"""
        if self.error_terms is not _squared:
            return float(self.error_terms(a, prediction, y).sum())
        miss = (prediction - y).ravel()
        return 0.5 * float(miss.dot(miss))  # the same sum, in a third of the time


def _squared(a: Array, prediction: Array, y: Array) -> Array:
    """½ (ŷ − y)²"""
    terms = prediction - y
    terms *= terms
    terms *= HALF
    return terms


def _bernoulli(a: Array, prediction: Array, y: Array) -> Array:
    """−y ln ŷ − (1 − y) ln(1 − ŷ), from a, since ŷ rounds to 0 or 1 long before its logarithm is large."""
    terms: Array = y * np.logaddexp(0.0, -a) + (1.0 - y) * np.logaddexp(0.0, a)
    return terms


def _categorical(a: Array, prediction: Array, y: Array) -> Array:
    """−y ln ŷ, from a: −ln ŷ_k = ln Σ e^a − a_k."""
    shifted = a - a.max(axis=-2, keepdims=True)
    terms: Array = y * (np.logaddexp.reduce(shifted, axis=-2, keepdims=True) - shifted)
    return terms


_SIGMOID, _TANH = ACTIVATIONS["sigmoid"], ACTIVATIONS["tanh"]

OUTPUTS = {
    ("linear", "squared"): Output(ACTIVATIONS["linear"].function, _squared),
    ("sigmoid", "cross_entropy"): Output(_SIGMOID.function, _bernoulli),
    ("sigmoid", "squared"): Output(_SIGMOID.function, _squared, _SIGMOID.derivative),
    ("tanh", "squared"): Output(_TANH.function, _squared, _TANH.derivative),
    ("softmax", "cross_entropy"): Output(softmax, _categorical),
}


def usual_loss(output: str) -> str:
    return "cross_entropy" if (output, "cross_entropy") in OUTPUTS else "squared"
