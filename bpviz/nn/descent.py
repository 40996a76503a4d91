"""Phase 5: from a batch's summed gradient to new weights.

sum:   ∇Ẽ = Σ_{i∈B} ∇E_i + (|B|/m) λ θ
mean:  ∇Ẽ = (1/|B|) Σ_{i∈B} ∇E_i + λ θ
The L1 penalty has sign(θ) in place of θ. An optimiser turns ∇Ẽ into a direction, and θ ← θ − α direction.
"""

from dataclasses import dataclass

import numpy as np

from bpviz.nn.arrays import Array
from bpviz.nn.network import Network

REDUCTIONS = ("sum", "mean")
PENALTIES = ("l2", "l1")
OPTIMISERS = ("gd", "momentum", "adam")
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8  # Adam's

NO_MEMORY: Array = np.zeros(0)


@dataclass(frozen=True)
class Rule:
    alpha: float = 0.05
    decay: float = 0.0  # λ
    reduction: str = "sum"
    decay_biases: bool = False
    penalty: str = "l2"
    optimiser: str = "gd"  # the same throughout a run, since each keeps a memory of its own kind
    momentum: float = 0.9  # μ

    def decay_per_update(self, batch: int, training_rows: int) -> float:
        """The factor of θ in ∇Ẽ."""
        return self.decay * self.share(batch, training_rows)

    def share(self, batch: int, training_rows: int) -> float:
        """Under `sum` each batch carries its share of the penalty."""
        return batch / training_rows if self.reduction == "sum" else 1.0

    def fresh_memory(self, parameters: int) -> Array:
        """The optimiser's state at the start: nothing, the velocity v, or Adam's m, v and t end to end."""
        return np.zeros({"gd": 0, "momentum": parameters, "adam": 2 * parameters + 1}[self.optimiser])


def adam_parts(memory: Array) -> tuple[Array, Array, Array]:
    """Views of m, v and the count of updates t."""
    parameters = memory.shape[-1] // 2
    return memory[..., :parameters], memory[..., parameters:-1], memory[..., -1:]


def adam_corrected(memory: Array) -> tuple[Array, Array]:
    """m̂ and v̂, without the bias of having started at zero."""
    m, v, t = adam_parts(memory)
    return m / (1 - BETA_1**t), v / (1 - BETA_2**t)


class Descent:
    """The update for batches of one size. For many models, `decays` is a column with the λ of each."""

    def __init__(
        self, network: Network, rule: Rule, batch: int, training_rows: int, decays: Array | None = None
    ) -> None:
        is_bias = network.is_bias()
        self._alpha, self._mu = np.array(rule.alpha), np.array(rule.momentum)
        self._divisor = np.array(float(batch)) if rule.reduction == "mean" and batch > 1 else None
        factor = (rule.decay if decays is None else decays) * rule.share(batch, training_rows)
        self._decay = factor * (~is_bias | rule.decay_biases) if np.any(factor) else None
        self._is_l1 = rule.penalty == "l1"
        self._fixed = None if network.bias == "trained" else np.flatnonzero(is_bias)
        self._optimiser = {"gd": None, "momentum": self._momentum, "adam": self._adam}[rule.optimiser]
        self._scratch = np.empty(network.parameters if decays is None else (len(decays), network.parameters))

    def complete(self, theta: Array, gradient: Array) -> None:
        """Turns `gradient` from Σ ∇E_i into ∇Ẽ, in place."""
        if self._divisor is not None:
            gradient /= self._divisor
        if self._decay is not None:
            gradient += np.multiply(self._decay, np.sign(theta) if self._is_l1 else theta, self._scratch)
        if self._fixed is not None:
            gradient[..., self._fixed] = 0.0

    def update(self, theta: Array, gradient: Array, memory: Array = NO_MEMORY) -> None:
        """Completes `gradient`, and moves `theta` and the optimiser's `memory` on, all in place."""
        self.complete(theta, gradient)
        direction = gradient if self._optimiser is None else self._optimiser(gradient, memory)
        theta -= np.multiply(self._alpha, direction, self._scratch)

    def _momentum(self, gradient: Array, velocity: Array) -> Array:
        """v ← μ v + ∇Ẽ"""
        velocity *= self._mu
        velocity += gradient
        return velocity

    def _adam(self, gradient: Array, memory: Array) -> Array:
        """Kingma and Ba's Algorithm 1."""
        m, v, t = adam_parts(memory)
        t += 1
        m *= BETA_1
        m += (1 - BETA_1) * gradient
        v *= BETA_2
        v += (1 - BETA_2) * np.square(gradient)
        m_hat, v_hat = adam_corrected(memory)
        direction: Array = m_hat / (np.sqrt(v_hat) + EPSILON)
        return direction
