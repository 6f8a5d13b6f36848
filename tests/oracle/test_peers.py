"""The built-in targets, run for real. Each known fault must be found unaided."""

import shutil
import subprocess

import pytest

import dmref
from dmref.oracle.peers import is_installed
from dmref.testing import assert_conforms


def needs(package):
    return pytest.mark.skipif(not is_installed(package), reason=f"needs {package}")


def failing(report):
    return {(failure.case.operation, failure.case.regime) for failure in report.failures}


def test_scipy_passes_ordinary_and_shows_its_known_faults():
    report = dmref.check("scipy", cases=5)
    known = {
        ("logpmf", "huge-alpha"),
        ("logpmf", "huge-n"),
        ("betabinom_sf", "tail"),
        ("var", "near-certain"),
    }
    assert known <= failing(report) and "ordinary" not in {regime for _, regime in failing(report)}
    text = report.text()
    assert all(cause in text for cause in ("large alpha", "large n", "1 - cdf", "1 - p"))
    assert len(text.splitlines()) <= 36


@pytest.mark.slow
def test_scipy_passes_ordinary_on_many_seeds():
    for seed in range(1, 30):
        assert_conforms("scipy", regimes="ordinary", seed=seed)


def test_numpys_sampler_passes():
    assert_conforms("numpy", draws=2_000)


@pytest.mark.slow
@needs("pyro")
def test_pyros_sampler_fails_at_tiny_alpha():
    report = dmref.check("pyro", regimes=["ordinary", "tiny-alpha"])
    assert failing(report) == {("sample", "tiny-alpha")}
    assert "sample/tiny-alpha/1e-4" in {failure.case.name for failure in report.failures}


@pytest.mark.slow
@needs("numpyro")
def test_numpyros_beta_binomial_is_off_in_the_seventh_digit():
    report = dmref.check("numpyro", regimes="ordinary")
    if "jax 0.10.2" not in report.version:
        pytest.skip("the fault is known in jax 0.10.2")
    assert failing(report) == {("betabinom_logpmf", "ordinary")}
    assert {"k": 3, "n": 10, "a": 2, "b": 3} in [f.case.arguments for f in report.failures]


@pytest.mark.slow
@needs("pymc")
def test_pymc_passes_ordinary_and_fails_at_huge_alpha():
    found = failing(dmref.check("pymc", regimes=["ordinary", "huge-alpha"]))
    assert {regime for _, regime in found} == {"huge-alpha"}


def test_extradistr_passes_ordinary():
    probe = ["Rscript", "-e", "library(extraDistr); library(jsonlite)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs R with extraDistr and jsonlite")
    report = assert_conforms("extradistr", regimes="ordinary", cases=3, draws=2_000)
    assert len({outcome.case.operation for outcome in report.outcomes}) == 6
