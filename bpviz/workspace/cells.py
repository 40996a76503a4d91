"""A typed input or target, as changes to the data that keep it valid."""

from bpviz.data.revisions import Cell
from bpviz.errors import Refusal
from bpviz.training.moment import Moment
from bpviz.training.quantity import Name, Quantity


def cells_for(moment: Moment, quantity: Quantity, value: float) -> tuple[Cell, ...]:
    """Softmax targets must sum to 1, so the others share what is left, in their old proportions."""
    network, unit = moment.network, quantity.unit
    array = quantity.name.value + "_validation" * moment.held_out
    if quantity.name is Name.Y and network.loss == "cross_entropy" and not 0 <= value <= 1:
        raise Refusal("cross-entropy needs targets from 0 to 1")
    if quantity.name is Name.X or network.output != "softmax":
        return (Cell(array, moment.row, unit, value),)
    targets = moment.trace.y[:, moment.sample].copy()
    targets[unit] = 0.0
    if not targets.any():
        targets[:], targets[unit] = 1.0, 0.0
    targets *= (1 - value) / targets.sum()
    targets[unit] = value
    return tuple(Cell(array, moment.row, column, target) for column, target in enumerate(targets.tolist()))
