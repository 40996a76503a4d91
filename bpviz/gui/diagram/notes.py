"""Beside the inputs and outputs: names, values in the file's units, or the sample as a picture."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QImage

from bpviz.data.dataset import Dataset
from bpviz.explain.numbers import MINUS
from bpviz.gui.theme import Theme, rgb, to_image
from bpviz.training.moment import Moment

_LONGEST = 18  # characters of a name


def brief(name: str, longest: int = _LONGEST) -> str:
    """Both ends stay, since names often differ only in their last letters."""
    name, tail = " ".join(name.split()), longest // 2
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[-tail:]}"


def output_names(data: Dataset) -> list[str]:
    """One sigmoid stands for the second class."""
    names = data.classes[-data.y.shape[1] :] if data.classes else data.target_names
    return [brief(name) for name in names if data.target_names or not name.startswith(("class ", "y = "))]


def is_scaled(data: Dataset, unit: int) -> bool:
    """A category's 0 or 1 is not."""
    return bool(data.scaling and (data.scaling.mean[unit], data.scaling.deviation[unit]) != (0, 1))


def measured(value: float, deviation: float) -> str:
    """As the file has it, without the rounding error of scaling there and back."""
    value = value if abs(value) > 1e-12 * deviation else 0.0
    return f"{value:.6g}".replace("-", MINUS)


def input_notes(moment: Moment, unit: int, lines: int) -> list[str]:
    data = moment.data
    names = [brief(name) for name in data.input_names[unit : unit + 1]]
    if not (data.scaling and is_scaled(data, unit)):
        return names
    raw = data.scaling.undo(moment.trace.x[:, moment.sample])[unit]
    value = measured(float(raw), float(data.scaling.deviation[unit]))
    if names and lines < 2:
        return [f"{brief(names[0], _LONGEST - len(value) - 1)} {value} →"]
    return [*names, f"from {value}"]


@lru_cache(maxsize=1)
def _brightness(data: Dataset) -> tuple[float, float]:
    pixels = data.unscaled_inputs(data.x[:2000])
    return float(pixels.min()), float(np.ptp(pixels)) or 1.0


def sample_image(moment: Moment, theme: Theme) -> QImage:
    assert moment.data.picture
    least, span = _brightness(moment.data)
    pixels = moment.data.unscaled_inputs(moment.trace.x[:, moment.sample]).reshape(moment.data.picture)
    return to_image(theme.wash(rgb(theme.ink), np.clip((pixels - least) / span, 0, 1)))
