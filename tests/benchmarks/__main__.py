"""dmref beside its peers, in CPU time: python -m tests.benchmarks [values single mixtures start]"""

import os
import sys
from importlib import import_module
from pathlib import Path

GROUPS = ("values", "start", "single", "mixtures")


def main():
    data = Path(os.environ.get("DMREF_DATA", Path(__file__).parents[3] / "shared" / "data"))
    print("| work | peer | dmref, s | peer, s | times faster |\n|---|---|--:|--:|--:|")
    for group in sys.argv[1:] or GROUPS:
        if group in ("single", "mixtures") and not data.is_dir():
            print(f"{group}: skipped, as DMREF_DATA names no folder", file=sys.stderr)
            continue
        for work, peer, ours, theirs in import_module(f"tests.benchmarks.{group}").rows(data):
            print(
                f"| {work} | {peer} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.3g} |", flush=True
            )


if __name__ == "__main__":
    main()
