"""The bundled examples, and finding a project by path or name."""

import json
from dataclasses import replace
from pathlib import Path

from bpviz.errors import Refusal
from bpviz.files.project import Origin, Project
from bpviz.files.reading import read_project

_FOLDER = Path(__file__).parents[1] / "resources" / "examples"

# In the order of the menu. The first is the first screen.
EXAMPLES = ("course", "linear", "mazur", "algorithm-26", "xor", "moons", "spirals", "overfitting", "iris")


def example_title(name: str) -> str:
    return str(json.loads(_path(name).read_bytes())["title"])


def read_example(name: str) -> Project:
    return replace(read_project(_path(name)), origin=Origin(is_example=True))


def find_project(path_or_name: str) -> Project:
    """A file wins over an example of the same name."""
    path = Path(path_or_name)
    try:
        if path_or_name.lower() in EXAMPLES and not path.is_file():
            return read_example(path_or_name.lower())
        missing = not path.exists()
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    if missing:
        raise Refusal(f"{path}: no such file or example; the examples are {', '.join(EXAMPLES)}")
    return read_project(path)


def _path(name: str) -> Path:
    return _FOLDER / f"{name}.bpviz"
