"""Mixtures of many components on text, beside version 0.1.0."""

from tests.benchmarks.processes import command, first_release, scratch


def rows(data):
    words = ["fit", "-M", 50, "--method", "ml", "-I", 50, "-E", 1e-4, data / "ap" / "ap.ldac"]
    ours, theirs = command(*words), command(*words, tree=first_release())
    assert float(ours.report["sequence_loglik"]) > -3_250_000 and ours.megabytes < 1_000
    work = "`dmref fit -M 50 --method ml -I 50 -E 1e-4` on AP"
    yield work, "0.1.0", ours.seconds, theirs.seconds

    words, model = ["fit", "-M", 10, data / "jawiki" / "jawiki.train.dat"], scratch("jawiki")
    ours = command(*words, model)
    theirs = command(*words, "--method", "smoothed", tree=first_release())
    test = command("score", model, data / "jawiki" / "jawiki.test.dat").report
    work = f"`dmref fit -M 10` on jawiki, to a test perplexity of {float(test['perplexity']):.0f}"
    yield work, "0.1.0, `smoothed`", ours.seconds, theirs.seconds
