"""A card with tabs. Only the view in front is kept up to date."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from bpviz.gui.look import Look
from bpviz.gui.panels.controls import button
from bpviz.gui.properties import configure


class Page(QWidget):
    """A view in a pane. Its `tools` stand beside the tabs while it is in front."""

    def __init__(self) -> None:
        super().__init__()
        self.tools = QWidget()
        self.tool_row = QHBoxLayout(self.tools)
        self.tool_row.setContentsMargins(0, 0, 0, 0)

    def refresh(self) -> None:
        raise NotImplementedError

    def why_not(self) -> str | None:
        """Why the page has nothing to show."""
        return None


class Pane(QFrame):
    def __init__(self, look: Look, pages: dict[str, Page]) -> None:
        super().__init__()
        configure(self, objectName="card")
        self._look, self.pages = look, pages
        self.front = next(iter(pages))
        self.tabs: dict[str, QPushButton] = {}
        header, self._stack = QHBoxLayout(), QStackedLayout()
        header.setSpacing(14)
        header.setContentsMargins(4, 0, 2, 0)
        for name, page in pages.items():
            self.tabs[name] = button(name, lambda name=name: self.bring_forward(name), "tab", checkable=True)  # type: ignore[misc]
            header.addWidget(self.tabs[name])
            self._stack.addWidget(page)
        header.addStretch()
        for page in pages.values():
            header.addWidget(page.tools)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 4)
        column.setSpacing(4)
        column.addLayout(header)
        column.addLayout(self._stack, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)

    def bring_forward(self, name: str) -> None:
        self.front = name
        self._look.changed.emit()

    def refresh(self) -> None:
        if self.pages[self.front].why_not():
            self.front = next(iter(self.pages))
        for name, page in self.pages.items():
            reason = page.why_not()
            self.tabs[name].setChecked(name == self.front)
            self.tabs[name].setVisible(reason is None)
            page.tools.setVisible(name == self.front)
        self._stack.setCurrentWidget(self.pages[self.front])
        self.pages[self.front].refresh()
