import itertools
from types import SimpleNamespace

import pytest

from dmref.oracle.diagnosis import search, sequences, shrinking, thresholds
from dmref.oracle.running import run


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Each look at the clock takes a millisecond, so a busy machine changes no result."""
    ticks = itertools.count()
    clock = SimpleNamespace(monotonic=lambda: next(ticks) / 1_000)
    for module in run, search, sequences, shrinking, thresholds:
        monkeypatch.setattr(module, "time", clock)
