"""The commands on wide and tall tables, which are drawn here from a seed."""

import math

import numpy as np

from tests.benchmarks.processes import command, dmn, first_release, scratch


def drawn_table(samples, categories, total, concentration):
    """A CSV file with log-normal shares, and totals that vary by a fifth."""
    generator = np.random.default_rng(categories)
    shares = generator.lognormal(0, 1.5, categories)
    p = generator.dirichlet(concentration * shares / shares.sum(), samples)
    counts = generator.multinomial(generator.integers(0.8 * total, 1.2 * total, samples), p)
    path, names = scratch(f"{categories}.csv"), ",".join(f"taxon{k}" for k in range(categories))
    np.savetxt(path, counts, "%d", ",", header=names, comments="")
    return path


def rows(data):
    wide = drawn_table(500, 2_000, 10**5, 500)
    ours = command("fit", wide)
    assert ours.report["proof"] == "global"
    yield "`dmref fit` on 500 x 2,000, totals near 10^5", "`dmn`", ours.seconds, dmn(wide, 1)[0]

    wider = drawn_table(500, 20_000, 10**5, 2_000)
    ours, theirs = command("fit", wider), command("fit", wider, tree=first_release())
    assert ours.report["proof"] == "global" and ours.report["alpha"] == theirs.report["alpha"]
    work = f"the same on 500 x 20,000, in {ours.megabytes:.0f} MB"
    yield work, "0.1.0", ours.seconds, theirs.seconds

    tall = drawn_table(100_000, 100, 200, 30)
    fit, ours = command("fit", tall, scratch("tall")), command("score", scratch("tall"), tall)
    assert math.isclose(float(ours.report["loglik"]), float(fit.report["loglik"]), rel_tol=1e-10)
    work = f"`dmref score` on 100,000 x 100, in {ours.megabytes:.0f} MB"
    yield work, "`dmref fit`", ours.seconds, fit.seconds
