"""Planted faults that the oracle should catch, and right implementations that it must not blame.

`bases/` has an accurate implementation of each operation. Each fault in `planted/` spoils one of
them in one way, so a failed check has found that fault and not some rounding error beside it.
The faults follow how numerical code fails, and were written without sight of the oracle's cases.

    python -m tests.oracle.faults [--seeds 0-4] [--right] [OPERATION or NAME ...]
"""
