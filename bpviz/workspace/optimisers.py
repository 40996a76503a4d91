"""A change of optimiser."""

from dataclasses import replace

from bpviz.explain.numbers import show_setting
from bpviz.files.project import Project
from bpviz.nn.descent import Rule
from bpviz.workspace.notice import Notice
from bpviz.workspace.workspace import Workspace

_USUAL_ADAM_ALPHA = 0.01


def change_optimiser(workspace: Workspace, optimiser: str) -> None:
    """Begins a new run, since one optimiser's memory means nothing to another. α stays as it is."""
    rule = replace(workspace.settings.rule, optimiser=optimiser)
    if rule == workspace.settings.rule:
        return

    def with_rule(project: Project) -> Project:
        return replace(project, settings=replace(project.settings, rule=rule))

    workspace.begin_again("optimiser", with_rule)
    if workspace.settings.rule == rule and (advice := _advice(rule)):
        text, alpha = advice
        offer = f"Set α to {show_setting(alpha)}"
        workspace.say(Notice(text, offer=offer, accept=lambda: workspace.change_rule("α", alpha=alpha)))


def _advice(rule: Rule) -> tuple[str, float] | None:
    """What α means to this optimiser, and a value that suits it better."""
    if rule.optimiser == "momentum" and rule.momentum:
        text = f"With momentum, a step grows to 1/(1 − μ) = {1 / (1 - rule.momentum):.3g} times its size."
        return text, float(f"{rule.alpha * (1 - rule.momentum):.2g}")
    if rule.optimiser == "adam" and rule.alpha > 2 * _USUAL_ADAM_ALPHA:
        return "Adam moves each weight by about α in an update, whatever its gradient.", _USUAL_ADAM_ALPHA
    return None
