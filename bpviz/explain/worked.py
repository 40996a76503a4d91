"""One whole update as a worked example in plain text."""

from collections.abc import Iterator

from bpviz.explain.markup import plain
from bpviz.explain.notation import Notation
from bpviz.explain.steps import explain
from bpviz.explain.words import printable
from bpviz.files.project import Project
from bpviz.nn.network import Network
from bpviz.training.moment import Moment
from bpviz.training.steps import Grain, Kind, script_for
from bpviz.training.trace import Trace

DIGITS = 6


def describe_network(network: Network) -> str:
    hidden = f"{network.activation} hidden units, " * bool(network.hidden)
    return (
        f"A {'-'.join(map(str, network.sizes))} network: {hidden}{network.output} output, "
        f"{network.loss.replace('_', '-')} error, biases {network.bias}."
    )


def worked_example(project: Project, trace: Trace, matrix: bool = False) -> Iterator[str]:
    network, notation = project.network, Notation(project.network, matrix)
    script = script_for(network)
    yield printable(project.title)
    yield describe_network(network)
    yield notation.legend()
    for sample in range(trace.size):
        yield ""
        yield f"Sample {sample + 1} of {trace.size} in this update (training row {trace.rows[sample] + 1})"
        phase = 0
        for stage in script.stages:
            if stage.phase == 5 and sample + 1 < trace.size:
                break
            if stage.kind is not Kind.START and stage.phase != phase:
                phase = stage.phase
                yield ""
                yield f"{phase}. {notation.phases[phase - 1]}"
            moment = Moment(trace, project.data, sample, stage.end, Grain.LAYER)
            formula = explain(moment, notation, project.digits or DIGITS)
            if stage.kind is not Kind.START and (not sample or stage.phase == 5):
                yield f"  {formula.sentence}"
                yield from (f"    {plain(rule)}" for rule in formula.rules)
            yield from (f"    {plain(line)}" for line in formula.lines)
