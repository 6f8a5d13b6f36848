"""One distribution on Twins: dmref's proved 30 digits beside R's dirmult in doubles."""

import math
import subprocess
import time

from dmref import fit, read_counts

DIRMULT = """
counts <- t(as.matrix(read.csv(commandArgs(TRUE)[1], row.names = 1)))
seconds <- system.time(result <- dirmult::dirmult(counts, trace = FALSE))
cat(sprintf("%.17g", c(seconds[["user.self"]] + seconds[["sys.self"]], result$gamma)))
"""


def rows(data):
    """Neither side is charged for starting up or for reading the file."""
    path = data / "twins" / "Twins.csv"
    counts = read_counts(path)
    start = time.process_time()
    alpha = [a.to_decimal(30) for a in fit(counts).alpha]
    ours = time.process_time() - start
    output = subprocess.check_output(["Rscript", "-e", DIRMULT, path], text=True)
    theirs, *their_alpha = map(float, output.split())
    for a, b in zip(alpha, their_alpha, strict=True):
        assert math.isclose(a, b, rel_tol=1e-6), (a, b)
    yield "`fit` on Twins, proved to 30 digits", "R's dirmult, in doubles", ours, theirs
