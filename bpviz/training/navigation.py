"""Where a step leads, across samples, updates and epochs."""

from bpviz.training.position import Position
from bpviz.training.run import Run
from bpviz.training.steps import Grain, script_for


def step_forward(run: Run, position: Position, grain: Grain) -> Position:
    if grain is Grain.EPOCH:
        return Position(position.epoch + 1)
    if position.step == _last_step(run, position):
        last_sample = position.sample + 1 == run.batch_size(position.clock)
        following = Position(*position.clock, position.sample + 1)
        position = Position(*run.after(position.clock)) if last_sample else following
        if grain is not Grain.SAMPLE:
            return position
    if grain is Grain.SAMPLE:
        return position._replace(step=_last_step(run, position))
    return position._replace(step=script_for(run.network).next(position.step, grain))


def step_back(run: Run, position: Position, grain: Grain) -> Position:
    if grain is Grain.EPOCH:
        start = Position(position.epoch)
        return start if position > start else Position(max(position.epoch - 1, 0))
    if position.step and grain is not Grain.SAMPLE:
        return position._replace(step=script_for(run.network).previous(position.step, grain))
    if position.sample:
        position = position._replace(sample=position.sample - 1)
    elif position.clock > (0, 0):
        clock = run.before(position.clock)
        position = Position(*clock, run.batch_size(clock) - 1)
    else:
        return Position()
    return position._replace(step=_last_step(run, position))


def go_to_phase(run: Run, position: Position, phase: int, grain: Grain) -> Position:
    """The phase's first step for this sample. Phase 5 belongs to the batch's last."""
    step = script_for(run.network).first_of_phase(phase, grain)
    if step is None:
        return position
    sample = run.batch_size(position.clock) - 1 if phase == 5 else position.sample
    return Position(*position.clock, sample, step)


def _last_step(run: Run, position: Position) -> int:
    script = script_for(run.network)
    return script.update_end if position.sample + 1 == run.batch_size(position.clock) else script.sample_end
