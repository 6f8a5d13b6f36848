"""Ending a check early on a signal, in such a way that the target is stopped too."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dmref.oracle.reports.report import Report


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, SIGTERM or SIGHUP during a check. `report` has any results so far."""

    def __init__(self, number: int = signal.SIGINT, report: Report | None = None) -> None:
        super().__init__(number, report)
        self.signal, self.report = signal.Signals(number), report

    def __str__(self) -> str:
        return self.signal.name if self.report is None else self.report.text()


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """Raise Interrupted on each signal that would otherwise end the process at once."""

    def interrupt(number: int, _: object) -> None:
        raise Interrupted(number)

    is_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in signal.Signals if is_main and each.name in ("SIGTERM", "SIGHUP")]
    caught = [each for each in fatal if signal.getsignal(each) == signal.SIG_DFL]
    for each in caught:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        for each in caught:
            signal.signal(each, signal.SIG_DFL)
