import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import bpviz as package
from bpviz.training.run import Run

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(package.__file__).parents[1])}


def python(*words, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, *words],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=ENVIRONMENT | environment,
        timeout=60,
    )


@pytest.fixture
def window(monkeypatch):
    """Stands in for the window, and lists what it is asked to do."""
    calls = []
    system = SimpleNamespace(check_window_system=lambda: calls.append("check"))
    app = SimpleNamespace(run_window=lambda project, file: calls.append(project.title) or 7)
    monkeypatch.setitem(sys.modules, "bpviz.gui.system", system)
    monkeypatch.setitem(sys.modules, "bpviz.gui.app", app)
    return calls


def test_version_and_help(bpviz):
    assert bpviz("--version") == (0, f"bpviz {package.__version__}\n", "")
    overview, train = bpviz("--help"), bpviz("train", "--help")
    assert (overview.status, train.status) == (0, 0)
    assert "trace" in overview.out and "train" in overview.out and "--epochs" in train.out


@pytest.mark.parametrize(("words", "title"), [([], "Fitting a noisy sine"), (["iris"], "Iris flowers")])
def test_no_command_opens_the_window(bpviz, window, words, title):
    assert bpviz(*words).status == 7
    assert window == ["check", title]


@pytest.mark.parametrize("words", [[], ["trace"], ["trace", "--json"], ["train", "--json"]])
def test_a_bad_file_is_one_line_and_status_2(bpviz, project_file, window, words):
    path = project_file(data={"builtin": "sine"}, training={"alpha": -1})
    assert bpviz(*words, path) == (2, "", f"bpviz: {path}: training.alpha: must be more than 0, not -1\n")
    assert window == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["trian", "iris"], "the commands are trace, train, gradcheck"),
        (["trace"], "required: PROJECT"),
        (["trace", "iris", "--epochs", "3"], "--epochs"),
        (["trace", "absent.bpviz"], "absent.bpviz: no such file or example"),
    ],
)
def test_wrong_words_are_refused(bpviz, words, cause):
    outcome = bpviz(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_training_has_one_blas_thread_and_ctrl_c_ends_it_in_one_line(bpviz, monkeypatch):
    def train(*arguments):
        assert all(pool["num_threads"] == 1 for pool in threadpool_info())
        raise KeyboardInterrupt

    monkeypatch.setattr(Run, "train", train)
    with threadpool_limits(2):
        assert bpviz("train", "iris", "--json") == (130, "", "bpviz: interrupted\n")


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [(["--help"], "numpy"), (["trace", "xor"], "PySide6"), (["train", "xor", "--epochs", "1"], "PySide6")],
)
def test_a_command_loads_no_more_than_it_needs(words, unwanted):
    process = python("-X", "importtime", "-m", "bpviz", *words)
    assert process.returncode == 0
    assert b"bpviz.cli.main" in process.stderr and unwanted.encode() not in process.stderr


def test_the_output_is_utf_8_whatever_the_locale():
    process = python("-m", "bpviz", "trace", "mazur", PYTHONIOENCODING="ascii")
    assert (process.returncode, process.stderr) == (0, b"")
    assert "δ" in process.stdout.decode() and "−0.0380982" in process.stdout.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_ends_it_quietly():
    read_end, write_end = os.pipe()
    os.close(read_end)
    process = python("-m", "bpviz", "trace", "xor", "--json", stdout=write_end)
    os.close(write_end)
    assert (process.returncode, process.stderr) == (141, b"")
