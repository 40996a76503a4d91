"""What each edge says at a moment, and which edges and units the step uses."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product
from typing import NamedTuple

from bpviz.explain.numbers import show
from bpviz.gui.diagram.layout import Edge
from bpviz.nn.arrays import Array
from bpviz.training.moment import Moment
from bpviz.training.steps import Kind


class Showing(Enum):
    WEIGHT = "weight θ"
    RETURNED = "θ·δ"
    GRADIENT = "∂E/∂θ"
    BATCH_SUM = "sum G"
    UPDATE = "old → new"


class Tone(Enum):
    SIGNED = auto()
    UPDATED = auto()
    BACKWARD = auto()
    UNKNOWN = auto()


class Caption(NamedTuple):
    """`lead` goes before the text where there is room."""

    text: str
    tone: Tone
    value: float = 0.0
    lead: str = ""


_UNKNOWN = Caption("?", Tone.UNKNOWN)
_FIXED = Caption("fixed", Tone.UNKNOWN)


@dataclass(frozen=True, eq=False)
class Captions:
    moment: Moment
    digits: int
    pick: Showing | None  # None follows the phase

    @cached_property
    def showing(self) -> Showing:
        by_phase = {
            3: Showing.RETURNED,
            4: Showing.BATCH_SUM if self.moment.trace.size > 1 else Showing.GRADIENT,
            5: Showing.UPDATE,
        }
        return self.pick or by_phase.get(self.moment.step.stage.phase, Showing.WEIGHT)

    @cached_property
    def active_edges(self) -> list[Edge]:
        step, network = self.moment.step, self.moment.network
        if step.kind is Kind.BACK:
            heads = range(step.terms.start, min(step.terms.stop, step.stage.terms - 1))
            return [Edge(step.layer + 1, head, unit) for unit, head in product(step.units, heads)]
        if step.kind in (Kind.FORWARD, Kind.GRADIENT, Kind.UPDATE):
            tails = range(step.terms.start, min(step.terms.stop, network.edges_into(step.layer)))
            return [Edge(step.layer, unit, tail) for unit, tail in product(step.units, tails)]
        return []

    @cached_property
    def active_units(self) -> set[tuple[int, int]]:
        """Columns and units."""
        step, sizes = self.moment.step, self.moment.network.sizes
        if self.moment.live or step.kind in (Kind.START, Kind.PAYOFF):
            return set()
        units = range(sizes[-1]) if step.kind is Kind.ERROR else step.units
        return {(step.layer + 1, unit) for unit in units}

    def of(self, edge: Edge) -> Caption | None:
        match self.showing:
            case Showing.WEIGHT:
                return self.weight(edge)
            case Showing.RETURNED:
                caption = self._returned(edge)
                return caption if self.pick or (caption and caption is not _UNKNOWN) else self.weight(edge)
            case Showing.UPDATE:
                return self._update(edge)
            case Showing.GRADIENT:
                return self.gradient(edge)
        return self._batch_sum(edge)

    def weight(self, edge: Edge) -> Caption:
        value = float(self._now[edge.layer][edge[1:]])
        return Caption(self._show(value), Tone.SIGNED, value)

    def gradient(self, edge: Edge) -> Caption:
        if self._is_fixed(edge):
            return _FIXED
        if not self._done(Kind.GRADIENT, edge):
            return _UNKNOWN
        return Caption(self._show(self._own[edge.layer][edge[1:]]), Tone.BACKWARD)

    def _returned(self, edge: Edge) -> Caption | None:
        moment = self.moment
        if edge.layer == 0 or edge.tail == moment.network.sizes[edge.layer]:
            return None  # no δ goes back to an input or a constant
        if moment.terms_done(Kind.BACK, edge.layer - 1, edge.tail) <= edge.unit:
            return _UNKNOWN
        weight = float(self._old[edge.layer][edge[1:]])
        value = weight * float(moment.trace.delta[edge.layer][edge.unit, moment.sample])
        return Caption(self._show(value), Tone.BACKWARD, lead="θ·δ =")

    def _batch_sum(self, edge: Edge) -> Caption:
        if self._is_fixed(edge):
            return _FIXED
        if self.moment.live:
            return _UNKNOWN
        before, after = (self._show(sums[edge.layer][edge[1:]]) for sums in self._sums)
        if self._done(Kind.GRADIENT, edge):
            return Caption(after, Tone.BACKWARD, lead=f"{before} →")
        return Caption(before, Tone.UNKNOWN)

    def _update(self, edge: Edge) -> Caption:
        caption = self.weight(edge)
        if not self._done(Kind.UPDATE, edge):
            return caption
        return caption._replace(tone=Tone.UPDATED, lead=f"{self._show(self._old[edge.layer][edge[1:]])} →")

    def _done(self, kind: Kind, edge: Edge) -> bool:
        return self.moment.terms_done(kind, edge.layer, edge.unit) > edge.tail

    def _is_fixed(self, edge: Edge) -> bool:
        return edge.tail >= self.moment.network.trained_edges_into(edge.layer)

    def _show(self, value: float) -> str:
        return show(float(value), self.digits, narrow=True)

    @cached_property
    def _now(self) -> list[Array]:
        return self.moment.network.matrices(self.moment.theta)

    @cached_property
    def _old(self) -> list[Array]:
        return self.moment.network.matrices(self.moment.trace.theta)

    @cached_property
    def _own(self) -> list[Array]:
        moment = self.moment
        return [moment.trace.sample_gradient(layer, moment.sample) for layer in range(moment.network.depth)]

    @cached_property
    def _sums(self) -> list[list[Array]]:
        """Before and after this sample."""
        trace, layers = self.moment.trace, range(self.moment.network.depth)
        return [
            [trace.gradient_so_far(layer, self.moment.sample + done) for layer in layers] for done in (0, 1)
        ]
