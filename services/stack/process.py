"""A child process that cannot outlive its parent."""

import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

GRACE_SECONDS = 20

# The guard's input is a pipe that only the parent holds, so `read` returns however the parent ends.
_GUARD = f"""
read _
kill "$1"
waited=0
while kill -0 "$1" && [ $((waited += 1)) -le {GRACE_SECONDS} ]; do sleep 1; done
[ $waited -le {GRACE_SECONDS} ] || kill -9 "$1"
"""


class Process:
    """In a process group of its own: Ctrl-C reaches only the parent, which stops its children in order."""

    def __init__(
        self,
        command: Sequence[str | Path],
        output: IO[bytes] | int,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.started = time.monotonic()
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            env=environment,
            process_group=0,
        )
        self._guard = subprocess.Popen(
            ["sh", "-c", _GUARD, "semtag-guard", str(self.child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    @property
    def running(self) -> bool:
        return self.child.poll() is None

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """End the process, by force if it is too slow, and return its exit status."""
        self.child.send_signal(how)
        try:
            self.child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self.child.kill()
        with self._guard:
            self._guard.kill()
        return self.child.wait()
