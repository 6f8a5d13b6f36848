"""Two ways to run an implementation, as a process or a thread. Each has a pair of pipes."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any, Protocol

from dmref.oracle.targets.worker import serve

GRACE_SECONDS = 1.0


class Channel(Protocol):
    requests: IO[bytes]
    replies: IO[bytes]

    def end(self) -> str:
        """Stop the implementation, and say how it ended."""


def _ending(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    return f"signal {-status}, {signal.strsignal(-status)}"


class Program:
    """Another program: a list of words, or a command for the shell."""

    def __init__(self, command: str | list[str], variables: dict[str, str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by end)
        self._process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**os.environ, **variables},
            start_new_session=True,  # so that its children can be stopped with it
        )
        assert self._process.stdin and self._process.stdout
        self.requests, self.replies = self._process.stdin, self._process.stdout

    def end(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        ending = _ending(self._process.wait())
        with self._errors as errors:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 2_000))
            said = errors.read().decode(errors="replace").strip().splitlines()
        return ": ".join([ending, " ".join(said[-2:])[-200:]] if said else [ending])


class Thread:
    """A thread of this process. It survives a hang, but not a crash of the interpreter."""

    def __init__(self, target: Any, names: list[str]) -> None:
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        theirs = os.fdopen(their_in, "rb"), os.fdopen(their_out, "wb")
        self.requests: IO[bytes] = os.fdopen(our_out, "wb")
        self.replies: IO[bytes] = os.fdopen(our_in, "rb")

        def run() -> None:
            with suppress(SystemExit, OSError), theirs[0], theirs[1]:
                serve(target, names, *theirs)

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def end(self) -> str:
        self._thread.join(GRACE_SECONDS / 10)
        if self._thread.is_alive():
            identity = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))
        return "it asked to exit"
