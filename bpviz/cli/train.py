"""`bpviz train`: trains, and reports the errors and the weights."""

from argparse import Namespace
from typing import Any

from bpviz.cli.output import by_layer, numbers, print_json
from bpviz.cli.progress import progress_bar
from bpviz.errors import Refusal
from bpviz.files.examples import find_project
from bpviz.training.legs import Stop
from bpviz.training.position import MAX_EPOCHS, State
from bpviz.training.run import Run


def run(arguments: Namespace) -> int:
    if arguments.epochs > MAX_EPOCHS:
        raise Refusal(f"--epochs: {arguments.epochs:,} is past the limit of {MAX_EPOCHS:,}")
    project = find_project(arguments.project)
    training = project.begin()
    with progress_bar(arguments.epochs) as progress:
        stop, state = training.train(arguments.epochs, project.patience, progress)
    if arguments.json:
        print_json(_result(training, stop, state))
    else:
        from bpviz.cli.report import report

        for line in report(project, training, stop, state):
            print(line)
    return int(stop is Stop.DIVERGED)


def _result(run: Run, stop: Stop, state: State) -> dict[str, Any]:
    history = run.history
    return {
        "stopped": stop.value,
        "epochs": history.epochs,
        "best_epoch": history.best_epoch(),
        "training_error": numbers(history.scores[0]),
        "validation_error": numbers(history.scores[1]) if run.data.has_validation else None,
        "weights": by_layer(run.network.weights(state.theta)),
        "biases": by_layer(run.network.biases(state.theta)),
        "beta": run.beta_at(state.clock.epoch),
    }
