from fractions import Fraction
from math import prod

from hypothesis import given
from hypothesis import strategies as st

from dmref import textbook
from dmref.arithmetic import weighted_rising
from tests.reference import ball, precision

SIZES = st.builds(
    lambda p, power: p * Fraction(7) ** power, st.integers(1, 999), st.integers(-40, 40)
)


def factors(sizes, counts, weights):
    def factor(a, times):
        return a, sorted(times), [times[n] for n in sorted(times)]

    return st.lists(
        st.builds(factor, sizes, st.dictionaries(counts, weights, max_size=5)), max_size=3
    )


@given(
    factors(
        SIZES,
        st.integers(1, 300) | st.integers(1, 10**12),
        st.integers(1, 3) | st.integers(1, 10**20),
    ),
    st.integers(8, 300),
)
def test_it_encloses_the_product(factors, bits):
    low, high, exponent = weighted_rising(factors)._term.enclose([], bits)
    with precision(1_200):
        logs = [
            weight * (ball(a + n).lgamma() - ball(a).lgamma())
            for a, counts, weights in factors
            for n, weight in zip(counts, weights, strict=True)
        ]
        truth = (sum(logs) - exponent * ball(2).log()).exp()
        assert low < truth + 1e-99 and truth - 1e-99 < high
    assert (high - low) << bits - 8 <= low


@given(factors(st.fractions("1/99", 99), st.integers(1, 20), st.integers(1, 5)))
def test_its_exact_value_is_that_of_the_textbook(factors):
    assert weighted_rising(factors).to_fraction() == prod(
        textbook.rising(a, n) ** weight
        for a, counts, weights in factors
        for n, weight in zip(counts, weights, strict=True)
    )
