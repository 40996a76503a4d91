"""The values under the pointer, as a line of text."""

from bpviz.explain.markup import Row, plain
from bpviz.explain.notation import Notation
from bpviz.explain.numbers import show
from bpviz.gui.diagram.layout import Edge
from bpviz.training.moment import Moment
from bpviz.training.steps import Kind


def of_unit(moment: Moment, column: int, unit: int, digits: int) -> str:
    notation, layer = Notation(moment.network), column - 1
    if not column:
        return _line(digits, (notation.x(unit), float(moment.trace.x[unit, moment.sample])))
    return _line(
        digits,
        (notation.a(layer, unit), moment.a(layer, unit)),
        (notation.z(layer, unit), moment.z(layer, unit)),
        (notation.delta(layer, unit), moment.delta(layer, unit)),
    )


def of_edge(moment: Moment, edge: Edge, digits: int) -> str:
    notation, network = Notation(moment.network), moment.network
    weight = (notation.theta(*edge), float(network.matrices(moment.theta)[edge.layer][edge[1:]]))
    if edge.tail >= network.trained_edges_into(edge.layer):
        return _line(digits, weight) + " (frozen)"
    gradient = None
    if moment.terms_done(Kind.GRADIENT, edge.layer, edge.unit) > edge.tail:
        gradient = float(moment.trace.sample_gradient(edge.layer, moment.sample)[edge[1:]])
    return _line(digits, weight, (notation.gradient(*edge), gradient))


def _line(digits: int, *values: tuple[Row, float | None]) -> str:
    return "      ".join(f"{plain(name)} = {show(value, digits)}" for name, value in values)
