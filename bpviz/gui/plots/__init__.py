"""The error, fit and weights plots."""

import PySide6.QtWidgets  # noqa: F401  (before pyqtgraph, which may otherwise choose another Qt binding)
