from bpviz.gui.look import Look
from bpviz.gui.panels.pane import Page
from bpviz.workspace.workspace import Workspace


class BreakpointList(Page):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__()

    def refresh(self) -> None:
        pass
