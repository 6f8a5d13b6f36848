"""Small mixtures and tables, on which exact arithmetic is affordable."""

from fractions import Fraction

from hypothesis import strategies as st

from dmref import DirichletMixture

TWO_TOPICS = DirichletMixture(["0.6", "0.4"], [[6, 2, 1], [1, 3, 8]])
ROWS = TWO_TOPICS.sample(20, 60, seed=3).rows
POSITIVE = st.builds(Fraction, st.integers(1, 40), st.integers(1, 8))


@st.composite
def problems(draw, largest=12):
    """A mixture, rows that are not empty, and their frequencies."""
    categories, components = draw(st.integers(1, 4)), draw(st.integers(1, 3))

    def vectors(entries, size):
        return st.lists(entries, min_size=size, max_size=size)

    tickets = draw(vectors(st.integers(1, 5), components))
    alphas = draw(vectors(vectors(POSITIVE, categories), components))
    row = vectors(st.integers(0, largest), categories).filter(any)
    rows = draw(st.lists(row, min_size=1, max_size=4))
    mixture = DirichletMixture([Fraction(t, sum(tickets)) for t in tickets], alphas)
    return mixture, rows, draw(vectors(st.integers(1, 3), len(rows)))


def flat(model):
    return [*model.weights, *(a for alpha in model.alphas for a in alpha)]
