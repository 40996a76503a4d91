"""Backpropagation, for a batch of samples at once.

Every array has a row for each unit and a column for each sample. A bias is the weight from a constant
unit 1, which is the last row of what a layer receives. With j → l → k from the inputs to the outputs:

    1  Forward        a_l = Σ_j θ_jl z_j,   z_l = f(a_l)
    2  Output δ       δ_k = ∂E/∂a_k
    3  Backpropagate  δ_l = f′(a_l) Σ_k θ_lk δ_k
    4  Gradients      ∂E/∂θ_jl = δ_l z_j

Phase 5, the update, is in descent.py. `dot(A, B, C)` and `np.multiply(A, B, C)` write their result into C.
A sweep gives θ a row for each of many models. Every array then has that axis in front, and no line changes.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from bpviz.nn.activations import ACTIVATIONS
from bpviz.nn.arrays import Array
from bpviz.nn.network import Network
from bpviz.nn.outputs import OUTPUTS


class Layer:
    """One layer's weights and the values that a pass leaves at its units."""

    def __init__(self, theta: Array, gradient: Array, samples: int) -> None:
        *models, units, _ = theta.shape
        shape = (*models, units, samples)
        self.theta = theta  # theta[l, j] is θ_jl
        self.theta_back = theta[..., :-1].mT  # the same edges backward; no δ flows to the constant unit
        self.gradient = gradient  # ∂E/∂θ, summed over the samples
        self.a = np.empty(shape)
        self.z_and_one = np.ones((*models, units + 1, samples))
        self.z = self.z_and_one[..., :-1, :]
        self.slope = np.empty(shape)  # f′(a)
        self.returned = np.empty(shape)  # Σ_k θ_lk δ_k
        self.delta = np.empty(shape)  # ∂E/∂a


class Pass:
    """Phases 1 to 4 for a fixed number of samples. It follows `theta` as that changes in place."""

    def __init__(self, network: Network, theta: Array, samples: int) -> None:
        self.gradient = np.zeros_like(theta)
        self.layers = [
            Layer(weights, gradient, samples)
            for weights, gradient in zip(
                network.matrices(theta), network.matrices(self.gradient), strict=True
            )
        ]
        *self.hidden, self.last = self.layers
        self._backward_pairs = list(pairwise(self.layers))[::-1]
        self._activation = ACTIVATIONS[network.activation]
        self._output = OUTPUTS[network.output, network.loss]
        # The same product. `matmul` takes a stack of matrices, and `dot` is quicker to call for one.
        self._dot: Callable[..., object] = np.ndarray.dot if theta.ndim == 1 else np.matmul

    def forward(self, x_and_one: Array) -> None:
        dot, f = self._dot, self._activation.function
        z = x_and_one
        for layer in self.hidden:
            dot(layer.theta, z, layer.a)  # a_l = Σ_j θ_jl z_j
            f(layer.a, layer.z)  # z_l = f(a_l)
            z = layer.z_and_one
        last = self.last
        dot(last.theta, z, last.a)
        self._output.function(last.a, last.z)  # ŷ

    def error_terms(self, y: Array) -> Array:
        """Each output's part of each sample's error; a column adds up to E_i."""
        return self._output.error_terms(self.last.a, self.last.z, y)

    def total_error(self, y: Array) -> float:
        return self._output.total_error(self.last.a, self.last.z, y)

    def backward(self, x_and_one: Array, y: Array) -> None:
        dot, last = self._dot, self.last
        np.subtract(last.z, y, last.delta)  # δ_k = ŷ_k − y_k
        if self._output.derivative is not None:
            self._output.derivative(last.a, last.z, last.slope)
            last.delta *= last.slope  # δ_k = (ŷ_k − y_k) f′(a_k)

        f_prime = self._activation.derivative
        for layer, ahead in self._backward_pairs:
            dot(ahead.theta_back, ahead.delta, layer.returned)  # Σ_k θ_lk δ_k
            f_prime(layer.a, layer.z, layer.slope)
            np.multiply(layer.slope, layer.returned, layer.delta)  # δ_l = f′(a_l) Σ_k θ_lk δ_k

        z = x_and_one
        for layer in self.layers:
            dot(layer.delta, z.mT, layer.gradient)  # ∂E/∂θ_jl = δ_l z_j, summed over the samples
            z = layer.z_and_one


def with_one(x: Array) -> Array:
    """Rows of inputs, each with the constant unit added. A pass takes the transpose."""
    rows = np.ones((len(x), x.shape[1] + 1))
    rows[:, :-1] = x
    return rows


def evaluate(network: Network, theta: Array, x: Array) -> Pass:
    """A forward pass over rows of inputs."""
    result = Pass(network, theta, len(x))
    with np.errstate(all="ignore"):
        result.forward(with_one(x).T)
    return result


def predict(network: Network, theta: Array, x: Array) -> Array:
    """ŷ, a row for each row of x."""
    return evaluate(network, theta, x).last.z.T
