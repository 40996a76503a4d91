"""When things go wrong."""

import html
import json
import os
import random

import psutil
import pytest
from PySide6.QtCore import QPointF, QTimer

from bpviz.data.builtin import BUILTINS
from tests.gui.driving import ALPHA, DECAY, WIDTH, pixels, random_rows


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ('{"bpviz": 1, "data": {"builtin": "sine"}, "training": {"alpha": -1}}', "training.alpha"),
        ('{"bpviz": 1, "data": {"builtin": "sine"}, "training": {"<b>x": 1}}', "<b>x"),
        ('{"bpviz": 1, "data": {"x": [[1]], "y": [[0]]}, "network": {"weights": [[[1e300]]]}}', "weights"),
        ("{", "not valid JSON"),
    ],
    ids=["value", "key", "overflow", "syntax"],
)
def test_a_bad_file_is_named_and_the_project_is_kept(launch, tmp_path, content, named):
    user = launch("mazur")
    user.press("3")
    before = user.window.windowTitle(), user.position, user.card
    (tmp_path / "bad.bpviz").write_text(content)
    user.open_file(tmp_path / "bad.bpviz")
    assert html.escape(named) in user.notice
    assert (user.window.windowTitle(), user.position, user.card) == before


def test_a_title_stays_text(launch, tmp_path):
    user, title = launch(), "R&D <b>x"
    content = {"bpviz": 1, "title": title, "description": "<h1>a &amp; b", "data": {"builtin": "line"}}
    (tmp_path / "own.bpviz").write_text(json.dumps(content))
    user.open_file(tmp_path / "own.bpviz")
    assert user.window.windowTitle() == f"{title} (own.bpviz)[*] – bpviz"  # Qt hides the [*]
    assert user.card[0] == "<h1>a &amp; b"
    assert "R&amp;D &lt;b&gt;x" in user.view("title").toolTip()
    inked = (pixels(user.view("title"))[4:-4, 4:-25].min(axis=2) < 128).any(axis=0).nonzero()[0]
    assert inked[-1] - inked[0] == pytest.approx(user.window.fontMetrics().horizontalAdvance(title), abs=5)


def test_the_run_outlives_its_training_process_with_the_same_bits(launch):
    user = launch()
    user.press("Space")
    user.wait_for_epoch(3)
    psutil.Process(user.training_process_id).kill()
    user.wait_until(lambda: "training process died" in user.notice)
    user.wait_for_epoch(user.position.epoch + 3)
    user.press("Space")
    fresh = user.workspace.project.begin()
    assert user.workspace.moment.theta.tobytes() == fresh.state_at(user.position.clock).theta.tobytes()
    assert user.workspace.run.history.scores.tobytes() == fresh.history.scores.tobytes()


def test_an_unexpected_exception_is_shown_and_logged(launch, tmp_path, capsys):
    user = launch()
    user.report_failures()
    QTimer.singleShot(0, lambda: 1 / 0)
    user.wait_until(lambda: user.notice)
    (log,) = tmp_path.rglob("bpviz.log")
    assert "ZeroDivisionError" in user.notice
    assert str(log) in user.notice
    assert "Traceback" in log.read_text()
    assert "ZeroDivisionError" in capsys.readouterr().err
    user.press("Right")
    assert (user.position.step, user.notice) == (3, "")


def test_the_smallest_window_with_the_largest_text_still_steps(launch):
    user = launch(random_rows((3, 4, 4, 2)), size=(900, 560))
    user.press("Ctrl++", times=8)
    user.command("digits 10")
    user.press("1", "2", "3", "4", "5")
    assert user.card[0].startswith("Each weight")


def test_a_random_user_meets_no_exception(launch):
    """pytest-qt fails the test on an exception in any slot or painter. USER_SEED picks another user."""
    user, pick = launch(), random.Random(os.environ.get("USER_SEED", "0"))
    keys = ["Right"] * 6 + [
        "Left",
        "Left",
        "Space",
        "[",
        "]",
        *"12345",
        "Ctrl+Z",
        "Ctrl+Y",
        "Ctrl+R",
        "Ctrl+L",
    ]
    commands = [name for name in user.commands if name not in ("open", "quit", "help", "about")]
    numbers = [ALPHA, DECAY, WIDTH, "Hidden layers", "Samples", "Noise", "Validation"]

    def somewhere(view):
        return QPointF(pick.uniform(0, view.width() - 1), pick.uniform(0, 0.8 * view.height()))

    def use_a_view():
        views = [user.view(name) for name in ("diagram", "fit", "weights", "confusion", "error", "accuracy")]
        view = pick.choice([each for each in views if each.isVisible()])
        user.wheel(view, pick.choice([-6, -1, 1, 6]), somewhere(view))
        user.drag(view, [somewhere(view) for _ in range(3)])

    def type_a_number():
        if user.control(name := pick.choice(numbers)).isEnabled():
            user.enter(name, pick.choice(["0", "1", "2", "7", "0.99", "1e-300", "1e300", "3, 1"]))

    moves = {
        lambda: user.press(*pick.choices(keys, k=3)): 4,
        lambda: user.command(pick.choice(commands)): 4,
        lambda: user.slide(pick.choice(numbers), pick.random() / 2, pick.random() / 2): 1,
        lambda: user.choose("Set", pick.choice(list(BUILTINS))): 1,
        lambda: user.choose("Gradients", pick.choice(["sum", "mean"])): 0.3,
        lambda: user.window.resize(pick.randint(900, 1500), pick.randint(560, 850)): 0.3,
        use_a_view: 2,
        type_a_number: 2,
    }
    for move in pick.choices(list(moves), list(moves.values()), k=40):
        move()
        for dialog in user.dialogs():  # it would take every later key and click
            dialog.reject()
            user.come_back()
        user.settle()
        assert "NaN" not in " ".join([*user.card, *user.unit_texts, *user.edge_labels.values()])
