"""The training process. It answers each job on standard input with a leg, and ends when the window does.

Small NumPy calls in a thread would starve the painter of the GIL, hence a process. Only the window that
started it holds these pipes, so they can carry pickles.
"""

import os
import pickle
import signal
import struct
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from threadpoolctl import threadpool_limits

from bpviz.training.legs import run_leg
from bpviz.training.trainer import Trainer

HEADER = struct.Struct("<Q")


def command() -> list[str]:
    """Starts the process with this one's import path, so it runs this bpviz and none of the user's script."""
    start = "import sys; sys.path[:] = sys.argv[1:]; from bpviz.training.worker import serve; serve()"
    return [sys.executable, "-c", start, *sys.path]


def frame(message: object) -> bytes:
    payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(payload)) + payload


def serve() -> None:
    """A request is a job, after the network and data if those are new."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle
    threadpool_limits(1)
    replies = sys.stdout.buffer
    for problem, job in _messages(sys.stdin.buffer):
        if problem:
            trainer = Trainer(*problem)
        reply = frame(run_leg(trainer, job))
        try:
            replies.write(reply)
            replies.flush()
        except OSError:  # the window has gone; an ordinary exit would try to flush again, and complain
            os._exit(0)


def _messages(stream: BinaryIO) -> Iterator[Any]:
    """Until the stream ends, which may be in the middle of one."""
    while len(header := stream.read(HEADER.size)) == HEADER.size:
        (size,) = HEADER.unpack(header)
        if len(payload := stream.read(size)) < size:
            return
        yield pickle.loads(payload)
