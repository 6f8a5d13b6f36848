"""A target: an implementation under test, which may hang or crash and is then started again."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Self

from dmref.errors import InvalidValueError, quote
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.targets.greeting import Greeting
from dmref.oracle.targets.live import Live
from dmref.oracle.targets.process import Process
from dmref.oracle.targets.protocol import Message, NoAnswer, Request
from dmref.oracle.targets.snippets import Snippet
from dmref.oracle.targets.state import State
from dmref.text import one_line

START_FACTOR = 12  # a target may take so many times its time limit to load and compile
PIPELINE_DEPTH = 256  # requests that may wait for their answers
SECOND_REPLY_SECONDS = 2.0
QUICK_START_SECONDS = 0.1


class Target:
    """An implementation under test. A `with` block starts it and reads its greeting.

    `seconds` names every operation that it may offer, with the time allowed for an answer.
    """

    greeting: Greeting
    starts_quickly: bool

    def __init__(
        self,
        name: str,
        connect: Callable[[], Process | Live],
        seconds: Mapping[str, float],
        snippet: Snippet,
        *,
        state: State | None = None,  # of a live object, before its first call
        is_users_program: bool = False,  # whether the user's code, not dmref's, reads requests
        limits: Mapping[str, float] | None = None,  # to replace those of its greeting
    ) -> None:
        self.name, self.snippet = one_line(name), snippet
        self.stops = 0  # after a hang, a crash or a line that is no reply
        self._connect, self.seconds, self._state = connect, seconds, state
        self._depth = None if is_users_program else PIPELINE_DEPTH  # None until it is known
        self._stated = {"limits": dict(limits)} if limits else {}
        self._channel: Process | Live | None = None
        self._waiting: deque[Request] = deque()
        self._sent = 0  # how many of the waiting requests the target has been sent
        self._final_state: State | None = None
        self._histories: list[list[Request]] = [[]]  # the calls since each start

    @property
    def operations(self) -> list[str]:
        return self.greeting.operations

    @property
    def version(self) -> str:
        return self.greeting.version

    def __enter__(self) -> Self:
        began = time.monotonic()
        try:
            self._start()
        except BaseException as error:
            self._stop()
            if isinstance(error, NoAnswer):
                advice = "; it must greet first, and flush" if error.problem == "hang" else ""
                message = f"{self.name} did not start: it {error.detail}{advice}"
                raise InvalidValueError(message) from None
            raise
        self.starts_quickly = time.monotonic() - began < QUICK_START_SECONDS
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        if self._final_state:
            self._final_state.restore()

    def call(self, operation: str, arguments: Arguments) -> Any:
        """The value in its reply, or NoAnswer raised."""
        [answer] = self.answers([(operation, arguments)])
        if isinstance(answer, NoAnswer):
            raise answer
        return answer

    def answers(self, requests: Iterable[Request]) -> Iterator[Any]:
        """For each request in order, the value in its reply or a NoAnswer.

        Requests are pipelined. Replies come in order, so a hang or a crash belongs to the oldest
        request that has none. The others are sent again when the target has been started again.
        """
        unsent = iter(requests)
        waiting: deque[Request] = deque()
        while True:
            if len(waiting) <= PIPELINE_DEPTH // 2:
                waiting.extend(islice(unsent, PIPELINE_DEPTH - len(waiting)))
            if not waiting:
                return
            if self._depth is None and len(waiting) > 1:
                self._depth = PIPELINE_DEPTH if self._can_pipeline(waiting[0]) else 1
            try:
                answer = _value(self._exchange(waiting, self._depth or 1))
            except NoAnswer as refusal:
                answer = refusal.with_traceback(None)
            yield answer

    def reset(self) -> None:
        """Return the target to its state before the first call."""
        self._stop()
        if self._state:
            self._final_state = self._final_state or State(self._state.functions)
            self._state.restore()
            self._histories.append([])

    def calls_before(self, arguments: Arguments) -> list[Request]:
        """What the target had answered, since it was started, when it first got this very dict."""
        for history in self._histories:
            for place, (_, asked) in enumerate(history):
                if asked is arguments:
                    return history[:place]
        return []

    def _can_pipeline(self, request: Request) -> bool:
        """Whether a program answers two requests that arrive together. Some lose the second."""
        twice = deque([(request[0], dict(request[1]))] * 2)
        try:
            self._exchange(twice, 2)
            self._exchange(twice, 2, SECOND_REPLY_SECONDS)
        except NoAnswer:
            self.stops -= 1
            return False
        return True

    def _exchange(self, waiting: deque[Request], depth: int, longest: float = math.inf) -> Message:
        """Take the oldest request from `waiting`, and return the reply to it."""
        if self._sent and waiting is not self._waiting:
            self._stop()  # the replies on their way are for an iterator that was given up
        self._waiting, request = waiting, waiting[0]
        try:
            channel = self._channel or self._start()
            if self._sent < min(len(waiting), depth):
                channel.send(list(islice(waiting, self._sent, depth)))
                self._sent = min(len(waiting), depth)
            self._histories[-1].append(request)
            reply = channel.receive(request, min(self.seconds[request[0]], longest))
            if reply.keys().isdisjoint(("value", "error", "changed")):
                raise NoAnswer("malformed", f'wrote {quote(reply)}, with no "value" or "error"')
        except NoAnswer:
            self._stop()  # or a late reply would be taken for the next one
            self.stops += 1
            raise
        finally:
            waiting.popleft()
        self._sent -= 1
        return reply

    def _start(self) -> Process | Live:
        self._channel = channel = self._connect()
        self._sent = 1  # the greeting is due
        greeting = channel.receive(None, max(min(self.seconds.values()), 1) * START_FACTOR)
        self.greeting, self._sent = Greeting.read(greeting | self._stated, self.seconds), 0
        return channel

    def _stop(self) -> None:
        channel, is_idle = self._channel, not self._sent
        self._channel, self._sent = None, 0
        if channel:
            channel.close(is_idle)
            if not self._state:
                self._histories.append([])


def _value(reply: Message) -> Any:
    if "error" in reply:
        raise NoAnswer("exception", f"raised {reply['error']}")
    if "value" not in reply:
        raise NoAnswer("mutation", f"changed its argument {reply['changed']}")
    return reply["value"]
