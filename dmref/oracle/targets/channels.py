"""Three ways to keep an implementation at arm's length, each a pair of pipes that can be cut."""

import ctypes
import faulthandler
import os
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from contextlib import suppress
from typing import IO, Any, Protocol

from dmref.oracle.targets.worker import serve

GRACE_SECONDS = 1.0
# These keep threads that a fork leaves behind, and a child that needs them waits for ever.
UNFORKABLE = ("jax", "torch", "tensorflow", "cupy", "polars")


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


class Fork:
    """A copy of this process, which has the live object and all its state."""

    def __init__(self, target: Any, names: list[str]) -> None:
        self.requests, self.replies, theirs = _pipes()
        sys.stdout.flush()  # or the child would print what is waiting a second time
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if self._pid == 0:
            status = 1
            try:
                faulthandler.disable()  # a crash is reported once, as an outcome
                self.requests.close()
                serve(target, names, *theirs)
                status = 0
            finally:
                os._exit(status)
        for end in theirs:
            end.close()

    def end(self) -> str:
        os.kill(self._pid, signal.SIGKILL)  # one that is already dying keeps its own status
        return _ending(os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]))


class Thread:
    """A thread of this process. It survives a hang, but not a crash of the interpreter."""

    def __init__(self, target: Any, names: list[str]) -> None:
        self.requests, self.replies, theirs = _pipes()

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


def beside(target: Any, names: list[str]) -> Channel:
    """The safest channel to a live object."""
    forkable = sys.platform == "linux" and not any(name in sys.modules for name in UNFORKABLE)
    return Fork(target, names) if forkable else Thread(target, names)


def _pipes() -> tuple[IO[bytes], IO[bytes], tuple[IO[bytes], IO[bytes]]]:
    """Our ends for requests and replies, and theirs."""
    (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
    theirs = os.fdopen(their_in, "rb"), os.fdopen(their_out, "wb")
    return os.fdopen(our_out, "wb"), os.fdopen(our_in, "rb"), theirs
