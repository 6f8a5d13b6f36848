"""Timing other processes: this dmref, version 0.1.0, and Bioconductor's `dmn`."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dmref import read_counts

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "5aa88d6"
SCRATCH = tempfile.TemporaryDirectory()

DMN = """
suppressMessages(library(DirichletMultinomial))
words <- commandArgs(TRUE)
counts <- as.matrix(read.table(words[1]))
seconds <- system.time(fit <- dmn(counts, as.integer(words[2]), seed = 1))
cpu <- seconds[["user.self"]] + seconds[["sys.self"]]
cat(sprintf("%.17g", c(cpu, goodnessOfFit(fit)[["NLE"]])))
"""


class Run(NamedTuple):
    output: str
    seconds: float  # of CPU, with its workers'
    megabytes: float  # at the peak

    @property
    def report(self):
        return json.loads(self.output)


def scratch(name):
    return Path(SCRATCH.name, name)


def python(*words, tree=ROOT):
    """Run Python where it imports the dmref of that tree."""
    line = [sys.executable, *map(str, words)]
    with subprocess.Popen(line, cwd=tree, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        output = run.stdout.read().decode()
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0, line
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(output, usage.ru_utime + usage.ru_stime, peak / 1e6)


def command(*words, tree=ROOT):
    return python("-m", "dmref", *words, "--json", tree=tree)


@cache
def first_release():
    """The tree of version 0.1.0, from this clone's history."""
    (tree := scratch("0.1.0")).mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "dmref"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
    return tree


@cache
def dmn(path, components):
    """The CPU seconds of its fit alone, and its NLE."""
    table, rows = scratch("dmn.txt"), read_counts(path).dense()
    table.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    output = subprocess.check_output(["Rscript", "-e", DMN, table, str(components)], text=True)
    return tuple(map(float, output.split()))
