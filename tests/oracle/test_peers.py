"""The built-in targets, run for real. Each known fault must be found unaided."""

import pytest

import dmref
from dmref.errors import InvalidValueError
from dmref.oracle.peers import PEERS, stan
from dmref.oracle.running.setup import Setup
from dmref.testing import assert_conforms


def check(name, **options):
    if not PEERS[name].find():
        pytest.skip(f"needs {name}")
    return dmref.check(name, **options)


def failing(report):
    return {(failure.case.operation, failure.case.regime) for failure in report.failures}


def causes(report):
    return " ".join(finding.smallest.cause for finding in report.findings)


def test_scipys_known_faults_are_found():
    report = dmref.check("scipy", cases=0, draws=500)
    assert failing(report) >= {
        ("logpmf", "huge-alpha"),
        ("logpmf", "huge-n"),
        ("var", "near-certain"),
        ("cov", "huge-alpha"),
        ("betabinom_sf", "tail"),
        ("betabinom_logcdf", "tail"),
        ("dirichlet_logpdf", "huge-alpha"),
        ("dirichlet_entropy", "huge-alpha"),
    }
    expected = ("large alpha", "large n", "1 - cdf", "1 - p", "integer arithmetic")
    assert all(cause in causes(report) for cause in expected)


def test_numpys_counts_pass_and_its_small_shares_do_not():
    assert_conforms("numpy", operations="sample", draws=2_000, cases=1)
    report = dmref.check("numpy", operations="dirichlet_sample", regimes="tiny-alpha", cases=0)
    assert report.failures and "gamma" not in causes(report)  # NumPy breaks sticks at tiny alpha


# An adapter that mixed up its arguments or axes would fail nearly every case.
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in ("scipy", "extradistr") else pytest.mark.slow)
        for name in PEERS
    ],
)
def test_each_operation_of_an_adapter_mostly_passes_ordinary_inputs(name):
    report = check(name, regimes="ordinary", cases=3, quick=True, draws=500)
    groups = {operation: outcomes for (operation, _), outcomes in report.groups().items()}
    assert set(groups) == set(report.greeting.operations)
    for operation, outcomes in groups.items():
        failures = [failure for failure in report.failures if failure.case.operation == operation]
        assert len(failures) <= len(outcomes) / 2, operation


def test_a_targets_claims_are_defaults_that_the_user_can_change():
    assert Setup("dmn").settings.method == "map" and Setup("numpyro").settings.quick
    assert Setup("dmn", method="ml").settings.method == "ml"
    assert Setup("numpyro", quick=False).command_line() == "dmref check numpyro --no-quick"


def test_without_cmdstan_the_message_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(InvalidValueError, match="conda-forge cmdstan"):
        dmref.check("stan")


def test_a_failed_compilation_is_one_line_and_leaves_no_program(monkeypatch, tmp_path):
    (header := tmp_path / stan.MATH / "stan/math/version.hpp").parent.mkdir(parents=True)
    header.touch()
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(InvalidValueError, match=r"did not compile: .*stan/math\.hpp"):
        check("stan")
    assert not list((tmp_path / "dmref").iterdir())


@pytest.mark.slow
def test_stans_upper_tail_underflows():
    report = check("stan", operations="betabinom_logsf", regimes="tail")
    assert "underflowed before its log" in causes(report)


@pytest.mark.slow
def test_stans_logpmf_fails_where_n_and_alpha_are_both_huge_and_is_asked_only_ints():
    report = check("stan", operations="logpmf", regimes=["huge-n", "huge-alpha"])
    assert report.failures and max(outcome.case.n for outcome in report.outcomes) < 2**31


@pytest.mark.slow
def test_pyros_sampler_fails_at_tiny_alpha():
    report = check("pyro", operations="sample", regimes=["ordinary", "tiny-alpha"], quick=True)
    assert failing(report) == {("sample", "tiny-alpha")}


@pytest.mark.slow
def test_dmn_passes_as_a_map_fit_and_fails_as_maximum_likelihood():
    options = {"operations": "fit", "regimes": "huge-alpha", "quick": True}
    assert check("dmn", **options).ok and check("dmn", method="ml", **options).failures
