"""`bpviz trace`: every number of the next update."""

import sys
from argparse import Namespace

from bpviz.api.results import trace_result
from bpviz.cli.output import print_json
from bpviz.files.examples import find_project


def run(arguments: Namespace) -> int:
    project = find_project(arguments.project)
    training, _, state = project.resume()
    trace = training.trace(state)
    if arguments.json:
        print_json(trace_result(trace))
    else:
        from bpviz.explain.worked import worked_example

        for line in worked_example(project, trace, arguments.notation == "matrix"):
            print(line)
    if trace.is_finite():
        return 0
    print("bpviz: this update overflows; try a smaller training.alpha, or smaller numbers", file=sys.stderr)
    return 1
