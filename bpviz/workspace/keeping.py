"""What is saved of the open project, and how a saved one comes back."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bpviz.files.project import Project, Standing
from bpviz.files.view import ViewSection, number_content
from bpviz.training.position import Clock, Position
from bpviz.training.steps import Grain
from bpviz.workspace.notice import Notice
from bpviz.workspace.pace import PACES
from bpviz.workspace.selection import Pin, Probe, Selection

if TYPE_CHECKING:
    from bpviz.workspace.workspace import Workspace


def kept(workspace: "Workspace") -> Project:
    """A run in which nothing has happened yet is left out, so that the file stays easy to change by hand."""
    now = workspace.snapshot
    project = replace(
        now.project,
        settings=workspace.settings,
        ghost=now.ghost,
        breakpoints=workspace.breakpoints,
        view=ViewSection.model_validate(view_content(workspace)),
    )
    if now.position == Position() and now.run.history.frontier == Clock() and not now.ghost:
        return _without_lost_rows(replace(project, theta=now.state.theta, data=workspace.data))
    project = replace(project, standing=Standing(now.run, now.position, now.state))
    return project if now.run.schedule.edits else _without_lost_rows(project)


def _without_lost_rows(project: Project) -> Project:
    """A pin or a breakpoint outlives a deleted sample only while the timeline can go back to it."""
    network, data = project.network, project.data
    pins = [pin for pin in project.view.pins if pin.row < len(data.x_validation if pin.held_out else data.x)]
    return replace(
        project,
        view=project.view.model_copy(update={"pins": pins}),
        breakpoints=tuple(each for each in project.breakpoints if not each.condition.obstacle(network, data)),
    )


def view_content(workspace: "Workspace") -> dict[str, Any]:
    selection, pace, notice = workspace.selection, workspace.pace, workspace.stop_notice
    return {
        "step_by": workspace.grain.name.lower(),
        "pace": {"unit": pace.unit, "per_second": None if math.isinf(pace.per_second) else pace.per_second},
        **{key: number_content(getattr(selection, key)) for key in ("number", "weight", "cause")},
        "sample": selection.probe and selection.probe._asdict(),
        "pins": [
            {**(number_content(pin.quantity) or {}), "row": pin.row, "held_out": pin.held_out}
            for pin in selection.pins
        ],
        "notice": notice and {"text": notice.text[:2000], "is_problem": notice.is_problem},
    }


def restore_view(workspace: "Workspace", view: ViewSection) -> None:
    """The part of a view that is not the window's own."""
    number, weight, cause = (
        each.quantity if each else None for each in (view.number, view.weight, view.cause)
    )
    probe = Probe(**view.sample.model_dump()) if view.sample else None
    pins = [Pin(pin.quantity, pin.row, pin.held_out) for pin in view.pins]
    workspace.selection = Selection(number, weight, cause, probe, pins)
    if view.step_by:
        workspace.grain = Grain[view.step_by.upper()]
    if view.pace:
        wanted = (view.pace.unit, view.pace.per_second or math.inf)
        workspace.pace = next((p for p in PACES if (p.unit, p.per_second) == wanted), workspace.pace)
    if view.notice:
        workspace.recall_stop(Notice(view.notice.text, view.notice.is_problem))


def mark_of(workspace: "Workspace") -> tuple[object, ...]:
    """Differs once there is something new to save."""
    run, experiments = workspace.run, workspace.project.experiments
    return (
        workspace.position,
        workspace.project,
        run,
        workspace.settings,
        run.history.epochs,
        workspace.breakpoints,
        experiments.swept,
        experiments.pinned,
    )


def is_modified(workspace: "Workspace") -> bool:
    origin = workspace.project.origin
    first = int(origin.is_example)  # stepping through an example is only looking at it
    return mark_of(workspace)[first:] != origin.saved_mark[first:]
