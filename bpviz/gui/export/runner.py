"""Runs an export in the window's event loop, a turn at a time, so that it can be watched and cancelled."""

import time
from collections.abc import Callable, Generator
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from bpviz.errors import Refusal
from bpviz.gui.export.work import Progress

_TURN_SECONDS = 0.02


class Runner(QObject):
    progressed = Signal(int, int)
    refused = Signal(str)
    ended = Signal()  # in any way

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: tuple[Generator[Progress, None, Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._turn)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Generator[Progress, None, Any], then: Callable[[Any], object]) -> None:
        self.stop()
        self._job = (work, then)
        self._timer.start()

    def stop(self) -> None:
        job, self._job = self._job, None
        if job:
            self._timer.stop()
            job[0].close()
            self.ended.emit()

    def _turn(self) -> None:
        assert self._job
        work, then = self._job
        until = time.monotonic() + _TURN_SECONDS
        try:
            # Work of unknown length is waiting for the event loop, so it gets no second go.
            while (progress := next(work))[1] and time.monotonic() < until:
                pass
        except StopIteration as end:
            self.stop()
            then(end.value)
        except Refusal as refusal:
            self.stop()
            self.refused.emit(str(refusal))
        except BaseException:
            self.stop()
            raise
        else:
            self.progressed.emit(*progress)
