"""From a project file's bytes to a project, or to a refusal that names the key and the cause."""

import json
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from bpviz.data.builtin import BUILTINS, Recipe, make
from bpviz.data.dataset import Dataset, from_rows
from bpviz.errors import Refusal
from bpviz.files.problems import shorten, validate
from bpviz.files.project import Project, check_size
from bpviz.files.schema import FORMAT_VERSION, BuiltinSection, NetworkSection, ProjectFile, RowsSection
from bpviz.nn.arrays import Array
from bpviz.nn.descent import Rule
from bpviz.nn.initial import draw_weights
from bpviz.nn.network import Network
from bpviz.nn.outputs import usual_loss
from bpviz.training.schedule import Settings

MAX_FILE_BYTES = 128_000_000


def read_project(path: Path) -> Project:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to ask for
        if len(raw) > MAX_FILE_BYTES:
            raise Refusal(f"the file is past the limit of {MAX_FILE_BYTES // 1_000_000} MB")
        project = build_project(_parse(raw))
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    return replace(project, title=project.title or path.stem)


def _parse(raw: bytes) -> Any:
    if not raw.strip():
        raise Refusal("the file is empty")
    try:
        return json.loads(raw, object_pairs_hook=_checked_object)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        found = error.doc[error.pos : error.pos + 1]  # shown, since it may be invisible or a look-alike
        at = f"at {found!r}" if found else "at the end of the file"
        raise Refusal(f"{place}: not valid JSON {at} ({error.msg.removesuffix(' at')})") from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Refusal(f"line {line}: not UTF-8 text; save the project as UTF-8") from None
    except RecursionError:
        raise Refusal("lists or objects are nested too deeply") from None
    except ValueError:
        raise Refusal("a number has too many digits") from None


def _checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Refusal(f"{shorten(key)}: this key is given twice")
        if any("\ud800" <= char <= "\udfff" for char in key):  # pydantic could not say where it is
            raise Refusal(f"{shorten(key)}: this key is not valid Unicode text")
    return dict(pairs)


def build_project(content: Any) -> Project:
    """From the parsed JSON of a project file."""
    if not isinstance(content, dict):
        raise Refusal('a project is a JSON object that starts {"bpviz": 1, ...')
    version = content.get("bpviz")
    if isinstance(version, int | float) and version >= FORMAT_VERSION + 1:
        raise Refusal(
            f"bpviz: format {shorten(str(version))} is newer than this program reads; upgrade bpviz"
        )
    file = validate(ProjectFile, content)
    section, training = file.network, file.training
    data, recipe, output = _data(file.data, section.output)
    sizes = (data.x.shape[1], *_hidden(section), data.y.shape[1])
    network = Network(sizes, section.activation, output, section.loss or usual_loss(output), section.bias)
    check_size(network, data)
    rule = Rule(**{field.name: getattr(training, field.name) for field in fields(Rule)})
    project = Project(
        title=file.title,
        description=file.description,
        network=network,
        data=data,
        recipe=recipe,
        theta=_theta(section, network, training.seed),
        init=section.init,
        seed=training.seed,
        settings=Settings(rule, None if training.batch == "all" else training.batch, training.shuffle),
        patience=training.patience,
        digits=file.view.digits,
    )
    project.begin()  # refuses parts that disagree
    return project


def _data(content: dict[str, Any], output: str | None) -> tuple[Dataset, Recipe | None, str]:
    if "file" in content:
        raise Refusal('data.file: this version reads no tables; give rows as "x" and "y", or a "builtin"')
    if not content or ("builtin" not in content and any(key.lower()[:1] in ("x", "y") for key in content)):
        output = output or "linear"
        return _rows(validate(RowsSection, content, "data"), output), None, output
    section = validate(BuiltinSection, content, "data")
    chosen = section.model_dump(exclude={"builtin"}, exclude_none=True)
    recipe = replace(Recipe.usual(section.builtin), **chosen)
    output = output or BUILTINS[recipe.name].usual_output
    return make(recipe, output), recipe, output


def _rows(section: RowsSection, output: str) -> Dataset:
    inputs, outputs = len(section.x[0]), len(section.y[0])
    held_x, held_y = section.x_validation or [], section.y_validation or []
    for suffix, x, y in (("", section.x, section.y), ("_validation", held_x, held_y)):
        if len(x) != len(y):
            raise Refusal(f"data.y{suffix}: has {_count(len(y), 'row')}, but data.x{suffix} has {len(x):,}")
    return from_rows(
        _matrix("data.x", section.x, inputs, "as in data.x[0]"),
        _matrix("data.y", section.y, outputs, "as in data.y[0]"),
        _matrix("data.x_validation", held_x, inputs, "as in data.x[0]"),
        _matrix("data.y_validation", held_y, outputs, "as in data.y[0]"),
        output,
    )


def _matrix(key: str, rows: list[list[float]], width: int, reason: str) -> Array:
    for index, row in enumerate(rows):
        if len(row) != width:
            raise Refusal(f"{key}[{index}]: has {_count(len(row), 'number')}, but needs {width:,}, {reason}")
    return np.array(rows, dtype=np.float64).reshape(len(rows), width)


def _hidden(section: NetworkSection) -> list[int]:
    if section.weights is None:
        return [4] if section.hidden is None else section.hidden
    hidden = [len(matrix) for matrix in section.weights[:-1]]
    if section.hidden not in (None, hidden):
        raise Refusal(
            f"network.hidden: {shorten(str(section.hidden))} disagrees with network.weights, which make "
            f"{shorten(str(hidden))}; a matrix has one row for each unit that it leads to"
        )
    return hidden


def _theta(section: NetworkSection, network: Network, seed: int) -> Array:
    theta = draw_weights(network, "zero" if section.weights else section.init, seed)
    for layer, (given, weights) in enumerate(
        zip(section.weights or [], network.weights(theta), strict=False)
    ):
        key = f"network.weights[{layer}]"
        if len(given) != len(weights):
            raise Refusal(
                f"{key}: has {_count(len(given), 'row')}, but needs {len(weights)}, one for each output"
            )
        source = "unit of the layer before" if layer else "input"
        weights[...] = _matrix(key, given, weights.shape[1], f"one for each {source}")
    if section.biases is None:
        return theta
    if network.bias == "none":
        raise Refusal('network.biases: given, but network.bias is "none"')
    if len(section.biases) != network.depth:
        lists = _count(len(section.biases), "list")
        raise Refusal(f"network.biases: has {lists}, but needs {network.depth}, one for each layer")
    for layer, (vector, biases) in enumerate(zip(section.biases, network.biases(theta), strict=True)):
        if len(vector) != len(biases):
            numbers = _count(len(vector), "number")
            raise Refusal(
                f"network.biases[{layer}]: has {numbers}, but needs {len(biases)}, one for each unit"
            )
        biases[...] = vector
    return theta


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
