"""The shape of a network, and where each weight lives in the parameter vector θ."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bpviz.nn.arrays import Array

BIAS_MODES = ("trained", "frozen", "none")


@dataclass(frozen=True)
class Network:
    """Layer 0 is the first after the inputs, and the last is the output layer."""

    sizes: tuple[int, ...]  # inputs, each hidden layer, outputs
    activation: str = "tanh"
    output: str = "linear"
    loss: str = "squared"
    bias: str = "trained"

    @property
    def inputs(self) -> int:
        return self.sizes[0]

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.sizes[1:-1]

    @property
    def outputs(self) -> int:
        return self.sizes[-1]

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    @property
    def parameters(self) -> int:
        return sum((tails + 1) * heads for tails, heads in pairwise(self.sizes))

    def function_of(self, layer: int) -> str:
        return self.output if layer == self.depth - 1 else self.activation

    def edges_into(self, layer: int) -> int:
        """Edges into one unit of the layer, the bias included if there is one."""
        return self.sizes[layer] + (self.bias != "none")

    def trained_edges_into(self, layer: int) -> int:
        return self.sizes[layer] + (self.bias == "trained")

    def matrices(self, theta: Array) -> list[Array]:
        """Views of θ, one a layer: a row for each unit, with its bias last. Leading axes stay."""
        views, start = [], 0
        for tails, heads in pairwise(self.sizes):
            stop = start + heads * (tails + 1)
            views.append(theta[..., start:stop].reshape(*theta.shape[:-1], heads, tails + 1))
            start = stop
        return views

    def weights(self, theta: Array) -> list[Array]:
        return [matrix[..., :-1] for matrix in self.matrices(theta)]

    def biases(self, theta: Array) -> list[Array]:
        return [matrix[..., -1] for matrix in self.matrices(theta)]

    def is_bias(self) -> NDArray[np.bool_]:
        marks = np.zeros(self.parameters)
        for biases in self.biases(marks):
            biases.fill(1.0)
        return marks.astype(bool)
