"""The values and optima that are known for public data."""

from decimal import Decimal

import pytest

from dmref import fit_mixture, read_counts, read_mixture, score
from dmref.estimation.mixture.em.methods import default_method
from dmref.estimation.mixture.selection import laplace
from dmref.estimation.prior import GammaPrior

slow = pytest.mark.slow
# On Twins, for M = 1 to 7. From M = 2 on, each is lower than the NLE of Bioconductor's `dmn`.
NLE = [39162.112, 38852.384, 38882.435, 38940.800, 39146.484, 39363.032, 39596.158]


@pytest.fixture(scope="module")
def twins(data):
    return read_counts(data / "twins" / "Twins.csv")


def test_the_log_likelihood_of_reuters_under_dms_model(data):
    folder = data / "reuters"
    result = score(read_mixture(folder / "dm"), read_counts(folder / "reuters.ldac"))
    assert result.sequence_loglik.to_decimal(20) == Decimal("-644542.81161651058052")


def test_the_published_laplace_value(data, twins):
    result, prior = score(read_mixture(data / "twins" / "published4"), twins), GammaPrior()
    nle = -sum(map(prior.log_density, result.mixture.alphas), result.loglik)
    assert f"{nle:.3f}" == "38953.692"
    assert f"{laplace(result, prior):.2f}" == "38781.10"


@pytest.mark.parametrize("components", [1, 2, *(pytest.param(m, marks=slow) for m in range(3, 8))])
def test_twins_reaches_the_known_optima(twins, components):
    result = fit_mixture(twins, components, "map", prove=False)
    assert result.converged
    assert -result.objective < NLE[components - 1] + 0.01


@slow
def test_twins_is_stationary_to_fifty_digits(data, twins):
    result = fit_mixture(twins, start=read_mixture(data / "twins" / "published4"), digits=50)
    assert result.converged and result.residual <= Decimal("1e-50")


@slow
def test_ml_on_ap_passes_the_plain_starts(data):
    result = fit_mixture(read_counts(data / "ap" / "ap.ldac"), 10, "ml")
    assert result.converged and result.sequence_loglik > -3_250_000


@slow
@pytest.mark.parametrize(("components", "most"), [(10, 2_009), (50, 1_977)])
def test_held_out_perplexity_on_ap(data, components, most):
    train, seen, held = (
        read_counts(data / "ap" / n) for n in ("train", "test.observed", "test.held")
    )
    result = fit_mixture(train, components, prove=False)
    assert result.method == "smoothed" and result.converged
    assert score(result.mixture, seen).completion_perplexity(held) <= most


@slow
def test_perplexity_on_jawiki(data):
    train, test = (
        read_counts(data / "jawiki" / f"jawiki.{part}.dat") for part in ("train", "test")
    )
    assert score(fit_mixture(train, 10, prove=False).mixture, test).perplexity <= 775


@pytest.mark.parametrize(
    ("path", "method"),
    [
        ("twins/Twins.csv", "map"),
        ("moving-pictures/feature-table.tsv", "map"),
        ("otu/GP_otu_table_rand_short.txt", "map"),
        ("reuters/reuters.ldac", "smoothed"),
        ("jawiki/jawiki.test.dat", "smoothed"),
        ("ap/test.held", "smoothed"),
    ],
)
def test_the_default_method(data, path, method):
    assert default_method(read_counts(data / path), None, None) == method
