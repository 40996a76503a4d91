"""The few dialogs. None blocks, so training goes on behind them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QTextBrowser, QVBoxLayout

from bpviz import __version__
from bpviz.files.tables.rows import TABLE_ENDINGS
from bpviz.gui.keeping.recent import last_folder
from bpviz.gui.properties import configure

if TYPE_CHECKING:
    from bpviz.gui.window import Window

_SYMBOLS = """
### Symbols

| Symbol | Meaning |
|---|---|
| a | a unit's weighted sum |
| z | what the unit passes on, f(a); at an output, ŷ |
| δ | how the sample's error Eᵢ changes with a |
| θ₁₂ | the weight from unit 1 to unit 2; unit 0 is the constant 1 |
| ⁽¹⁾ | the layer, where there are several |
| G | the gradients of a batch, added up |
| \\|B\\|, m | samples in the batch, and in the training set |

Blue is positive and orange negative; a wider edge is a larger weight.
In the matrix notation a and z swap, W₁₂ is the weight **to** unit 1 from unit 2, and e = −δ.

### The mouse

- Click a number to see its formula, and an operand to go to the step that made it.
- Drag or double-click a weight, an input or a target to change it. Right-click for pins and breakpoints.
- The wheel zooms the diagram and the plots, a drag pans, and a double click shows everything again.
- With Alt held, the wheel changes the setting under the pointer. Esc leaves a control.
"""

_ABOUT = f"""
## bpviz {__version__}

A desktop debugger for backpropagation, under the MIT licence.

The iris measurements are Edgar Anderson's, as published by R. A. Fisher (1936).
The handwritten digits are by E. Alpaydin and C. Kaynak (1998; UCI, CC BY 4.0).
The worked example is from Matt Mazur's *A Step by Step Backpropagation Example* (2015).

The fonts are Inter and STIX Two Math, under the SIL Open Font License.
Built with NumPy, Qt for Python and pyqtgraph.
"""


def open_project(window: "Window") -> None:
    tables = " ".join(f"*{ending}" for ending in TABLE_ENDINGS)
    kinds = f"Projects and tables (*.bpviz {tables});;All files (*)"
    dialog = QFileDialog(window, "Open a project or a table", str(starting_folder(window)), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda path: window.open_file(Path(path)))
    dialog.open()


def ask_where_to_save(
    window: "Window", title: str, kind: str, ending: str, chosen: Callable[[Path], object], part: str = ""
) -> None:
    """`part` says which part of the project the file is for, in the name that is suggested."""
    project = window.workspace.project
    words = "-".join(re.findall(r"\w+", project.title.lower()))[:60] or "project"
    stem = project.origin.path.stem if project.origin.path else words
    dialog = QFileDialog(window, title, str(starting_folder(window)), f"{kind} (*.{ending})")
    configure(dialog, acceptMode=QFileDialog.AcceptMode.AcceptSave, defaultSuffix=ending)
    dialog.selectFile(f"{stem}{'-' * bool(part)}{part}.{ending}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda path: chosen(Path(path)))
    dialog.open()


def starting_folder(window: "Window") -> Path:
    path = window.workspace.project.origin.path
    return path.parent if path else last_folder()


def show_help(window: "Window") -> None:
    keys = "".join(f"| {keys} | {text} |\n" for keys, text in window.menus.key_table())
    _show_page(
        window, "Keys and symbols", f"{_SYMBOLS}\n### Keys\n\n| Key | Command |\n|---|---|\n{keys}", 42
    )


def show_about(window: "Window") -> None:
    _show_page(window, "About bpviz", _ABOUT, 18)


def _show_page(window: "Window", title: str, markdown: str, lines: int) -> None:
    dialog = configure(QDialog(window), windowTitle=title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser()
    page.setMarkdown(markdown)
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    column.addWidget(page)
    column.addWidget(close)
    dialog.resize(42 * window.look.em, min(lines * window.look.em, window.height() - 40))
    dialog.show()
