"""Training in legs: each goes from a state towards a goal for a limited time, here or in another process."""

import math
import time
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from bpviz.nn.arrays import Array
from bpviz.training.position import Clock, State
from bpviz.training.schedule import Schedule
from bpviz.training.trainer import Scores, Trainer

# Between looks at the time, at most this many updates and about this many multiplications.
_STRETCH_UPDATES = 256
_STRETCH_WORK = 4_000_000


class Stop(StrEnum):
    ARRIVED = "epochs"
    EARLY = "early"
    DIVERGED = "diverged"
    OUT_OF_TIME = "time"


@dataclass(frozen=True)
class Patience:
    """Early stopping, as it stands at the start of a leg."""

    epochs: int
    best_epoch: int
    best_error: float


@dataclass(frozen=True)
class Job:
    schedule: Schedule
    start: State
    goal: Clock
    seconds: float = math.inf
    checkpoint_every: int = 1
    patience: Patience | None = None


@dataclass
class Leg:
    """After divergence, `end` has finite weights and lies in the epoch that failed.

    It is the start of the last update whose numbers are all finite, unless the failing stretch had none.
    """

    first_epoch: int  # the epoch whose end `scores[0]` describes
    end: State
    stop: Stop = Stop.ARRIVED
    scores: list[Scores] = field(default_factory=list)
    checkpoints: dict[int, Array] = field(default_factory=dict)


@np.errstate(all="ignore")
def run_leg(trainer: Trainer, job: Job) -> Leg:
    deadline = time.perf_counter() + job.seconds
    schedule, patience, rows = job.schedule, job.patience, trainer.data.rows
    leg = Leg(job.start.clock.epoch + 1, job.start)
    trainer.load(job.start.theta)
    trainer.use(schedule.cells_at(job.start.clock))
    plan = None
    while (clock := leg.end.clock) < job.goal:
        if (settings := schedule.for_epoch(clock.epoch)) is not plan:
            plan, updates = settings, settings.updates_per_epoch(rows)
            work_per_update = settings.batch_size(rows) * len(trainer.theta)
        stop = 1 if updates == 1 else min(updates, _stretch_end(job, clock, work_per_update))
        trainer.run(schedule, clock, stop)
        reached = Clock(clock.epoch + 1) if stop == updates else Clock(clock.epoch, stop)
        if schedule.edits and (edit := schedule.last_edit(reached)) and edit.at == reached:
            trainer.load(edit.theta)
            trainer.use(edit.cells)
        state = State(reached, trainer.theta.copy())
        scores = trainer.score() if stop == updates else None
        if not _is_finite(trainer, state, scores):
            leg.end, leg.stop = _last_finite(trainer, schedule, leg.end, stop), Stop.DIVERGED
            break
        leg.end = state
        if scores:
            leg.scores.append(scores)
            if reached.epoch % job.checkpoint_every == 0:
                leg.checkpoints[reached.epoch] = state.theta
            if patience and scores.validation_error < patience.best_error:
                patience = Patience(patience.epochs, reached.epoch, scores.validation_error)
            if patience and reached.epoch >= patience.best_epoch + patience.epochs:
                leg.stop = Stop.EARLY
                break
        if time.perf_counter() > deadline and reached < job.goal:
            leg.stop = Stop.OUT_OF_TIME
            break
    return leg


def _stretch_end(job: Job, clock: Clock, work_per_update: int) -> int:
    """The update before which to stop and look up, if the epoch lasts that long."""
    end = clock.update + min(_STRETCH_UPDATES, 1 + _STRETCH_WORK // work_per_update)
    for event in (job.goal, job.schedule.next_change(clock)):
        if event and event.epoch == clock.epoch:
            end = min(end, event.update)
    return end


def _is_finite(trainer: Trainer, state: State, scores: Scores | None) -> bool:
    theta = state.theta
    if not (math.isfinite(theta.dot(theta)) or np.isfinite(theta).all()):  # the first is quicker, and usual
        return False
    if scores is None:
        return True
    validated = math.isfinite(scores.validation_error) or not trainer.data.has_validation
    return validated and math.isfinite(scores.training_error)


def _last_finite(trainer: Trainer, schedule: Schedule, start: State, stop: int) -> State:
    """Goes through a stretch that overflowed again, one update at a time."""
    last = state = start
    while state.clock.update < stop and (trace := trainer.trace(schedule, state)).is_finite():
        last, state = state, State(Clock(state.clock.epoch, state.clock.update + 1), trace.theta_after)
    return last
