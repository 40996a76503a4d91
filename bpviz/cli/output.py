"""What the commands print with --json."""

import json
from typing import Any


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, allow_nan=False))
