from fractions import Fraction

from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from dmref import textbook
from dmref.arithmetic import weighted_harmonic
from tests.reference import ball, precision


@given(
    st.builds(lambda p, power: p * Fraction(7) ** power, st.integers(1, 999), st.integers(-40, 40)),
    st.dictionaries(
        st.integers(1, 300) | st.integers(1, 10**20), st.integers(1, 10**6), min_size=1
    ),
    st.sampled_from([1, 2]),
    st.integers(1, 400),
)
def test_a_weighted_harmonic_sum_encloses_the_sum_over_rows(a, times, order, bits):
    counts, weights = zip(*sorted(times.items()), strict=True)
    low, high = weighted_harmonic(a, counts, weights, order)._term.enclose([], bits).bounds()
    function = arb.digamma if order == 1 else lambda z: -arb(2).zeta(z)
    with precision(1_200):
        truth = sum(rows * (function(ball(a + n)) - function(ball(a))) for n, rows in times.items())
        assert ball(low) < truth < ball(high)
    assert high - low < high * Fraction(2) ** (16 - bits)


@given(st.fractions("1/99", 99), st.dictionaries(st.integers(1, 40), st.integers(1, 99)))
def test_its_exact_value_is_that_of_the_textbook(a, times):
    counts = sorted(times)
    value = weighted_harmonic(a, counts, [times[n] for n in counts]).to_fraction()
    assert value == sum(rows * textbook.harmonic(a, n) for n, rows in times.items())
