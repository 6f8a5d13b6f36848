from fractions import Fraction

from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from dmref.arithmetic.special.harmonic import _Staircase
from dmref.estimation.single.tally import Histogram
from tests.reference import ball, precision


@given(
    st.builds(lambda p, power: p * Fraction(7) ** power, st.integers(1, 999), st.integers(-40, 40)),
    st.dictionaries(
        st.integers(1, 300) | st.integers(1, 10**20), st.integers(1, 10**6), min_size=1
    ),
    st.sampled_from([1, 2]),
    st.integers(1, 400),
)
def test_a_staircase_encloses_the_sum_over_rows(a, times, order, bits):
    steps = Histogram(tuple(sorted(times.items()))).steps
    low, high = _Staircase(a, steps, order)(bits).bounds()
    function = arb.digamma if order == 1 else lambda z: -arb(2).zeta(z)
    with precision(1_200):
        truth = sum(rows * (function(ball(a + n)) - function(ball(a))) for n, rows in times.items())
        assert ball(low) < truth < ball(high)
    assert high - low < high * Fraction(2) ** (16 - bits)
