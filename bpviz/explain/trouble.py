"""Why a run diverged, and what to try."""

from bpviz.explain.numbers import show, show_setting
from bpviz.training.position import Clock
from bpviz.training.run import Run


def divergence(run: Run, clock: Clock) -> str:
    rule, batch = run.schedule.at(clock).rule, run.batch_size(Clock(clock.epoch))
    what = f"Training diverged after epoch {clock.epoch:,}: the numbers grew too large to hold."
    pull = rule.alpha * rule.decay_per_update(batch, run.data.rows)
    if pull > 2:
        return (
            f"{what} Weight decay overshoots: each update multiplies the weights by {show(1 - pull, 2)}. "
            "Try a smaller λ or α."
        )
    advice = "Try a smaller α"
    if rule.reduction == "sum" and batch > 1:
        advice += f", since each step adds up the gradients of {batch:,} samples"
    return f"{what} With α = {show_setting(rule.alpha)}, each step overshoots more than the last. {advice}."
