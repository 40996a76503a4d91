"""What the user is looking into. None of it changes a number."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bpviz.training.quantity import Quantity


class Probe(NamedTuple):
    """A sample that is traced without training on it."""

    row: int
    held_out: bool
    step: int


class Pin(NamedTuple):
    """A number to watch over time. A δ or a gradient is that of one sample."""

    quantity: Quantity
    row: int = 0
    held_out: bool = False


@dataclass
class Selection:
    number: Quantity | None = None  # on the formula card in place of the step, until the next move
    weight: Quantity | None = None  # the last weight chosen
    cause: Quantity | None = None  # what a breakpoint stopped for
    probe: Probe | None = None
    pins: list[Pin] = field(default_factory=list)
    answers: tuple[float, ...] | None = None  # the right ones typed so far, while the next step is posed
