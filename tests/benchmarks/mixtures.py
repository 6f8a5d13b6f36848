"""EM beside Bioconductor's `dmn`, and beside the textbook iteration in mpmath."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import mpmath

from dmref import fit_mixture, read_counts, read_mixture
from dmref.estimation.mixture.em.arithmetic import DecimalArithmetic
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import MaximumLikelihood
from dmref.estimation.mixture.em.step import EM

DMN = """
suppressMessages(library(DirichletMultinomial))
words <- commandArgs(TRUE)
counts <- as.matrix(read.table(words[1]))
seconds <- system.time(fit <- dmn(counts, as.integer(words[2]), seed = 1))
cpu <- seconds[["user.self"]] + seconds[["sys.self"]]
cat(sprintf("%.17g", c(cpu, goodnessOfFit(fit)[["NLE"]])))
"""
DIGITS = 30
SAMPLED_ROWS = 40


def rows(data: Path) -> Iterator[tuple[str, str, float, float]]:
    """dmref's commands are charged for everything; the peers for neither starting nor reading."""
    twins = {m: against_dmn(data / "twins" / "Twins.csv", m) for m in range(1, 8)}
    ours, theirs = map(sum, zip(*twins.values(), strict=True))
    yield "`dmref fit --method map` on Twins, M = 1..7", "`dmn`", ours, theirs
    yield "the same at M = 4", "`dmn`", *twins[4]
    yield "the same on Reuters, M = 2", "`dmn`", *against_dmn(data / "reuters" / "reuters.ldac", 2)
    ap = data / "ap" / "ap.ldac"
    yield "one 30-digit EM iteration on AP, M = 10", "textbook", *one_iteration(ap)
    work = "`dmref fit -M 50 --method ml -I 50 -E 1e-4` on AP"
    yield work, "one textbook iteration", *whole_fit(ap)


def command(*words):
    """The JSON report of `dmref fit`, its CPU seconds with its workers', and its peak bytes."""
    line = [sys.executable, "-m", "dmref", "fit", "--json", *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return json.loads(output), usage.ru_utime + usage.ru_stime, peak


def against_dmn(path, components):
    """Both minimise the same NLE, and dmref must get at least as low."""
    report, ours, _ = command("-M", components, "--method", "map", path)
    counts = read_counts(path)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "counts.txt")
        table.write_text("".join(" ".join(map(str, row)) + "\n" for row in counts.dense()))
        output = subprocess.check_output(["Rscript", "-e", DMN, table, str(components)], text=True)
    theirs, their_nle = map(float, output.split())
    if components == 1:  # there is one optimum, so the two must agree
        alpha = list(map(float, report["alpha"]))
        prior = sum(0.1 * math.log(0.1 * a) - 0.1 * a - math.lgamma(0.1) for a in alpha)
        assert abs(float(report["loglik"]) + prior + their_nle) < 0.01
    else:
        assert report["converged"] and float(report["nle"]) < their_nle + 0.01, their_nle
    return ours, theirs


def one_iteration(path):
    counts = read_counts(path)
    mixture = fit_mixture(counts, 10, "map", iterations=1).mixture  # no alpha is 0, to be skipped
    numbers = DecimalArithmetic(DIGITS + 8)  # so that 30 digits are right

    def fast(sample):
        em = EM(Data(sample, [1] * len(sample), counts.categories), MaximumLikelihood(), numbers)
        model = Model.of(mixture, numbers)
        with numbers.context():
            em.step(model)  # a fit's first step also indexes the rows, once for all
            start = time.process_time()
            return em.step(model, newton=False).following, time.process_time() - start

    sample = counts.rows[:: len(counts) // SAMPLED_ROWS]
    (weights, alphas), seconds = textbook(mixture, sample)
    model = fast(sample)[0]
    with mpmath.workdps(DIGITS):
        for ours, theirs in zip([model.weights, *model.alphas], [weights, *alphas], strict=True):
            pairs = [(mpmath.mpf(str(a)), b) for a, b in zip(ours, theirs, strict=True) if b > 1e-4]
            assert pairs and all(abs(a / b - 1) < 1e-20 for a, b in pairs)
    return fast(counts.rows)[1], seconds * cells(counts.rows) / cells(sample)


def whole_fit(path):
    counts = read_counts(path)
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "model")
        report, ours, peak = command("-M", 50, "--method", "ml", "-I", 50, "-E", 1e-4, path, prefix)
        assert len(read_mixture(prefix).weights) == 50
    assert float(report["sequence_loglik"]) > -3_250_000 and peak < 10**9
    sample = counts.rows[:: 5 * len(counts) // SAMPLED_ROWS]
    seconds = textbook(fit_mixture(counts, 50, "map", iterations=1).mixture, sample)[1]
    return ours, seconds * cells(counts.rows) / cells(sample)


def cells(sample):
    return sum(map(len, sample))


def textbook(mixture, sample):
    """One `ml` step by log-gamma and digamma, and the CPU seconds of the part that grows with rows.

    What depends on alpha alone is worked out beforehand, and is not charged.
    """
    with mpmath.workdps(DIGITS):
        used = {k for row in sample for k in row}
        weights = [mpmath.mpf(w.numerator) / w.denominator for w in mixture.weights]
        components = []
        for alpha in mixture.alphas:
            exact = {k: alpha[k] for k in used} | {"total": alpha.total}
            values = {k: mpmath.mpf(a.numerator) / a.denominator for k, a in exact.items()}
            components.append(
                {k: (a, mpmath.loggamma(a), mpmath.digamma(a)) for k, a in values.items()}
            )
        sizes, sums = [0] * len(weights), [dict.fromkeys(part, 0) for part in components]
        start = time.process_time()
        for row in sample:
            counts = {**row, "total": sum(row.values())}
            joint = []
            for weight, part in zip(weights, components, strict=True):
                logs = {k: mpmath.loggamma(part[k][0] + n) - part[k][1] for k, n in counts.items()}
                joint.append(weight * mpmath.exp(-logs.pop("total") + sum(logs.values())))
            evidence = sum(joint)
            for m, part in enumerate(components):
                sizes[m] += (r := joint[m] / evidence)
                for k, n in counts.items():
                    sums[m][k] += r * (mpmath.digamma(part[k][0] + n) - part[k][2])
        seconds = time.process_time() - start
        alphas = [
            [
                part[k][0] * own[k] / own["total"] if k in used else 0
                for k in range(mixture.categories)
            ]
            for part, own in zip(components, sums, strict=True)
        ]
        return ([size / len(sample) for size in sizes], alphas), seconds
