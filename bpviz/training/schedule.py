"""A run's settings, and the log of changes to them."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from bpviz.nn.descent import Rule
from bpviz.training.position import Clock, Position


@dataclass(frozen=True)
class Settings:
    """The rule applies from the update in which it was set; the rest from the next epoch to begin."""

    rule: Rule = field(default_factory=Rule)
    batch: int | None = 1  # None for all the rows
    shuffle: bool = False

    def batch_size(self, rows: int) -> int:
        return self.batch if self.batch and self.batch < rows else rows

    def updates_per_epoch(self, rows: int) -> int:
        return -(-rows // self.batch_size(rows))


@dataclass(frozen=True)
class Change:
    at: Position
    settings: Settings
    gesture: int = 0  # shared by the changes of one drag


@dataclass(frozen=True)
class Schedule:
    initial: Settings
    seed: int = 0  # of each epoch's order
    changes: tuple[Change, ...] = ()

    def at(self, clock: Clock) -> Settings:
        """The latest settings chosen before or during this update."""
        return self._after(self._made_by(clock)) if self.changes else self.initial

    def for_epoch(self, epoch: int) -> Settings:
        """The settings that cut this epoch into batches."""
        if not self.changes:
            return self.initial
        return self._after(bisect_right(self.changes, (epoch, 0, 0, 0), key=lambda change: change.at))

    def next_change(self, clock: Clock) -> Clock | None:
        made = self._made_by(clock)
        return self.changes[made].at.clock if made < len(self.changes) else None

    def branch(self, change: Change) -> "Schedule":
        """This past, with `change` in place of the future."""
        past = tuple(earlier for earlier in self.changes if earlier.at < change.at)
        return replace(self, changes=(*past, change))

    def _made_by(self, clock: Clock) -> int:
        return bisect_right(self.changes, clock, key=lambda change: change.at.clock) if self.changes else 0

    def _after(self, count: int) -> Settings:
        return self.changes[count - 1].settings if count else self.initial
