"""Every regime against Arb, with no tolerance."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmref import DirichletMultinomial
from dmref.strategies import DEFAULT_REGIMES, points
from tests.reference import arb_decimal, arb_logpmf, settled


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
