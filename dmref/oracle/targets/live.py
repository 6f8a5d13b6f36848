"""A live Python object, called in a thread so that a hang can be survived.

It is not forked: OpenMP's and Numba's threads do not exist in a fork, which then hangs or aborts.
dmref waits while the object runs, since the two may share libraries that are not thread-safe.
"""

import contextvars
import ctypes
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from dmref.oracle.targets.functions import Functions, describe_error
from dmref.oracle.targets.protocol import Message, NoAnswer, Request, hang

# The thread answers requests in turns of this length, since a switch for each call would be slow.
TURN_SECONDS = 0.05


class Live:
    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self._requests: deque[Request] = deque()
        self._replies: deque[Message | NoAnswer] = deque([functions.greeting])
        self._turns: SimpleQueue[str] = SimpleQueue()  # an operation's name, or "" to end
        self._finished: SimpleQueue[None] = SimpleQueue()
        self._is_busy = False
        # The caller's context holds settings such as NumPy's errstate and decimal's precision.
        self._thread = Thread(
            target=contextvars.copy_context().run, args=[self._serve], daemon=True
        )
        self._thread.start()

    def send(self, requests: Sequence[Request]) -> None:
        self._requests.extend(requests)

    def receive(self, request: Request | None, seconds: float) -> Message:
        """The reply to the oldest request that has none, or for None the greeting."""
        if request and not self._replies:
            self._is_busy = True
            self._turns.put(request[0])
            try:
                self._finished.get(timeout=TURN_SECONDS + seconds)
                self._is_busy = False
            except Empty:
                self._replies.append(hang(seconds))
                self.close(is_idle=False)
        if isinstance(reply := self._replies.popleft(), NoAnswer):
            raise reply
        return reply

    def close(self, is_idle: bool) -> None:
        """End the thread. One that is in compiled code ends only when that code returns."""
        self._requests.clear()
        self._turns.put("")
        if self._is_busy and self._thread.is_alive():
            self._is_busy = False
            identity = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))

    def _serve(self) -> None:
        with suppress(SystemExit):
            while operation := self._turns.get():
                self._take_turn(operation)
                self._finished.put(None)

    def _take_turn(self, operation: str) -> None:
        """Answer requests for one operation, since another may have another time limit."""
        end = time.monotonic() + TURN_SECONDS
        while self._requests and self._requests[0][0] == operation:
            try:
                reply = self._functions.reply(*self._requests.popleft())
            except BaseException as error:  # such as SystemExit
                self._replies.append(NoAnswer("crash", f"stopped ({describe_error(error)})"))
                return
            self._replies.append(reply)
            if time.monotonic() > end:
                return
