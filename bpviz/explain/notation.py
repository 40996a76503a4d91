"""The symbols of a network. A symbol carries its layer wherever two layers could share it."""

from dataclasses import dataclass

from bpviz.explain.markup import Fraction, Row, operator, plain, symbol, upright
from bpviz.nn.network import Network
from bpviz.training.quantity import Name, Quantity

Index = int | str  # a unit from 0, or a running index such as "j"


@dataclass(frozen=True)
class Notation:
    network: Network

    def x(self, unit: Index) -> Row:
        return symbol("x", self._number(unit, self.network.inputs), "", _quantity(Name.X, 0, unit))

    def y(self, unit: Index) -> Row:
        source = _quantity(Name.Y, self._last, unit)
        return symbol("y", self._number(unit, self.network.outputs), "", source)

    def a(self, layer: int, unit: Index) -> Row:
        return self._at_unit("a", Name.A, layer, unit)

    def z(self, layer: int, unit: Index, in_sum: bool = False) -> Row:
        """Layer −1 is the inputs. In a sum a lone input keeps its index, which also runs over the bias."""
        if layer < 0:
            return symbol("x", str(unit)) if in_sum else self.x(unit)
        source = _quantity(Name.Z, layer, unit)
        if layer == self._last:
            return symbol("ŷ", self._number(unit, self.network.outputs), "", source)
        return symbol("z", self._number(unit), self._layer(layer) * (self._last > 1), source)

    def delta(self, layer: int, unit: Index) -> Row:
        return self._at_unit("δ", Name.DELTA, layer, unit)

    def delta_defined(self, layer: int, unit: Index) -> Row:
        """δ = ∂E/∂a"""
        derivative = Fraction(symbol("∂E", "i"), upright("∂") + self.a(layer, unit))
        return (*self.delta(layer, unit), *operator("="), derivative)

    def error(self) -> Row:
        return symbol("E", "i", "", Quantity(Name.ERROR, self._last))

    def theta(self, layer: int, unit: Index, tail: Index) -> Row:
        return self._on_edge("θ", Name.THETA, layer, unit, tail)

    def batch_sum(self, layer: int, unit: Index, tail: Index) -> Row:
        return self._on_edge("G", Name.GRADIENT, layer, unit, tail)

    def gradient(self, layer: int, unit: Index, tail: Index, stacked: bool = False) -> Row:
        top = symbol("∂E", "i", "", _quantity(Name.GRADIENT, layer, unit, tail))
        bottom = upright("∂") + self._on_edge("θ", Name.GRADIENT, layer, unit, tail)
        return (Fraction(top, bottom),) if stacked else top + upright("/") + bottom

    def of(self, quantity: Quantity) -> Row:
        name, layer, unit, tail = quantity
        match name:
            case Name.X:
                return self.x(unit)
            case Name.Y:
                return self.y(unit)
            case Name.ERROR:
                return self.error()
            case Name.THETA:
                return self.theta(layer, unit, tail)
            case Name.GRADIENT:
                return self.gradient(layer, unit, tail)
        return {Name.A: self.a, Name.Z: self.z, Name.DELTA: self.delta}[name](layer, unit)

    def text(self, quantity: Quantity) -> str:
        return plain(self.of(quantity))

    def legend(self) -> str:
        text = "θⱼₗ is the weight from unit j to unit l"
        text += ", and unit 0 is the constant 1." if self.network.bias != "none" else "."
        return text + " A raised number in brackets is the layer." * bool(self._last)

    def layer_name(self, layer: int) -> str:
        if layer == self._last:
            return "the output layer"
        return "the hidden layer" if self._last == 1 else f"hidden layer {layer + 1}"

    def unit_name(self, layer: int, unit: int) -> str:
        if layer == self._last:
            return "the output" if self.network.outputs == 1 else f"output {unit + 1}"
        return (
            f"hidden unit {unit + 1}" if self._last == 1 else f"unit {unit + 1} of hidden layer {layer + 1}"
        )

    @property
    def _last(self) -> int:
        return self.network.depth - 1

    def _layer(self, layer: int) -> str:
        return f"({layer + 1})" if self._last else ""

    @staticmethod
    def _number(unit: Index, of: int = 0) -> str:
        """The only input or output needs no number."""
        if of == 1:
            return ""
        return unit if isinstance(unit, str) else str(unit + 1)

    def _at_unit(self, letter: str, name: Name, layer: int, unit: Index) -> Row:
        return symbol(letter, self._number(unit), self._layer(layer), _quantity(name, layer, unit))

    def _on_edge(self, letter: str, name: Name, layer: int, unit: Index, tail: Index) -> Row:
        """From, then to. The constant unit is number 0."""
        ends = ("0" if tail == self.network.sizes[layer] else self._number(tail), self._number(unit))
        indices = ("," if max(map(len, ends)) > 1 else "").join(ends)
        return symbol(letter, indices, self._layer(layer), _quantity(name, layer, unit, tail))


def _quantity(name: Name, layer: int, unit: Index, tail: Index = 0) -> Quantity | None:
    return Quantity(name, layer, unit, tail) if isinstance(unit, int) and isinstance(tail, int) else None
