"""Checks a part of a project file against its schema, and words what is wrong for a person."""

import json
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bpviz.errors import Refusal

Model = TypeVar("Model", bound=BaseModel)

_CAUSES = {
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "string_type": "must be text in quotes",
    "string_unicode": "must be valid Unicode text",
    "string_too_long": "must have at most {max_length:,} characters",
    "list_type": "must be a list in [ ]",
    "dict_type": "must be an object in {{ }}",
    "model_type": "must be an object in {{ }}",
    "too_short": "must have at least one entry",
    "greater_than": "must be more than {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be less than {lt:g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "value_error": "{error}",
}


def validate(model: type[Model], content: Any, *place: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and is the more useful of the two to name.
        problem = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        parts = [part if part != "" else '""' for part in (*place, *problem["loc"])]
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts)
        raise Refusal(f"{shorten(path.removeprefix('.'))}: {_cause(model, problem)}") from None


def shorten(text: str) -> str:
    """The user's own text, fit to stand in a one-line message."""
    printable = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:61])
    return printable if len(text) <= 60 else printable[:57] + "..."


def _cause(model: type[BaseModel], problem: ErrorDetails) -> str:
    kind = problem["type"]
    if kind == "missing":
        return "this key is required"
    if kind == "extra_forbidden":
        *sections, key = problem["loc"]
        owner: Any = model
        for section in sections:
            owner = owner.model_fields[section].annotation
        keys = [field.alias or name for name, field in owner.model_fields.items()]
        close = get_close_matches(str(key).lower(), keys, n=1)
        return "unknown key; " + (
            f'did you mean "{close[0]}"?' if close else f"the keys are {', '.join(keys)}"
        )
    cause = _CAUSES[kind].format(**problem.get("ctx", {})) if kind in _CAUSES else problem["msg"]
    found = problem["input"]
    if isinstance(found, list | dict):
        return cause
    return f"{cause}, not {shorten(json.dumps(found, ensure_ascii=False))}"
