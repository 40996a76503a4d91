"""Where the run stands, the steps and jumps that move it, and the overflow that none of them passes."""

from collections.abc import Callable
from dataclasses import replace

from bpviz.data.dataset import Dataset
from bpviz.explain.breakpoints import Wording
from bpviz.training import navigation
from bpviz.training.legs import Job, Leg, Stop
from bpviz.training.moment import Moment, Posed
from bpviz.training.overflow import Overflow, overflow_from, overflow_in
from bpviz.training.position import MAX_EPOCHS, Clock, Position, State
from bpviz.training.quantity import Quantity
from bpviz.training.run import Run
from bpviz.training.steps import Grain, Kind, script_for
from bpviz.training.trace import Trace
from bpviz.workspace.notice import Notice
from bpviz.workspace.pace import DEFAULT_PACE
from bpviz.workspace.selection import Probe, Selection
from bpviz.workspace.undo import Snapshot

_PROMPT_SECONDS = 0.02  # a jump that takes longer goes on in the background


class Cursor:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.grain = Grain.UNIT
        self.pace = DEFAULT_PACE
        self.training = False
        self.predicting = False  # a step is posed as a question before it is taken
        self.goal: Position | None = None  # of a jump that is under way
        self.notice: Notice | None = None
        self.selection = Selection()
        self.listeners: list[Callable[[], object]] = []
        self._wording = Wording()
        self._worded: tuple[Notice, Callable[[Wording], str]] | None = None
        self._awaited: Job | None = None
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
        old, answers = self._moment, self.selection.answers
        ahead = None if answers is None else self._step_to_pose()
        posed = Posed(ahead, len(answers or ())) if ahead else None
        if (
            old is None
            or old.trace is not trace
            or (old.sample, old.done, old.grain, old.live, old.posed) != (*cursor, self.grain, live, posed)
        ):
            held_out = probe is not None and probe.held_out
            old = self._moment = Moment(
                trace, self.data, *cursor, self.grain, live, probe is not None, held_out, posed
            )
        return old

    @property
    def data(self) -> Dataset:
        """With the edits made so far."""
        return self.run.data_at(self.position.clock)

    def say(self, notice: Notice | None) -> None:
        self.notice = notice
        self._changed()

    @property
    def stop_notice(self) -> Notice | None:
        """The notice, if it says why the run stopped here."""
        return self.notice if self._worded and self._worded[0] is self.notice else None

    def recall_stop(self, notice: Notice) -> None:
        self.notice, self._worded = notice, (notice, lambda _: notice.text)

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
        self.selection.answers = self.selection.answers and ()
        self._changed()

    def set_predicting(self, predicting: bool) -> None:
        self.predicting = predicting
        self.pose(() if predicting and self._step_to_pose() else None)

    def pose(self, answers: tuple[float, ...] | None) -> None:
        self.selection.answers, self.selection.number = answers, None
        self._changed()

    def _step_to_pose(self) -> int | None:
        """The terms done after the next step, if that one works out a number."""
        script, probe = script_for(self.run.network), self.selection.probe
        if self.is_busy or self.grain > Grain.LAYER:
            return None
        if probe:
            return script.next(probe.step, self.grain) if probe.step < script.sample_end else None
        done = navigation.step_forward(self.run, self.position, self.grain).step
        return None if script.stage_of(done).kind in (Kind.START, Kind.PAYOFF) else done

    def step(self) -> None:
        if self.predicting and self.selection.answers is None and self._step_to_pose():
            self.pose(())
        elif probe := self.selection.probe:
            self._step_probe(probe, script_for(self.run.network).next(probe.step, self.grain))
        else:
            self.go(navigation.step_forward(self.run, self.goal or self.position, self.grain))

    def step_back(self) -> None:
        if self.moment.posed:
            self.pose(None)
        elif probe := self.selection.probe:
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
        self.selection.number = self.selection.answers = None
        self.selection.probe = probe._replace(step=min(step, script_for(self.run.network).sample_end))
        self._changed()

    def _leave_moment(self) -> None:
        self.selection.number = self.selection.cause = self.selection.probe = self.selection.answers = None
        if self.notice and not self.notice.holds:
            self.notice = None

    def _settle(self) -> None:
        """Stops waiting for the job that is under way."""
        self._awaited = None

    def _changed(self) -> None:
        if self.notice and self.notice.holds and not self.notice.holds():
            self.notice = None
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
