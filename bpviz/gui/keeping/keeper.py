"""Saves the open project, and asks before unsaved work is left."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from bpviz.errors import Refusal
from bpviz.files.problems import shorten
from bpviz.files.project import Project
from bpviz.files.writing import check_destination, project_content, write_content
from bpviz.gui.dialogs import ask_where_to_save
from bpviz.gui.keeping.autosave import Autosave, Copy, left_behind
from bpviz.gui.keeping.recent import remember_file
from bpviz.gui.keeping.recovery import RecoveryDialog
from bpviz.gui.keeping.view import on_screen
from bpviz.gui.keeping.writer import Writer
from bpviz.workspace.keeping import mark_of
from bpviz.workspace.notice import Notice
from bpviz.workspace.undo import Entry

if TYPE_CHECKING:
    from bpviz.gui.window import Window

Action = Callable[[], object]
_Button = QMessageBox.StandardButton


class Keeper(QObject):
    told = Signal(str)  # for the footer

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.writer = Writer(self)
        self.autosave: Autosave | None = None
        self._may_close = False
        self._silence = QTimer(self, singleShot=True, interval=4000)
        self._silence.timeout.connect(partial(self.told.emit, ""))

    def watch(self) -> None:
        """For a window with a person at it. One that only draws an export asks and keeps nothing."""
        self.autosave = Autosave(self._workspace, partial(on_screen, self._window), self.writer, self)
        if path := self._workspace.project.origin.path:
            remember_file(path)
        if copies := left_behind():
            text = f"bpviz ended before “{shorten(copies[0].label.title)}” was saved."
            self._workspace.say(Notice(text, offer="Recover…", accept=self.offer_recovery))

    def open(self, project: Project, then: Action = lambda: None) -> None:
        """In place of the open one."""

        def open_now() -> None:
            self._workspace.open(project)
            if self.autosave and project.origin.path:
                remember_file(project.origin.path)
            then()

        if self._is_only_run():
            open_now()
        else:
            self._once_kept(open_now)

    def move_through(self, entries: list[Entry], move: Action) -> None:
        """An undo or a redo that goes to another project leaves this one, as opening does."""
        project = self._workspace.project
        if entries[-1].snapshot.project.origin is project.origin or self._is_only_run():
            move()
        else:
            self._once_kept(move)

    def _is_only_run(self) -> bool:
        """An example that was only run is no work to ask about."""
        past, project = self._workspace.undo_stack.past, self._workspace.project
        was_changed = past and past[-1].snapshot.project.origin is project.origin
        has_more = self._workspace.breakpoints or project.experiments.pinned
        return project.origin.is_example and not (was_changed or has_more)

    def save(self, then: Action = lambda: None) -> None:
        if path := self._workspace.project.origin.path:
            self._save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Action = lambda: None) -> None:
        ask_where_to_save(
            self._window, "Save the project", "bpviz project", "bpviz", partial(self._save_to, then=then)
        )

    def write(self, path: Path, work: Action, then: Action = lambda: None) -> None:
        def ended(why_not: str | None) -> None:
            self.told.emit("" if why_not else f"Saved as {path.name}")
            self._silence.start()
            if why_not:
                self._workspace.say(Notice(why_not, is_problem=True))
            else:
                then()

        self.told.emit(f"Saving {path.name}…")
        self.writer.submit(work, ended)

    def offer_recovery(self) -> None:
        RecoveryDialog(self._window, self._window.look.em, self._recover).open()

    def lets_close(self) -> bool:
        """If not, it asks, and closes the window itself unless the answer is Cancel."""
        if self.autosave and self._workspace.is_modified and not self._may_close:
            self._once_kept(self._close)
            return False
        if self.autosave:
            self.autosave.close()
        self.writer.close()
        return True

    def _close(self) -> None:
        self._may_close = True
        self._window.close()

    def _save_to(self, path: Path, then: Action) -> None:
        project, mark = on_screen(self._window), mark_of(self._workspace)
        content, origin = project_content(project), project.origin

        def work() -> None:
            check_destination(path)
            write_content(content, path)

        def saved() -> None:
            origin.path, origin.is_example, origin.saved_mark = path.absolute(), False, mark
            remember_file(path)
            self._workspace.say(self._workspace.notice)  # the title and the autosave follow
            then()

        self.write(path, work, saved)

    def _recover(self, copy: Copy) -> None:
        try:
            self.open(copy.read(), lambda: self.autosave.take_over(copy) if self.autosave else None)
        except Refusal as refusal:
            self._workspace.say(Notice(str(refusal), is_problem=True))

    def _once_kept(self, then: Action) -> None:
        if not (self.autosave and self._workspace.is_modified):
            then()
            return
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Unsaved changes")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save the changes to “{shorten(self._workspace.project.title)}”?")
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        box.button(_Button.Discard).setText("&Don’t save")
        answers: dict[int, Action] = {
            _Button.Save.value: partial(self.save, then),
            _Button.Discard.value: then,
        }
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()
