"""Where the run stands, and all that moves it: steps, jumps and training.

Training and long jumps are done in legs by whoever calls `next_job` and `accept`. Only one job is awaited
at a time, and any other move forgets it, so a pause lands on the state that was on screen.
"""

from collections.abc import Callable
from dataclasses import replace

from bpviz.data.dataset import Dataset
from bpviz.explain.trouble import divergence
from bpviz.training import navigation
from bpviz.training.legs import Job, Leg, Stop
from bpviz.training.moment import Moment
from bpviz.training.position import MAX_EPOCHS, Clock, Position, State
from bpviz.training.run import Run
from bpviz.training.steps import Grain, script_for
from bpviz.training.trace import Trace
from bpviz.workspace.notice import Notice
from bpviz.workspace.pace import DEFAULT_PACE, Metronome, Pace
from bpviz.workspace.selection import Probe, Selection
from bpviz.workspace.undo import Snapshot

_PROMPT_SECONDS = 0.02  # a jump that takes longer goes on in the background


class Playhead:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.grain = Grain.UNIT
        self.pace = DEFAULT_PACE
        self.training = False
        self.goal: Position | None = None  # of a jump that is under way
        self.notice: Notice | None = None
        self.selection = Selection()
        self.listeners: list[Callable[[], object]] = []
        self._awaited: Job | None = None
        self._metronome = Metronome()
        self._traced: tuple[object, Trace] | None = None
        self._moment: Moment | None = None

    @property
    def run(self) -> Run:
        return self.snapshot.run

    @property
    def position(self) -> Position:
        return self.snapshot.position

    @property
    def is_live(self) -> bool:
        """Training too fast for single steps to show."""
        return self.training and self.pace.unit != "step"

    @property
    def is_busy(self) -> bool:
        return self.training or self.goal is not None

    @property
    def moment(self) -> Moment:
        """The same object for as long as nothing changes, so views can tell that they are up to date."""
        probe, live = self.selection.probe, self.is_live
        if live:
            first = int(self.run.trainer.batch_rows(self.run.schedule, self.position.clock)[0])
            trace, cursor = self._trace((first, False)), (0, 0)
        elif probe:
            trace, cursor = self._trace((probe.row, probe.held_out)), (0, probe.step)
        else:
            trace, cursor = self._trace(), self.position[2:]
        old = self._moment
        if (
            old is None
            or old.trace is not trace
            or (old.sample, old.done, old.grain, old.live) != (*cursor, self.grain, live)
        ):
            held_out = probe is not None and probe.held_out
            old = self._moment = Moment(
                trace, self.data, *cursor, self.grain, live, probe is not None, held_out
            )
        return old

    @property
    def data(self) -> Dataset:
        """With the edits made so far."""
        return self.run.data_at(self.position.clock)

    def say(self, notice: Notice | None) -> None:
        self.notice = notice
        self._changed()

    def set_grain(self, grain: Grain) -> None:
        self.grain = grain
        self._changed()

    def set_pace(self, pace: Pace) -> None:
        self._settle()
        self.pace, self._metronome = pace, Metronome()
        self._changed()

    def step(self) -> None:
        if probe := self.selection.probe:
            self._step_probe(probe, script_for(self.run.network).next(probe.step, self.grain))
        else:
            self.go(navigation.step_forward(self.run, self.goal or self.position, self.grain))

    def step_back(self) -> None:
        if probe := self.selection.probe:
            self._step_probe(
                probe, probe.step and script_for(self.run.network).previous(probe.step, self.grain)
            )
        else:
            self.go(navigation.step_back(self.run, self.goal or self.position, self.grain))

    def go_to_phase(self, phase: int) -> None:
        self.go_within_sample(navigation.go_to_phase(self.run, self.position, phase, self.grain))

    def go_within_sample(self, position: Position) -> None:
        """A picked sample stays picked, unless the step is one of an update."""
        probe = self.selection.probe
        if probe and position.step <= script_for(self.run.network).sample_end:
            self._step_probe(probe, position.step)
        else:
            self.go(position)

    def go(self, position: Position) -> None:
        self._settle()
        self.training = False
        self._leave_moment()
        self._move(position)
        self._changed()

    def pick_sample(self, row: int, held_out: bool) -> None:
        """Traces a sample at the present weights, without training on it."""
        self._settle()
        self.training, self.goal = False, None
        if self._at_end_of_update():
            self._move(Position(*self.run.after(self.position.clock)))
        self._leave_moment()
        self._step_probe(Probe(row, held_out, 0), script_for(self.run.network).sample_end)

    def _step_probe(self, probe: Probe, step: int) -> None:
        self.selection.number = None
        self.selection.probe = probe._replace(step=min(step, script_for(self.run.network).sample_end))
        self._changed()

    def _leave_moment(self) -> None:
        self.notice = self.selection.number = self.selection.cause = self.selection.probe = None

    def toggle_training(self) -> None:
        self._settle()
        self.training, self.goal = not self.is_busy, None
        self._leave_moment()
        self._metronome = Metronome()
        self._changed()

    def next_job(self, elapsed: float, seconds: float) -> Job | None:
        """Work for up to `seconds`, now that `elapsed` seconds have passed since the last call."""
        if self.goal:
            self._awaited = self._job_towards(self.goal.clock, seconds)
            return self._awaited
        if not self.training or (count := self._metronome.take(self.pace, elapsed)) == 0:
            return None
        if self.pace.unit == "step":
            self._animate_step()
            return None
        goal = Clock(MAX_EPOCHS)
        if count and self.pace.unit == "epoch":
            goal = min(goal, Clock(self.position.epoch + count))
        elif count:
            goal = min(goal, self.run.after(self.position.clock))
        self._awaited = self.run.job(self.snapshot.state, goal, seconds, self.snapshot.project.patience)
        return self._awaited

    def accept(self, job: Job, leg: Leg) -> None:
        if job is not self._awaited:
            return
        self.run.history.record(leg)
        if self.goal:
            self._arrive(leg, self.goal)
        elif leg.stop is Stop.DIVERGED:
            self._diverged(leg.end)
        else:
            self._place(Position(*leg.end.clock), leg.end)
        self._settle()
        if leg.stop is Stop.EARLY:
            self._stop_early()
        elif self.training and self.position.epoch >= MAX_EPOCHS:
            self._move(Position(MAX_EPOCHS, step=1))
        self._changed()

    def _settle(self) -> None:
        """Stops waiting for the job that is under way."""
        self._awaited = None

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()

    def _place(self, position: Position, state: State) -> None:
        self.snapshot = replace(self.snapshot, position=position, state=state)

    def _move(self, position: Position) -> None:
        self.goal = None
        if position > Position(MAX_EPOCHS):
            self.training = False
            self.notice = Notice(f"A run ends after {MAX_EPOCHS:,} epochs. Restart to train again.")
        elif position.clock != self.position.clock:
            self._arrive(self.run.work(self._job_towards(position.clock, _PROMPT_SECONDS)), position)
        elif position > self.position and not self._trace().is_finite():
            self._diverged(self.snapshot.state)
        else:
            self._place(position, self.snapshot.state)

    def _job_towards(self, clock: Clock, seconds: float) -> Job:
        start, here = self.run.history.nearest(clock), self.snapshot.state
        return self.run.job(here if start.clock <= here.clock <= clock else start, clock, seconds)

    def _arrive(self, leg: Leg, position: Position) -> None:
        self.goal = position if leg.stop is Stop.OUT_OF_TIME else None
        if leg.stop is Stop.DIVERGED:
            self._diverged(leg.end)
        elif leg.stop is Stop.ARRIVED:
            forward = position > self.position
            self._place(position, leg.end)
            if forward and position.step and not self._trace().is_finite():
                self._place(Position(*position.clock), leg.end)
                self._diverged(leg.end)

    def _animate_step(self) -> None:
        epoch = self.position.epoch
        self._move(navigation.step_forward(self.run, self.position, self.grain))
        patience, now = self.snapshot.project.patience, self.position.epoch
        if patience and now > epoch and now >= (self.run.history.best_epoch(now) or 0) + patience:
            self._stop_early()
        self._changed()

    def _stop_early(self) -> None:
        last = self.position.epoch
        best = self.run.history.best_epoch(last) or 0
        self.training = False
        self._move(Position(best))
        self.notice = Notice(
            f"Stopped early at epoch {last:,}: the validation error was lowest at epoch {best:,}, "
            "so the weights are back at that epoch."
        )

    def _diverged(self, state: State) -> None:
        self.training = False
        if state.clock > self.position.clock:
            self._place(Position(*state.clock), state)
        self.notice = self._divergence_notice(divergence(self.run, state.clock))

    def _divergence_notice(self, reason: str) -> Notice:
        return Notice(reason, is_problem=True)

    def _at_end_of_update(self) -> bool:
        return self.position.step == script_for(self.run.network).update_end

    def _trace(self, sample: tuple[int, bool] | None = None) -> Trace:
        """Of the present update, or of one row and whether it is held out."""
        run, state = self.run, self.snapshot.state
        if self._traced is None or self._traced[0] != (run, state, sample):
            trace = run.trainer.trace_sample(run.schedule, state, *sample) if sample else run.trace(state)
            self._traced = ((run, state, sample), trace)
        return self._traced[1]
