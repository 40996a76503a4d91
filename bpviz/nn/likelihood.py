"""The error read as a likelihood."""

import math
from typing import NamedTuple

import numpy as np

from bpviz.nn.arrays import Array
from bpviz.nn.network import Network
from bpviz.nn.outputs import OUTPUTS

# Squared error behind a sigmoid or tanh output is no such pair.
DISTRIBUTIONS = {
    ("linear", "squared"): "Gaussian",
    ("sigmoid", "cross_entropy"): "Bernoulli",
    ("softmax", "cross_entropy"): "categorical",
}


class Terms(NamedTuple):
    """Of −ln 𝓛 = (β/2) S − (mK/2) ln β + (mK/2) ln 2π, each without the sign in front of it."""

    misfit: float
    precision: float
    constant: float

    @property
    def total(self) -> float:
        return self.misfit - self.precision + self.constant


def gaussian_terms(beta: float, squares: float, count: int) -> Terms:
    """`squares` is S, the sum of `count` = mK squared residuals."""
    return Terms(0.5 * beta * squares, 0.5 * count * math.log(beta), 0.5 * count * math.log(math.tau))


def gaussian_density(residuals: Array, beta: float) -> Array:
    """N(r | 0, 1/β)"""
    with np.errstate(all="ignore"):
        density: Array = math.sqrt(beta / math.tau) * np.exp(-0.5 * beta * np.square(residuals))
    return density


def error_along(network: Network, a: Array, y: Array, unit: int, values: Array) -> Array:
    """One sample's E_i as the a of one output takes each of `values`."""
    output = OUTPUTS[network.output, network.loss]
    columns = np.repeat(a[:, None], len(values), axis=1)
    columns[unit] = values
    predictions = np.empty_like(columns)
    with np.errstate(all="ignore"):
        output.function(columns, predictions)
        errors: Array = output.error_terms(columns, predictions, y[:, None]).sum(axis=0)
    return errors


def beta_ml(network: Network, training_error: float) -> float | None:
    """The noise precision of linear outputs: 1/β = S/(mK), where S = 2m times the training error."""
    if network.output != "linear" or training_error == 0:
        return None
    beta = 0.5 * network.outputs / training_error
    return beta if math.isfinite(beta) else None
