import signal
import subprocess
import sys

import pytest

# A signal comes at each step of the wait in turn, and again at every later step.
AT_EVERY_STEP = """
import itertools, signal, sys
from croupier.cli.stopping import StopRequest

def trace(*_):
    if next(steps) >= first:
        signal.raise_signal({number})
    return trace

for first in range(8):
    steps, stop = itertools.count(), StopRequest(lambda: print("asked"))
    sys.settrace(trace)
    stop.wait()
    sys.settrace(None)
"""
STUCK = """
import signal, threading
from croupier.cli import stopping

def close_the_port(face_down):
    threading.Event().wait()

stopping.STOP_SECONDS = 0.2
stop = stopping.StopRequest()
signal.raise_signal(signal.SIGTERM)
stop.wait()
close_the_port("9S")
"""


def python(program):
    return subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_at_any_moment_make_one_stop(number):
    done = python(AT_EVERY_STEP.format(number=int(number)))
    assert (done.returncode, done.stdout, done.stderr) == (0, "asked\n" * 8, "")


def test_a_stuck_stop_ends_and_says_where_it_was():
    done = python(STUCK)
    assert done.returncode == 1
    assert "close_the_port" in done.stderr
    assert "9S" not in done.stderr
