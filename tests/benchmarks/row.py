from typing import NamedTuple


class Row(NamedTuple):
    """One measurement. `target` bounds figure / baseline, or the figure itself where there is no baseline."""

    name: str
    unit: str
    figure: float
    baseline: float | None
    target: float | None  # None is only reported
    at_most: bool = False  # for times and sizes, where less is better

    @property
    def ratio(self):
        return None if self.baseline is None else self.figure / self.baseline

    @property
    def met(self):
        value = self.figure if self.baseline is None else self.ratio
        if self.target is None:
            return True
        return value <= self.target if self.at_most else value >= self.target
