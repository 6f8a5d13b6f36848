"""Check the planted faults, or the right implementations, and print what the oracle got wrong."""

import argparse
import sys

import dmref
from tests.oracle.faults import planted  # noqa: F401
from tests.oracle.faults.registry import FAULTS
from tests.oracle.faults.right import RIGHT


def is_caught(fault, seed):
    return bool(dmref.check({fault.operation: fault.fresh()}, seed=seed, fail_fast=True).failures)


def check_right(right, operation, seed):
    return dmref.check({operation: right.functions[operation]}, seed=seed, **right.settings)


def is_chosen(names, *labels):
    return not names or any(label in names for label in labels)


def run_faults(names, seeds):
    """Print each fault that some seed misses, and return how many checks missed."""
    faults = [fault for fault in FAULTS if is_chosen(names, fault.operation, fault.name)]
    misses = 0
    for fault in faults:
        if missed := [seed for seed in seeds if not is_caught(fault, seed)]:
            misses += len(missed)
            print(f"MISSED {fault.operation} {fault.name}, seeds {missed}: {fault.description}")
    checks = len(faults) * len(seeds)
    print(f"Caught in {checks - misses} of {checks} checks ({1 - misses / checks:.1%}).")
    return misses


def run_right(names, seeds):
    """Print the report of each check that blames a right implementation, and return how many."""
    checks = [
        (right, operation, seed)
        for right in RIGHT
        for operation in right.functions
        for seed in seeds
        if is_chosen(names, operation, right.name)
    ]
    blamed = 0
    for right, operation, seed in checks:
        if not (report := check_right(right, operation, seed)).ok:
            blamed += 1
            print(f"BLAMED {operation} {right.name}, seed {seed}:\n{report}")
    print(f"Blamed in {blamed} of {len(checks)} checks.")
    return blamed


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main(words=None):
    parser = argparse.ArgumentParser(prog="python -m tests.oracle.faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OPERATION or NAME", help="default: all")
    parser.add_argument("--seeds", type=seed_range, default="0", help="such as 3 or 0-4")
    parser.add_argument("--right", action="store_true", help="check the right implementations")
    options = parser.parse_args(words)
    if options.right:
        known = {label for right in RIGHT for label in (right.name, *right.functions)}
    else:
        known = {label for fault in FAULTS for label in (fault.name, fault.operation)}
    if unknown := sorted(set(options.names) - known):
        parser.error(f"nothing is named {', '.join(unknown)}")
    run = run_right if options.right else run_faults
    return 1 if run(options.names, options.seeds) else 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main())
