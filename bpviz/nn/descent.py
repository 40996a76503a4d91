"""Phase 5: from a batch's summed gradient to new weights.

sum:   ∇Ẽ = Σ_{i∈B} ∇E_i + (|B|/m) λ θ
mean:  ∇Ẽ = (1/|B|) Σ_{i∈B} ∇E_i + λ θ
θ ← θ − α ∇Ẽ
"""

from dataclasses import dataclass

import numpy as np

from bpviz.nn.arrays import Array
from bpviz.nn.network import Network

REDUCTIONS = ("sum", "mean")


@dataclass(frozen=True)
class Rule:
    alpha: float = 0.05
    decay: float = 0.0  # λ
    reduction: str = "sum"
    decay_biases: bool = False

    def decay_per_update(self, batch: int, training_rows: int) -> float:
        """The factor of θ in ∇Ẽ. Under `sum` each batch carries its share of the penalty."""
        return self.decay * (batch / training_rows if self.reduction == "sum" else 1.0)


class Descent:
    """The update for batches of one size."""

    def __init__(self, network: Network, rule: Rule, batch: int, training_rows: int) -> None:
        is_bias = network.is_bias()
        self._alpha = np.array(rule.alpha)
        self._divisor = np.array(float(batch)) if rule.reduction == "mean" and batch > 1 else None
        factor = rule.decay_per_update(batch, training_rows)
        self._decay = factor * (~is_bias | rule.decay_biases) if factor else None
        self._fixed = None if network.bias == "trained" else np.flatnonzero(is_bias)
        self._scratch = np.empty(network.parameters)

    def update(self, theta: Array, gradient: Array) -> None:
        """Turns `gradient` from Σ ∇E_i into ∇Ẽ and moves `theta`, both in place."""
        if self._divisor is not None:
            gradient /= self._divisor
        if self._decay is not None:
            gradient += np.multiply(self._decay, theta, self._scratch)
        if self._fixed is not None:
            gradient[self._fixed] = 0.0
        theta -= np.multiply(self._alpha, gradient, self._scratch)
