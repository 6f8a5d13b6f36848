"""`Meter`: how every command shows that it is at work."""

import math
import os
import shutil
import threading
import time
from contextlib import suppress
from typing import Self

from dmref.text import printable

STANDARD_ERROR = 2
QUIET = 1.0  # seconds before anything is shown on a terminal
REDRAW = 0.1  # seconds between updates on a terminal
LEAST_GAP, LONGEST_GAP = 2.0, 30.0  # seconds between the lines of a log
ERASE_LINE = "\r\x1b[K"


class Meter:
    """Shows the stage and the time taken on standard error, for as long as a `with` block runs.

    A terminal gets one changing line, and a log gets occasional lines. They come from a thread,
    so a stage that reports nothing is shown too. The block should print nothing else.
    """

    def __init__(self, stage: str) -> None:
        self.label, self.stage = "", stage
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def update(self, stage: str) -> None:
        self.stage = stage

    def __call__(self, stage: str, steps: int, loglik: float) -> None:
        """The `progress` of a fit."""
        about = "" if math.isnan(loglik) else f": log-likelihood about {loglik:.7g}"
        self.update(f"{stage}, step {steps}{about}")

    def rows(self, stage: str, done: int, rows: int) -> None:
        """The `progress` of a pass over the data."""
        self.update(f"{stage}, row {done:,} of {rows:,}")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _show(self) -> None:
        start, is_terminal = time.monotonic(), os.isatty(STANDARD_ERROR)
        pause = QUIET if is_terminal else LEAST_GAP
        line = ""
        while not self._done.wait(pause):
            seconds = time.monotonic() - start
            line = printable(f"{self.label}{self.stage} ({seconds:.0f} s)")
            if is_terminal:  # a line that wraps could not be erased
                _write(ERASE_LINE + line[: shutil.get_terminal_size().columns - 1])
                pause = REDRAW
            else:
                _write(line + "\n")
                pause = min(max(seconds / 10, LEAST_GAP), LONGEST_GAP)
        if is_terminal and line:
            _write(ERASE_LINE)


def _write(text: str) -> None:
    """Write to standard error directly: a worker process could inherit `sys.stderr` locked."""
    with suppress(OSError):  # progress that cannot be shown is no reason to stop
        os.write(STANDARD_ERROR, text.encode("ascii", "replace"))
