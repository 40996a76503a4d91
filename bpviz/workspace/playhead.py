"""Where the run stands, and all that moves it: steps, jumps and training.

Training and long jumps are done in legs by whoever calls `next_job` and `accept`. Only one job is awaited
at a time, and any other move forgets it, so a pause lands on the state that was on screen.
"""

from collections.abc import Callable
from dataclasses import replace

from bpviz.data.dataset import Dataset
from bpviz.explain.breakpoints import Wording, mark_label
from bpviz.training import navigation
from bpviz.training.conditions import Hit
from bpviz.training.legs import Job, Leg, Stop
from bpviz.training.moment import Moment
from bpviz.training.overflow import Overflow, overflow_from, overflow_in
from bpviz.training.position import MAX_EPOCHS, Clock, Position, State
from bpviz.training.quantity import Quantity
from bpviz.training.run import Run
from bpviz.training.steps import Grain, script_for
from bpviz.training.trace import Trace
from bpviz.workspace.breakpoints import Breakpoint, Lookout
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
        self.breakpoints: tuple[Breakpoint, ...] = ()
        self._lookout = Lookout(())
        self._wording = Wording()
        self._worded: tuple[Notice, Callable[[Wording], str]] | None = None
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

    def set_wording(self, matrix: bool, digits: int) -> None:
        """The notation and digits of the sentence that explains a stop, also of one that is on screen."""
        if (wording := Wording(matrix, digits)) != self._wording:
            self._wording = wording
            if self._worded and self._worded[0] is self.notice:
                notice, words = self._worded
                self.notice = replace(notice, text=words(wording))
                self._worded = (self.notice, words)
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
        self._lookout = Lookout(self.breakpoints)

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
        if not self.training:
            return None
        run, state, position, lookout = self.run, self.snapshot.state, self.position, self._lookout
        unit = self.pace.unit
        if lookout.conditions:
            if unit == "step" and self.grain is Grain.EPOCH:
                unit = "epoch"
            step = navigation.step_forward(run, position, self.grain) if unit == "step" else None
            if preparation := lookout.preparation(run, state, position, step):
                self._awaited = preparation
                return preparation
        if (count := self._metronome.take(self.pace, elapsed)) == 0:
            return None
        if unit == "step":
            self._animate_step()
            return None
        goal = Clock(MAX_EPOCHS)
        if count and unit == "epoch":
            goal = min(goal, Clock(position.epoch + count))
        elif count:
            goal = min(goal, run.after(position.clock))
        job = run.job(state, goal, seconds, self.snapshot.project.patience)
        self._awaited = lookout.checked(job, run, position)
        return self._awaited

    def accept(self, job: Job, leg: Leg) -> None:
        if job is not self._awaited:
            return
        run = self.run
        if self._lookout.absorb(run, job, leg):
            self._settle()
            if self.run is not run:
                self._changed()
            return
        run.history.record(leg)
        if self.goal:
            self._arrive(leg, self.goal)
        elif leg.end.clock > self.position.clock:
            self._place(Position(*leg.end.clock), leg.end)
        self._settle()
        # A change that was waiting has just altered this update, so the next leg must look at it again.
        stands = self.training and self.run is run
        if leg.hit and (stands or leg.hit.position == self.position):
            self._stop_at(leg.hit)
        elif leg.stop is Stop.DIVERGED and stands:
            self._diverged(overflow_from(run, leg.end))
        elif leg.stop is Stop.EARLY:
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
        else:
            self._enter(position, self.snapshot.state)

    def _enter(self, position: Position, state: State) -> None:
        """Goes no further into an update than its numbers are finite."""
        self._place(position, state)
        overflow = overflow_in(state, self._trace()) if position.sample or position.step else None
        if overflow and overflow.position < position:
            self._diverged(overflow)

    def _job_towards(self, clock: Clock, seconds: float) -> Job:
        start, here = self.run.history.nearest(clock), self.snapshot.state
        return self.run.job(here if start.clock <= here.clock <= clock else start, clock, seconds)

    def _arrive(self, leg: Leg, position: Position) -> None:
        self.goal = position if leg.stop is Stop.OUT_OF_TIME else None
        if leg.stop is Stop.DIVERGED:
            self._diverged(overflow_from(self.run, leg.end))
        elif leg.stop is Stop.ARRIVED:
            self._enter(position, leg.end)

    def _animate_step(self) -> None:
        epoch, step = self.position.epoch, navigation.step_forward(self.run, self.position, self.grain)
        if hit := self._lookout.hit_by(step):
            self._stop_at(hit)
        else:
            self._move(step)
        patience, now = self.snapshot.project.patience, self.position.epoch
        if patience and now > epoch and now >= (self.run.history.best_epoch(now) or 0) + patience:
            self._stop_early()
        self._changed()

    def _stop_early(self) -> None:
        last = self.position.epoch
        best = self.run.history.best_epoch(last) or 0
        self.training, self.selection.cause = False, None
        self._move(Position(best))
        self.notice = Notice(
            f"Stopped early at epoch {last:,}: the validation error was lowest at epoch {best:,}, "
            "so the weights are back at that epoch."
        )

    def _stop_at(self, hit: Hit) -> None:
        self._move(hit.position)
        if self.training:  # else an overflow came first
            run = self.run
            run.history.stops[hit.position] = mark_label(hit.condition)
            self._explain_stop(hit.cause, Notice, lambda wording: wording.hit(run, hit))

    def _diverged(self, overflow: Overflow) -> None:
        run, culprit = self.run, overflow.culprit
        self._place(overflow.position, overflow.state)
        run.history.stops[overflow.position] = "diverged"
        cause = None if isinstance(culprit, str) else culprit
        self._explain_stop(cause, self._divergence_notice, lambda wording: wording.overflow(run, overflow))

    def _explain_stop(
        self, cause: Quantity | None, notice: Callable[[str], Notice], words: Callable[[Wording], str]
    ) -> None:
        self.training, self.notice = False, notice(words(self._wording))
        self.selection.cause, self.selection.number = cause, None
        self._worded = (self.notice, words)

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
