"""Long sums and chains, and many digits, beside version 0.1.0. Both must print the same."""

from tests.benchmarks.processes import first_release, python

PROGRAM = """
import functools, time
from dmref import *
start = time.process_time()
print({})
print(time.process_time() - start)
"""
MIXTURE = "DirichletMixture([0.5, 0.25, 0.25], [[0.1, 0.7, 2.2], [1.7, 0.3, 0.9], [0.3, 5.1, 0.4]])"
WORK = {
    "entropy at K = 2, n = 500,000": "DirichletMultinomial([0.3, 1.7], 500_000).entropy()",
    "400 chained mixture updates": (
        f"float(functools.reduce(lambda m, i: m.update([i % 5, 2, i % 3]), range(400), {MIXTURE})"
        ".weights[0])"
    ),
    "the pmf of `BetaBinomial(1000, 0.1, 0.7)` sums to 1": (
        "sum(map(BetaBinomial(1000, 0.1, 0.7).pmf, range(1001))) == 1"
    ),
    "logpmf at alpha = (1e9, 1e9), to 20,000 digits": (
        "DirichletMultinomial([1e9, 1e9], 2).logpmf([2, 0]).to_decimal(20_000)"
    ),
}


def rows(data):
    for work, expression in WORK.items():
        program = PROGRAM.format(expression)
        value, ours = python("-c", program).output.split()
        same, theirs = python("-c", program, tree=first_release()).output.split()
        assert value == same
        yield work, "0.1.0", float(ours), float(theirs)
