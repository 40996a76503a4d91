"""Does a workspace's jobs, as the window's training process would."""

import math

from bpviz.files.reading import build_project
from bpviz.training.legs import run_leg
from bpviz.training.trainer import Trainer
from bpviz.workspace.workspace import Workspace


def open_sine(samples=10, hidden=(2,), noise=0.1, **training):
    """Of 10 samples, 7 are for training."""
    data = {"builtin": "sine", "samples": samples, "noise": noise}
    content = {"bpviz": 1, "network": {"hidden": list(hidden)}, "data": data, "training": training}
    return Workspace(build_project(content))


def begin_leg(workspace, elapsed=0.0, seconds=math.inf):
    """Gives the job and its leg, not yet accepted; or nothing."""
    job = workspace.next_job(elapsed, seconds)
    return job and (job, run_leg(Trainer(workspace.run.network, workspace.run.data), job))


def arrive(workspace):
    while workspace.goal:
        workspace.accept(*begin_leg(workspace))


def tick(workspace):
    """One unit of the pace."""
    if done := begin_leg(workspace, 1.0001 / workspace.pace.per_second):
        workspace.accept(*done)
    arrive(workspace)


def train_to(workspace, epoch):
    """Leaves it training, unless it stopped by itself."""
    if not workspace.training:
        workspace.toggle_training()
        if done := begin_leg(workspace):
            workspace.accept(*done)
    while workspace.training and workspace.position.epoch < epoch:
        tick(workspace)
    arrive(workspace)


def bits(workspace):
    return workspace.position, workspace.moment.theta.tobytes(), workspace.settings
