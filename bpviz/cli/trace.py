"""`bpviz trace`: every number of the next update."""

import sys
from argparse import Namespace
from typing import Any

from bpviz.cli.output import by_layer, numbers, print_json
from bpviz.files.examples import find_project
from bpviz.training.trace import Trace


def run(arguments: Namespace) -> int:
    project = find_project(arguments.project)
    training, _, state = project.resume()
    trace = training.trace(state)
    if arguments.json:
        samples = [_sample(trace, sample) for sample in range(trace.size)]
        print_json({"samples": samples, "update": _update(trace)})
    else:
        from bpviz.explain.worked import worked_example

        for line in worked_example(project, trace, arguments.notation == "matrix"):
            print(line)
    if trace.is_finite():
        return 0
    print("bpviz: this update overflows; try a smaller training.alpha, or smaller numbers", file=sys.stderr)
    return 1


def _sample(trace: Trace, sample: int) -> dict[str, Any]:
    gradients = [trace.sample_gradient(layer, sample) for layer in range(trace.network.depth)]
    return {
        "row": int(trace.rows[sample]),
        "x": numbers(trace.x[:, sample]),
        "y": numbers(trace.y[:, sample]),
        "a": by_layer(a[:, sample] for a in trace.a),
        "z": by_layer(z[:, sample] for z in trace.z),
        "error": numbers(trace.errors[sample]),
        "delta": by_layer(delta[:, sample] for delta in trace.delta),
        "weight_gradients": by_layer(matrix[:, :-1] for matrix in gradients),
        "bias_gradients": by_layer(matrix[:, -1] for matrix in gradients),
    }


def _update(trace: Trace) -> dict[str, Any]:
    network = trace.network
    return {
        "weight_gradients": by_layer(network.weights(trace.gradient)),
        "bias_gradients": by_layer(network.biases(trace.gradient)),
        "weights": by_layer(network.weights(trace.theta_after)),
        "biases": by_layer(network.biases(trace.theta_after)),
    }
