import pytest

from dmref import fit, read_counts
from tests.single.reference import assert_right_digits


@pytest.fixture(scope="module")
def twins(data):
    return read_counts(data / "twins" / "Twins.csv")


@pytest.mark.parametrize(
    ("locus", "rho"), [("vWA", "0.00528735"), ("FGA", "0.00367866"), ("D5S818", "0.01607406")]
)
def test_alleles(data, locus, rho):
    counts = read_counts(data / "alleles" / f"us_{locus}.csv")
    result = fit(counts)
    assert f"{result.rho:.8f}" == rho and result.proof == "global"
    assert_right_digits(counts.dense(), result)


def test_twins(twins):
    result = fit(twins)
    assert (f"{result.concentration:.8f}", f"{result.loglik:.4f}") == ("24.33685337", "-38783.5055")
    assert result.proof == "global"


def test_two_taxa_of_twins_have_two_peaks(twins):
    columns = [twins.category_names.index(name) for name in ("Dialister", "Sneathia")]
    rows = [[row.get(k, 0) for k in columns] for row in twins.rows]
    result = fit(rows)
    assert [f"{a:.5g}" for a, _ in result.peaks] == ["103.82", "0.67651"]
    assert_right_digits([row for row in rows if any(row)], result)


@pytest.mark.slow
def test_ten_thousand_categories(data):
    result = fit(read_counts(data / "ap" / "ap.ldac"))
    assert f"{result.concentration:.8f} {result.loglik:.4f}" == "277.93896864 -1564614.0832"
    assert result.proof == "global"
