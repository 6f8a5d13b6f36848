"""Every regime against Arb, with no tolerance."""

from decimal import Decimal
from itertools import accumulate

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dmref import DirichletMultinomial
from dmref.strategies import DEFAULT_REGIMES, points
from tests.reference import arb_decimal, arb_logpmf, ball, settled


@pytest.mark.parametrize("regime", [*DEFAULT_REGIMES, "zeros", "subnormal"])
@given(data=st.data(), digits=st.integers(1, 120))
def test_logpmf_is_correctly_rounded(regime, data, digits):
    x, alpha = data.draw(points(regime))
    value = DirichletMultinomial(alpha, sum(x)).logpmf(x)
    if any(count and not a for count, a in zip(x, alpha, strict=True)):
        assert value.to_decimal(digits) == Decimal("-Infinity")
    elif sum(x) == 0 or sum(map(bool, alpha)) == 1:  # certain, which no ball can show
        assert (float(value), value.to_decimal(digits)) == (0, 0)
    else:
        assert float(value) == settled(lambda: arb_logpmf(x, alpha), float)
        assert value.to_decimal(digits) == arb_decimal(lambda: arb_logpmf(x, alpha), digits)


@given(st.floats(1e-8, 1e8), st.floats(1e-8, 1e8), st.integers(1, 400))
@example(1e-300, 1e300, 7)
@example(0.3, 1.7, 5_000)
def test_entropy_and_information_at_any_size(a, b, n):
    d = DirichletMultinomial([a, b], n)

    def logs():
        return [arb_logpmf((k, n - k), (a, b)) for k in range(n + 1)]

    def information():
        sums = accumulate(((ball(a) + j) ** -2 for j in range(n)), initial=0)
        own = sum(log.exp() * value for log, value in zip(logs(), sums, strict=True))
        return own - sum((ball(a) + ball(b) + j) ** -2 for j in range(n))

    assert d.entropy().to_decimal(25) == arb_decimal(lambda: -sum(x * x.exp() for x in logs()), 25)
    assert d.fisher_information()[0][0].to_decimal(25) == arb_decimal(information, 25)
