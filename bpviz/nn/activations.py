"""Activation functions, each beside its derivative. All write into `out`, so training allocates nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bpviz.nn.arrays import ONE, ZERO, Array

LEAK = 0.01


@dataclass(frozen=True)
class Activation:
    label: str
    formula: str  # f and f′ as they are shown to the user
    derivative_formula: str
    function: Callable[[Array, Array], object]  # (a, out): z = f(a)
    derivative: Callable[[Array, Array, Array], object]  # (a, z, out): f′(a)
    rectifier: bool = False  # it has a kink at 0
    squashes: bool = False  # it is steepest at 0, and flattens out within ±1

    def value(self, a: Array) -> Array:
        z = np.empty_like(a)
        with np.errstate(over="ignore"):
            self.function(a, z)
        return z

    def slope(self, a: Array) -> Array:
        slope = np.empty_like(a)
        self.derivative(a, self.value(a), slope)
        return slope


def _tanh_derivative(a: Array, z: Array, out: Array) -> None:
    """1 − z²"""
    np.subtract(ONE, np.square(z, out), out)


def _sigmoid(a: Array, out: Array) -> None:
    """1 / (1 + e⁻ᵃ). Where e⁻ᵃ overflows, the result is rightly 0."""
    np.exp(np.negative(a, out), out)
    np.reciprocal(np.add(ONE, out, out), out)


def _sigmoid_derivative(a: Array, z: Array, out: Array) -> None:
    """z (1 − z)"""
    np.multiply(z, np.subtract(ONE, z, out), out)


def _relu(a: Array, out: Array) -> None:
    """max(0, a)"""
    np.maximum(a, ZERO, out=out)


def _relu_derivative(a: Array, z: Array, out: Array) -> None:
    """1 where a > 0, else 0."""
    np.greater(a, ZERO, out)


def _leaky_relu(a: Array, out: Array) -> None:
    """max(0.01 a, a)"""
    np.maximum(np.multiply(a, LEAK, out), a, out=out)


def _leaky_relu_derivative(a: Array, z: Array, out: Array) -> None:
    """1 where a > 0, else 0.01."""
    np.maximum(np.greater(a, ZERO, out), LEAK, out=out)


def _identity(a: Array, out: Array) -> None:
    out[...] = a


def _identity_derivative(a: Array, z: Array, out: Array) -> None:
    out.fill(1.0)


def softmax(a: Array, out: Array) -> None:
    """e^a / Σ e^a down each column. Taking the largest a away first changes nothing and cannot overflow."""
    np.exp(np.subtract(a, a.max(axis=-2, keepdims=True), out), out)
    out /= out.sum(axis=-2, keepdims=True)


ACTIVATIONS = {
    "tanh": Activation("tanh", "tanh(a)", "1 - z**2", np.tanh, _tanh_derivative, squashes=True),
    "sigmoid": Activation(
        "sigmoid", "1/(1 + exp(-a))", "z*(1 - z)", _sigmoid, _sigmoid_derivative, squashes=True
    ),
    "relu": Activation("ReLU", "max(0, a)", "1 if a > 0 else 0", _relu, _relu_derivative, rectifier=True),
    "leaky_relu": Activation(
        "leaky ReLU",
        f"max({LEAK}*a, a)",
        f"1 if a > 0 else {LEAK}",
        _leaky_relu,
        _leaky_relu_derivative,
        rectifier=True,
    ),
    "linear": Activation("linear", "a", "1", _identity, _identity_derivative),
}
