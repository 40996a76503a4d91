"""What the commands print with --json."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bpviz.nn.arrays import Array


def numbers(values: Array) -> Any:
    """As lists, with null for what strict JSON cannot hold. Adding 0 turns −0.0 into 0.0."""
    return np.where(np.isfinite(values), np.asarray(values + 0.0, dtype=object), np.array(None)).tolist()


def by_layer(layers: Iterable[Array]) -> list[Any]:
    return [numbers(values) for values in layers]


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, allow_nan=False))
