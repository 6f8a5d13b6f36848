import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dmref import GammaPrior
from dmref.arithmetic.special.floats import harmonic_sums, log_rising
from tests.reference import precision


@given(
    st.floats(-100, 100).map(lambda power: 10**power) | st.floats(0.01, 40),
    st.integers(1, 40) | st.integers(1, 10**18),
)
def test_the_sums_keep_their_digits_at_any_size(a, n):
    with precision(1_000):
        low, high = arb(a), arb(a) + n
        log = float(high.lgamma() - low.lgamma())
        sums = float(high.digamma() - low.digamma()), float(arb(2).zeta(low) - arb(2).zeta(high))
    assert log_rising(a, n) == pytest.approx(log, rel=1e-14, abs=1e-14)
    assert harmonic_sums(a, [n], [1]) == pytest.approx(sums, rel=1e-14, abs=0)


def test_the_prior_is_a_density_in_log_alpha():
    alpha = np.array([0.25, 7.0])
    expected = (stats.gamma.logpdf(alpha, 0.1, scale=1 / 3) + np.log(alpha)).sum()
    assert float(GammaPrior("0.1", 3).log_density(alpha)) == pytest.approx(expected)
