"""Makes the README's animation with `bpviz export`: python -m assets.animation"""

import json
import sys
import tempfile
from pathlib import Path

from bpviz.cli.main import main

PROJECT = {
    "bpviz": 1,
    "title": "One update, step by step",
    "network": {"weights": [[[0.3, -0.1], [0.2, 0.4]], [[0.5, -0.3]]], "biases": [[0.1, -0.2], [0.2]]},
    "data": {"x": [[0.5, -1], [1, 0]], "y": [[1], [0]]},
    "training": {"alpha": 0.1},
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project, gif = Path(folder, "update.bpviz"), Path(__file__).with_name("update.gif")
        project.write_text(json.dumps(PROJECT))
        sys.exit(main(["export", str(project), "--view", "steps", "--size", "864x486", "-o", str(gif)]))
