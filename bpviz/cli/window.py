"""`bpviz [PROJECT]`: the only command that loads Qt."""

from argparse import Namespace

from bpviz.files.examples import EXAMPLES, find_project, read_example


def run(arguments: Namespace) -> int:
    project = read_example(EXAMPLES[0]) if arguments.project is None else find_project(arguments.project)

    from bpviz.gui.system import check_window_system

    check_window_system()

    from bpviz.gui.app import run_window

    return run_window(project)
