"""Keeps the training process supplied with the workspace's jobs, one at a time, and brings the legs back."""

import pickle
import time

from PySide6.QtCore import QObject, QProcess, Qt, QTimer

from bpviz.training import worker
from bpviz.training.legs import Job
from bpviz.training.trainer import Trainer
from bpviz.workspace.notice import Notice
from bpviz.workspace.workspace import Workspace

_FRAME_SECONDS = 1 / 60
_MAX_FAILURES = 3


class Driver(QObject):
    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.process = QProcess(self)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.process.readyReadStandardOutput.connect(self._receive)
        self.process.finished.connect(self._died)
        self.process.errorOccurred.connect(self._failed)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=8)
        self._timer.timeout.connect(self._supply)
        self._job: Job | None = None
        self._known_trainer: Trainer | None = None
        self._received = bytearray()
        self._failures = 0
        self._closed = False
        self._asked_at = self._busy_before = 0.0
        workspace.listeners.append(self._follow)

    def start_process(self) -> None:
        if self.process.state() == QProcess.ProcessState.NotRunning and not self._closed:
            self._known_trainer = None
            self._received.clear()
            program, *arguments = worker.command()
            self.process.start(program, arguments)

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self.process.kill()
        self.process.waitForFinished()

    def _follow(self) -> None:
        if not self._workspace.is_busy or self._closed:
            self._timer.stop()
        elif not self._timer.isActive():
            self._asked_at, self._busy_before = time.perf_counter(), time.thread_time()
            self._timer.start()

    def _supply(self) -> None:
        if self._job or not self._workspace.is_busy or self._closed:
            return
        # A leg lasts as long as drawing the last one took, so neither process waits for the other.
        drawing = time.thread_time() - self._busy_before
        now = time.perf_counter()
        job = self._workspace.next_job(now - self._asked_at, min(max(drawing, _FRAME_SECONDS), 0.05))
        self._asked_at, self._busy_before = now, time.thread_time()
        if job:
            self._job = job
            self.start_process()
            trainer = self._workspace.run.trainer
            problem = None if trainer is self._known_trainer else (trainer.network, trainer.data)
            self._known_trainer = trainer
            self.process.write(worker.frame((problem, job)))
            self.process.waitForBytesWritten(0)  # else it would leave only after the next paint

    def _receive(self) -> None:
        self._received += self.process.readAllStandardOutput().data()
        start = worker.HEADER.size
        if (
            len(self._received) < start
            or len(self._received) < start + worker.HEADER.unpack_from(self._received)[0]
        ):
            return
        job, leg = self._job, pickle.loads(self._received[start:])
        self._job, self._failures = None, 0
        self._received.clear()
        if job:
            self._workspace.accept(job, leg)
        self._supply()

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._died()

    def _died(self) -> None:
        self._job = None
        if self._closed:
            return
        self._failures += 1
        workspace = self._workspace
        text = f"The training process died. The run goes on from epoch {workspace.position.epoch:,}."
        if self._failures >= _MAX_FAILURES and workspace.is_busy:
            workspace.toggle_training()
            text = "The training process keeps dying, so the run is paused. Stepping still works."
        workspace.say(Notice(text, is_problem=True))
