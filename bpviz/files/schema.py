"""The keys of a project file, their types and their defaults."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from bpviz.data.builtin import BUILTINS
from bpviz.nn.activations import ACTIVATIONS
from bpviz.nn.descent import OPTIMISERS, PENALTIES, REDUCTIONS
from bpviz.nn.initial import INITS
from bpviz.nn.network import BIAS_MODES
from bpviz.nn.outputs import OUTPUTS

FORMAT_VERSION = 1
MAX_DIGITS = 10


def _one_of(*choices: str) -> AfterValidator:
    """Takes a name in any letter case, with spaces, hyphens or underscores between its words."""

    def plain(name: str) -> str:
        return "_".join(name.lower().replace("-", " ").split())

    known = {plain(choice): choice for choice in choices}

    def check(name: str) -> str:
        if plain(name) not in known:
            raise ValueError(f"must be {'one of ' * (len(choices) > 1)}{', '.join(choices)}")
        return known[plain(name)]

    return AfterValidator(check)


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _batch(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() == "all":
        return "all"
    if type(_whole(value)) is not int or value < 1:
        raise ValueError('must be a whole number from 1, or "all"')
    return int(value)


Whole = Annotated[int, BeforeValidator(_whole)]
Count = Annotated[Whole, Field(ge=1, le=10**9)]  # tighter limits come later; this keeps their messages short
Vector = Annotated[list[float], Field(min_length=1, fail_fast=True)]
Matrix = Annotated[list[Vector], Field(min_length=1, fail_fast=True)]
Rows = Annotated[list[Vector], Field(fail_fast=True)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True)


class NetworkSection(Section):
    hidden: list[Count] | None = None
    activation: Annotated[str, _one_of(*ACTIVATIONS)] = "tanh"
    output: Annotated[str, _one_of(*dict.fromkeys(output for output, _ in OUTPUTS))] | None = None
    loss: Annotated[str, _one_of("squared", "cross_entropy")] | None = None
    bias: Annotated[str, _one_of(*BIAS_MODES)] = "trained"
    weights: Annotated[list[Matrix], Field(min_length=1)] | None = None
    biases: list[Vector] | None = None
    init: Annotated[str, _one_of(*INITS)] = "scaled"


class RowsSection(Section):
    x: Matrix
    y: Matrix
    x_validation: Rows | None = None
    y_validation: Rows | None = None


class BuiltinSection(Section):
    builtin: Annotated[str, _one_of(*BUILTINS)]
    samples: Count | None = None
    noise: Annotated[float, Field(ge=0, le=1000)] | None = None
    validation: Annotated[float, Field(ge=0, lt=1)] = 0.3
    seed: Whole = 0
    standardise: bool | None = None


class TrainingSection(Section):
    alpha: float = Field(0.05, gt=0)
    decay: float = Field(0.0, ge=0, alias="lambda")
    batch: Annotated[int | Literal["all"], BeforeValidator(_batch)] = 1
    reduction: Annotated[str, _one_of(*REDUCTIONS)] = "sum"
    penalty: Annotated[str, _one_of(*PENALTIES)] = "l2"
    decay_biases: bool = False
    optimiser: Annotated[str, _one_of(*OPTIMISERS)] = "gd"
    momentum: float = Field(0.9, ge=0, lt=1)
    shuffle: bool = False
    seed: Whole = 0
    patience: Count | None = None


class ViewSection(Section):
    digits: Annotated[Whole, Field(ge=2, le=MAX_DIGITS)] | None = None


class ProjectFile(Section):
    bpviz: Annotated[Whole, Field(ge=1)]
    title: str = Field("", max_length=200)
    description: str = Field("", max_length=2000)
    network: NetworkSection = NetworkSection()
    data: dict[str, Any]  # one of the data sections, chosen by its keys
    training: TrainingSection = TrainingSection.model_validate({})
    view: ViewSection = ViewSection()
