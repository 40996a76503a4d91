"""The optimisers' names and rules, and the numbers that they keep for each weight."""

import numpy as np

from bpviz.nn.descent import adam_corrected, adam_parts
from bpviz.training.trace import Trace

LABELS = {"gd": "plain descent", "momentum": "momentum", "adam": "Adam"}

_ADAM = (
    "m ← β_1 m + (1−β_1) g",
    "v ← β_2 v + (1−β_2) g^2",
    "m̂ = m/(1−β_1^t)",
    "v̂ = v/(1−β_2^t)",
    "θ ← θ − α m̂/(√v̂ + ε)",
)
RULES = {"momentum": ("v ← μ v + g", "θ ← θ − α v"), "adam": _ADAM}

MEANINGS = {
    ("momentum", "v"): "velocity",
    ("adam", "m"): "running mean of the gradient",
    ("adam", "v"): "running mean of its square",
    ("adam", "m̂"): "m, corrected for its start at 0",
    ("adam", "v̂"): "v, corrected for its start at 0",
}


def kept(trace: Trace, updated: bool, layer: int, unit: int, tail: int) -> dict[str, float]:
    """One weight's numbers by their letters, before or after the update. Only an update makes m̂ and v̂."""
    network, optimiser = trace.network, trace.rule.optimiser
    memory = trace.memory_after if updated else trace.memory
    if optimiser == "gd":
        return {}
    if optimiser == "momentum":
        return {"v": float(network.matrices(memory)[layer][unit, tail])}
    *means, count = adam_parts(memory)
    own = np.array([*(network.matrices(each)[layer][unit, tail] for each in means), *count])
    values = {"m": float(own[0]), "v": float(own[1])}
    if updated:
        with np.errstate(all="ignore"):
            values["m̂"], values["v̂"] = (float(each[0]) for each in adam_corrected(own))
    return values
