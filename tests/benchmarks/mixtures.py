"""EM beside Bioconductor's `dmn`, and beside the plain iteration in mpmath."""

import time

import mpmath

from dmref import fit_mixture, read_counts
from dmref.estimation.mixture.em.arithmetic import DecimalArithmetic
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import MaximumLikelihood
from dmref.estimation.mixture.em.step import EM
from tests.benchmarks.processes import command, dmn, first_release

DIGITS = 30
SAMPLED_ROWS = 40


def rows(data):
    """dmref's commands are charged for everything; `dmn` for neither starting nor reading."""
    twins = data / "twins" / "Twins.csv"
    ours = command("select", "-M", "1-7", twins)
    theirs, their_nles = zip(*(dmn(twins, m) for m in range(1, 8)), strict=True)
    for candidate, their_nle in zip(ours.report["models"], their_nles, strict=True):
        assert float(candidate["nle"]) < their_nle + 0.01
    yield "`dmref select -M 1-7` on Twins, with held-out rows", "`dmn`", ours.seconds, sum(theirs)
    yield "`dmref fit -M 4` on Twins, proved", "`dmn`", *against_dmn(twins, 4)
    words = ["fit", "-M", 4, "--digits", 50, twins]
    ours, theirs = command(*words), command(*words, tree=first_release())
    assert ours.report["proof"] == "local"
    yield "the same to 50 digits", "0.1.0, unproved", ours.seconds, theirs.seconds
    reuters = data / "reuters" / "reuters.ldac"
    yield "`dmref fit -M 2 --method map` on Reuters", "`dmn`", *against_dmn(reuters, 2)
    ap = data / "ap" / "ap.ldac"
    yield "one 30-digit EM iteration on AP, M = 10", "mpmath", *one_iteration(ap)


def against_dmn(path, components):
    """Both minimise the same NLE, and dmref must get at least as low."""
    ours = command("fit", "-M", components, "--method", "map", path)
    theirs, their_nle = dmn(path, components)
    assert ours.report["converged"] and float(ours.report["nle"]) < their_nle + 0.01, their_nle
    return ours.seconds, theirs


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
    (weights, alphas), seconds = plain_step(mixture, sample)
    model = fast(sample)[0]
    with mpmath.workdps(DIGITS):
        for ours, theirs in zip([model.weights, *model.alphas], [weights, *alphas], strict=True):
            pairs = [(mpmath.mpf(str(a)), b) for a, b in zip(ours, theirs, strict=True) if b > 1e-4]
            assert pairs and all(abs(a / b - 1) < 1e-20 for a, b in pairs)
    return fast(counts.rows)[1], seconds * cells(counts.rows) / cells(sample)


def cells(sample):
    return sum(map(len, sample))


def plain_step(mixture, sample):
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
