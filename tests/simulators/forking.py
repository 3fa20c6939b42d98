"""Forks the simulated tables' `croupier` processes from one that has done the imports.

Importing is nine tenths of a start, and the tests make over a hundred. Each is still a process of
its own. The tests of installation, packaging, the demo and `croupier sim` start theirs cold.
"""

import multiprocessing
import os
import subprocess
import sys

from croupier_sim.processes.children import CROUPIER, spawn

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["croupier.cli", "croupier.service", "croupier.mqtt.embedded"])


def spawn_by_forking(command, log, environment):
    if tuple(command[: len(CROUPIER)]) != CROUPIER:
        return spawn(command, log, environment)
    log.touch()
    return _Forked([*map(str, command[len(CROUPIER) :])], log, environment)


class _Forked:
    """As much of `subprocess.Popen` as the simulators use."""

    def __init__(self, *given):
        process = self._process = _CONTEXT.Process(target=_croupier, args=given)
        process.start()
        self.pid, self.terminate, self.kill = process.pid, process.terminate, process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if (code := self.poll()) is None:
            raise subprocess.TimeoutExpired("croupier", timeout)
        return code


def _croupier(arguments, log, environment):
    from croupier.cli import main

    os.setsid()
    with log.open("ab") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["croupier", *arguments]
    main()
