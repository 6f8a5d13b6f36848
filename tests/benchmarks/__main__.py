"""dmref beside its peers, in CPU time: python -m tests.benchmarks [GROUP ...]"""

import os
import sys
from importlib import import_module
from pathlib import Path

GROUPS = ("values", "sums", "start", "single", "tables", "mixtures", "text")


def main():
    data = Path(
        os.environ.get("DMREF_DATA", Path(__file__).parents[3] / "shared" / "data")
    ).resolve()
    print("| work | peer | dmref, s | peer, s | times faster |\n|---|---|--:|--:|--:|")
    for group in sys.argv[1:] or GROUPS:
        if group in ("single", "mixtures", "text") and not data.is_dir():
            print(f"{group}: skipped, as DMREF_DATA names no folder", file=sys.stderr)
            continue
        for work, peer, ours, theirs in import_module(f"tests.benchmarks.{group}").rows(data):
            print(
                f"| {work} | {peer} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.3g} |", flush=True
            )


if __name__ == "__main__":
    main()
