"""The entry point: runs one command, and turns the ways that it can end into an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bpviz import processes
from bpviz.cli.arguments import parse
from bpviz.errors import Refusal

REFUSED = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if processes.is_request(argv):
        processes.serve(argv[1:])
        return 0
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the locale's encoding may have no δ, nor a minus sign
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(argv)
        print(end="", flush=True)  # a closed pipe must show here, not as Python exits
    except Refusal as refusal:
        print(f"bpviz: {refusal}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("bpviz: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more
        return PIPE_CLOSED
    return status


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = parse(argv)
    except SystemExit as end:  # argparse has printed the help, the version or what is wrong
        return int(end.code or 0)

    from threadpoolctl import threadpool_limits

    command = import_module(f"bpviz.cli.{arguments.command}")
    with threadpool_limits(1):  # only reaches a BLAS that is loaded, hence after the import
        return int(command.run(arguments))
