"""A target: an implementation under test, which may hang or crash and is then started again."""

import json
import os
import queue
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from dmref.errors import InvalidValueError, quote
from dmref.oracle import peers
from dmref.oracle.cases.arguments import Arguments
from dmref.oracle.targets import snippets
from dmref.oracle.targets.channels import Channel, Program, Thread
from dmref.oracle.targets.protocol import DTYPE_VARIABLE, VERSION, NoAnswer, printable
from dmref.oracle.targets.snippets import Snippet

TIMEOUT = 10.0
STARTING = 12  # so many times the time limit, to load and compile
MAX_REPLY_BYTES = 2**28


class Target:
    """Use it in a `with` block, which starts it and reads its greeting.

    `limits` names every operation that it may offer, with the seconds allowed for an answer.
    """

    def __init__(
        self,
        name: str,
        connect: Callable[[], Channel],
        snippet: Snippet,
        limits: Mapping[str, float],
    ) -> None:
        self.name, self.snippet, self.limits = printable(name), snippet, limits
        self.version = ""
        self.operations: list[str] = []
        self._connect = connect
        self._channel: Channel | None = None

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException as error:
            self._stop()
            if isinstance(error, NoAnswer):
                advice = "; it must greet first, and flush" if error.problem == "hang" else ""
                message = f"{self.name} did not start: it {error.detail}{advice}"
                raise InvalidValueError(message) from None
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(self, operation: str, arguments: Arguments) -> Any:
        """The value in its reply, or NoAnswer."""
        if self._channel is None:
            self._start()
        limit = self.limits[operation]
        reply = self._exchange(snippets.request(operation, arguments) + "\n", limit)
        if "error" in reply:
            raise NoAnswer("exception", f"raised {reply['error']}")
        if "value" not in reply:
            self._stop()  # its true reply may be yet to come, and be taken for the next one
            raise NoAnswer("malformed", f'wrote {json.dumps(reply)}, with no "value" or "error"')
        return reply["value"]

    def answers(self, requests: Iterable[tuple[str, Arguments]]) -> Iterator[Any]:
        """For each (operation, arguments) in order, the value in its reply or a NoAnswer."""
        for operation, arguments in requests:
            try:
                yield self.call(operation, arguments)
            except NoAnswer as refusal:
                yield refusal

    def _start(self) -> None:
        self._channel = self._connect()
        greeting = self._exchange("", max(min(self.limits.values()), 1) * STARTING)
        operations = greeting.get("operations")
        if greeting.get("protocol") != VERSION or not isinstance(operations, list):
            due = f'{{"protocol": {VERSION}, "operations": [...]}}'
            raise NoAnswer("malformed", f"greeted with {json.dumps(greeting)}, not {due}")
        for name in operations:
            if name not in list(self.limits):
                known = ", ".join(self.limits)
                raise NoAnswer("malformed", f"offers {quote(name)}, which is none of {known}")
        self.operations = [name for name in self.limits if name in operations]
        self.version = printable(str(greeting.get("version", "")))

    def _exchange(self, request: str, limit: float) -> dict[str, Any]:
        assert self._channel is not None
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Writing can block as well as reading, so a thread does both.
        talk = threading.Thread(target=_talk, args=(self._channel, request, lines), daemon=True)
        talk.start()
        try:
            line = lines.get(timeout=limit)
        except queue.Empty:
            self._stop()
            raise NoAnswer("hang", f"gave no answer in {limit:g} s") from None
        if not line:
            raise NoAnswer("crash", f"stopped ({self._stop()})")
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        self._stop()
        raise NoAnswer("malformed", f"wrote {repr(line[:80])[1:]}, which is not a JSON object")

    def _stop(self) -> str:
        channel, self._channel = self._channel, None
        if channel is None:
            return ""
        # Closing waits for a thread that is still using the pipe, so it gets a thread too.
        threading.Thread(target=_close, args=(channel,), daemon=True).start()
        return channel.end()


def _talk(channel: Channel, request: str, lines: queue.SimpleQueue[bytes]) -> None:
    try:
        channel.requests.write(request.encode())
        channel.requests.flush()
        lines.put(channel.replies.readline(MAX_REPLY_BYTES))
    except (OSError, ValueError):
        lines.put(b"")


def _close(channel: Channel) -> None:
    for pipe in channel.requests, channel.replies:
        with suppress(OSError):
            pipe.close()


def open_target(
    target: Any,
    command: str | None,
    dtype: str,
    factors: Mapping[str, int],
    timeout: float = TIMEOUT,
) -> Target:
    """From a built-in name, a file, a module's name or a live object; or from a command.

    `factors` has the name of each operation, and how many times `timeout` its answer may take.
    """
    if (target is None) == (command is None):
        raise InvalidValueError("give either a target, such as scipy or my_impl.py, or a command")
    limits = {name: factor * timeout for name, factor in factors.items()}
    variables = {DTYPE_VARIABLE: dtype}
    if command is not None:
        snippet = partial(snippets.for_command, command)
        return Target(command, partial(Program, command, variables), snippet, limits)
    if not isinstance(target, str | os.PathLike):
        name = getattr(target, "__name__", type(target).__name__)
        return Target(name, partial(Thread, target, list(limits)), snippets.for_object, limits)
    name = source = os.fspath(target)
    if isinstance(target, str) and name in peers.PEERS:
        source = peers.locate(name)
    elif not (Path(name).is_file() or _is_module_name(name)):
        known = ", ".join(peers.PEERS)
        raise InvalidValueError(f"{quote(name)} is no file, module or built-in target ({known})")
    if source.endswith(".R"):
        words = ["Rscript", source]
        snippet = partial(snippets.for_command, shlex.join(words))
    else:
        words = [sys.executable, "-P", "-m", "dmref.oracle.targets.worker", source, *limits]
        variables["PYTHONPATH"] = os.pathsep.join([*sys.path, os.getcwd()])
        snippet = partial(snippets.for_python, source, dtype)
    return Target(name, partial(Program, words, variables), snippet, limits)


def _is_module_name(name: str) -> bool:
    """Whether such a module may exist. Only its top package is looked for, as that runs no code."""
    parts = name.split(".")
    plausible = all(map(str.isidentifier, parts)) and parts[-1] != "py"
    here = Path(parts[0]).is_dir() or Path(f"{parts[0]}.py").is_file()
    return plausible and (here or peers.is_installed(parts[0]))
