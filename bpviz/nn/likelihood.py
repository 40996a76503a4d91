"""The error read as a likelihood."""

import math

from bpviz.nn.network import Network


def beta_ml(network: Network, training_error: float) -> float | None:
    """The noise precision of linear outputs: 1/β = S/(mK), where S = 2m times the training error."""
    if network.output != "linear" or training_error == 0:
        return None
    beta = 0.5 * network.outputs / training_error
    return beta if math.isfinite(beta) else None
