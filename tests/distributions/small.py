"""Distributions small enough to enumerate."""

from fractions import Fraction

from hypothesis import strategies as st

from dmref import DirichletMixture, DirichletMultinomial, Multinomial
from tests.reference import urn_law

positives = st.one_of(
    st.integers(1, 4).map(Fraction),
    st.fractions(Fraction(1, 7), 9, max_denominator=7),
    st.sampled_from([0.1, 1e-30, 1e30]).map(Fraction),
)
totals = st.integers(0, 6)


def alphas(least=1, most=4, zeros=True):
    entries = st.one_of(positives, positives, st.just(Fraction(0))) if zeros else positives
    return st.lists(entries, min_size=least, max_size=most).filter(any)


def shares(weights):
    return [weight / sum(weights) for weight in weights]


def dirichlet_multinomials(n=totals, **options):
    return st.builds(DirichletMultinomial, alphas(**options), n)


def distributions(n=totals, **options):
    multinomials = st.builds(Multinomial, n, alphas(**options).map(shares))
    return st.one_of(dirichlet_multinomials(n, **options), multinomials)


@st.composite
def mixtures(draw):
    weights, categories = draw(alphas(1, 3)), draw(st.integers(2, 3))
    return DirichletMixture(
        shares(weights), [draw(alphas(categories, categories)) for _ in weights]
    )


def law(d):
    return urn_law(d.weights, d.n, int(isinstance(d, DirichletMultinomial)))


def table(d):
    return {x: d.pmf(x).to_fraction() for x in d.support()}
