"""The bottom of the window: a notice if there is one, else the values under the pointer or the keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QWidget

from bpviz.gui.look import Look
from bpviz.gui.panels.controls import button
from bpviz.gui.panels.live_text import LiveText
from bpviz.gui.properties import configure
from bpviz.workspace.notice import Notice
from bpviz.workspace.workspace import Workspace

KEYS = "Press → to step and ← to go back.   Space trains and pauses.   [ and ] change the size of a step."


class Footer(QWidget):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Notice | None = None
        self._pointed: dict[object, str] = {}
        self.hint = LiveText(look, "Hint", 10)
        self.hint.show_text(KEYS)
        self.message = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.offer = button("", self._accept)
        self.notice = configure(QFrame(), objectName="notice", visible=False)
        inside = QHBoxLayout(self.notice)
        inside.setContentsMargins(10, 3, 6, 3)
        inside.addWidget(self.message, 1)
        inside.addWidget(self.offer)
        inside.addWidget(button("Close", lambda: workspace.say(None), "link"))
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 8, 4)
        row.addWidget(self.hint)
        row.addWidget(self.notice)

    def point(self, text: str) -> None:
        self._pointed[self.sender()] = text
        text = max(self._pointed.values())
        self.hint.show_text(text or KEYS, strong="=" in text)

    def refresh(self) -> None:
        notice = self._workspace.notice
        if notice is self._shown:
            return
        self._shown = notice
        self.hint.setVisible(notice is None)
        self.notice.setVisible(notice is not None)
        if notice:
            self.message.setText(notice.text)
            self.offer.setText(notice.offer)
            self.offer.setVisible(bool(notice.offer))
            self.notice.setProperty("problem", notice.is_problem)
            self.notice.style().polish(self.notice)

    def _accept(self) -> None:
        if self._shown and self._shown.accept:
            self._shown.accept()
