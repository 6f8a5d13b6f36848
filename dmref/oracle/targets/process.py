"""An implementation in a process of its own. A thread serves each pipe, so none can block dmref."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from typing import IO

from dmref.oracle.cases.arguments import flattened
from dmref.oracle.targets.protocol import Message, NoAnswer, Request, hang, request_line

GRACE_SECONDS = 1.0  # to exit by itself, once its input has ended
CHUNK = 2**16
CHUNKS_AHEAD = 64  # a program that writes more than this ahead of dmref's reading has to wait
BYTES_PER_NUMBER = 64
LARGEST_MATRIX = 2**20  # entries


class Process:
    """A running program. `command` is a list of words, or a line for the shell."""

    def __init__(self, command: str | list[str], variables: dict[str, str]) -> None:
        self._process = process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **variables},
            start_new_session=True,  # so that its children can be stopped with it
        )
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: Queue[bytes] = Queue(CHUNKS_AHEAD)
        self._unread = bytearray()
        self._last_errors: deque[int] = deque(maxlen=2_000)
        self._is_closed = False
        self._error_reader = Thread(target=self._read_errors, args=[process.stderr], daemon=True)
        self._error_reader.start()
        Thread(target=self._write, args=[process.stdin], daemon=True).start()
        Thread(target=self._read, args=[process.stdout], daemon=True).start()

    def send(self, requests: Sequence[Request]) -> None:
        self._outgoing.put("".join(f"{request_line(each)}\n" for each in requests).encode())

    def receive(self, request: Request | None, seconds: float) -> Message:
        """The reply to the oldest request that has none, or for None the greeting."""
        line = self._line(request, seconds)
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise NoAnswer("malformed", f"wrote {repr(line[:80])[1:]}, which is not a JSON object")

    def close(self, is_idle: bool) -> None:
        """Stop the program and its children. An idle one may first exit by itself."""
        if self._is_closed:
            return
        self._is_closed = True
        self._outgoing.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS if is_idle else 0)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        while not self._incoming.empty():  # the reader may be waiting for room
            self._incoming.get()

    def _line(self, request: Request | None, seconds: float) -> bytes:
        deadline, searched, limit = time.monotonic() + seconds, 0, CHUNK
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if searched > limit:
                limit = _longest_reply(request)  # worked out only when a line is long
                if searched > limit:
                    raise NoAnswer("malformed", f"wrote a line of over {limit:,} bytes")
            try:
                chunk = self._incoming.get(timeout=max(deadline - time.monotonic(), 0))
            except Empty:
                raise hang(seconds) from None
            if not chunk:
                raise NoAnswer("crash", f"stopped ({self._ending()})")
            self._unread += chunk
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _ending(self) -> str:
        """How the program ended, with its last lines on standard error."""
        self.close(is_idle=True)
        self._error_reader.join(GRACE_SECONDS)
        status = self._process.returncode
        ending = f"exit status {status}"
        if status < 0:
            ending = f"signal {-status}, {signal.strsignal(-status)}"
        said = bytes(self._last_errors).decode(errors="replace").strip().splitlines()
        return f"{ending}: {' '.join(said[-2:])[-240:]}" if said else ending

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while chunk := self._outgoing.get():
                pipe.write(chunk)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (chunk := os.read(pipe.fileno(), CHUNK)) and not self._is_closed:
                self._incoming.put(chunk)
        self._incoming.put(b"")

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), CHUNK):
                self._last_errors.extend(chunk[-2_000:])


def _longest_reply(request: Request | None) -> int:
    """A bound on a reply's bytes: it has at most `size` copies of the arguments, or a matrix."""
    arguments = request[1] if request else {}
    given = len(flattened(list(arguments.values())))
    most: int = max(given * arguments.get("size", 1), min(given**2, LARGEST_MATRIX))
    return CHUNK + BYTES_PER_NUMBER * most
