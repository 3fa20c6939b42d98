"""Child processes that cannot outlive their rig, even if it is killed outright."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

# Not `-m` alone, which would let a user's own config.py or croupier/ shadow ours.
CROUPIER = (sys.executable, "-P", "-m", "croupier")
_STOP_SECONDS = 10

# Its standard input closes however the rig's process ends.
_REAPER = """
import os, shutil, sys
alive = set()
for line in sys.stdin:
    alive ^= {int(line)}
for pid in alive:
    try:
        getattr(os, "killpg", os.kill)(pid, 9)
    except OSError:
        pass
for folder in sys.argv[1:]:
    shutil.rmtree(folder, ignore_errors=True)
"""


class Reaper:
    """When closed or orphaned, it kills every child still running and removes `scratch`."""

    def __init__(self, scratch: Path | None = None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REAPER, *([str(scratch)] if scratch else [])],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def toggle(self, pid: int) -> None:
        assert self._process.stdin
        self._process.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        self._process.communicate()


def spawn(
    command: Sequence[str | Path], log: Path, environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    with log.open("ab") as output:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            start_new_session=True,
        )


class Child:
    """Has a process group of its own, so Ctrl-C reaches the rig, which stops it in good order."""

    def __init__(
        self, command: Sequence[str | Path], log: Path, reaper: Reaper, **variables: str
    ) -> None:
        self._process = spawn(command, log, os.environ | variables)
        self.pid = self._process.pid
        self._log = log
        self._reaper = reaper
        reaper.toggle(self.pid)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def wait_ready(self, name: str, is_ready: Callable[[], bool], seconds: float) -> None:
        """If it ends or takes too long, it is killed, and the error quotes its last line."""
        deadline = time.monotonic() + seconds
        while not is_ready():
            if not self.running or time.monotonic() > deadline:
                self.kill()
                cause = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise ValueError(f"The {name} did not start. {cause}")
            time.sleep(0.01)

    def finish(self) -> int:
        """Waits for it to end by itself, and gives its exit code."""
        try:
            return self._process.wait()
        finally:
            self.kill()

    def kill(self) -> None:
        """kill -9, with any processes that it started."""
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._reaper.toggle(self.pid)

    def stop(self) -> None:
        self._process.terminate()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_STOP_SECONDS)
        finally:
            self.kill()
