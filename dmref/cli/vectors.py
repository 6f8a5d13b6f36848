"""Write test vectors as JSON, as TSV, and the JSON's schema.

Each case has exact inputs, the truth to 40 digits, and the bounds that a result must lie within
for each grade. The files are the same, byte for byte, wherever they are made.

examples:
  dmref vectors
  dmref vectors tests/data --dtype float32
"""

import argparse
from pathlib import Path

from dmref.arithmetic import FORMATS
from dmref.cli import paths
from dmref.files import check_writable, write_text
from dmref.oracle.reports.vectors import SCHEMA, vector_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default="fixtures", type=paths.Folder, help="default: fixtures"
    )
    parser.add_argument(
        "--dtype", choices=list(FORMATS), default="float64", help="default: float64"
    )


def run(arguments: argparse.Namespace) -> int:
    folder = Path(arguments.folder)
    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / SCHEMA)
    for name, text in vector_files(arguments.dtype).items():
        write_text(folder / name, text)
        print(folder / name)
    return 0
