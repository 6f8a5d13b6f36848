"""The special functions in Decimals keep to their count of roundings, by every route."""

from decimal import Decimal, localcontext
from itertools import accumulate

from flint import arb, ctx
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dmref.arithmetic import decimal_context
from dmref.arithmetic.special.decimals import harmonics, risings

GAPS = st.builds(
    lambda a, b: 1 + a * 2**b // 16, st.integers(8, 16), st.integers(0, 12) | st.just(33)
)


@settings(max_examples=150)
@given(
    st.builds(
        lambda m, e: f"{m}e{e}", st.integers(1, 10**15), st.integers(-16, -4) | st.integers(-60, 30)
    ),
    st.lists(GAPS, min_size=1, max_size=5),
    st.sampled_from([19, 38, 57, 200]),
)
@example("2048", [31], 38)
@example("1048576", [2047], 38)
def test_each_value_is_within_six_roundings_for_each_count(a, gaps, digits):
    counts = list(accumulate(gaps))
    with localcontext(decimal_context(digits)):
        values = risings(Decimal(a), counts), *harmonics(Decimal(a), counts)
    with ctx.workprec(1_200):
        z, two = arb(a), arb(2)
        for n, *ours in zip(counts, *values, strict=True):
            rising = ((z + n).lgamma() - z.lgamma()).exp()
            true = rising, (z + n).digamma() - z.digamma(), two.zeta(z) - two.zeta(z + n)
            for value, expected in zip(ours, true, strict=True):
                assert abs(arb(str(value)) / expected - 1) < 6 * n * arb(10) ** (1 - digits)
