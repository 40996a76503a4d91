"""The training process when its window goes away. test_same_bits.py has its answers."""

import subprocess

import pytest

from bpviz.nn.network import Network
from bpviz.training import worker
from bpviz.training.position import Clock
from tests.nn import problems


@pytest.fixture
def request_bytes():
    run = problems.begin(Network((1, 1)))
    return worker.frame(((run.network, run.data), run.job(run.state_at(Clock()), Clock(1))))


@pytest.mark.parametrize("length", [3, 50])
def test_it_ends_quietly_in_the_middle_of_a_request(request_bytes, length):
    process = subprocess.run(worker.command(), input=request_bytes[:length], capture_output=True, timeout=60)
    assert (process.returncode, process.stdout, process.stderr) == (0, b"", b"")


def test_it_ends_quietly_when_nobody_takes_its_answer(request_bytes):
    pipe = subprocess.PIPE
    with subprocess.Popen(worker.command(), stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(request_bytes)
        process.stdin.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)
