import json
from typing import NamedTuple

import pytest

from bpviz.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} is not strict JSON"))


@pytest.fixture
def bpviz(capsys):
    """Runs the command line in this process."""
    return lambda *words: Outcome(main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def project_file(tmp_path):
    def write(**sections):
        path = tmp_path / "lecture.bpviz"
        path.write_text(json.dumps({"bpviz": 1, **sections}))
        return path

    return write
