"""The training process. It answers each job on standard input with a leg, and ends when the window does.

Small NumPy calls in a thread would starve the painter of the GIL, hence a process. Only the window that
started it holds these pipes, so they can carry pickles.
"""

import pickle
import signal
import struct
import sys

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
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    while header := requests.read(HEADER.size):
        problem, job = pickle.loads(requests.read(HEADER.unpack(header)[0]))
        if problem:
            trainer = Trainer(*problem)
        replies.write(frame(run_leg(trainer, job)))
        replies.flush()
