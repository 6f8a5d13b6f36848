import math
import pickle

import numpy as np
import pytest
from scipy import signal, special

from dmref import GammaPrior, InvalidValueError, TooLargeError, fit, sample_posterior
from dmref.estimation.single.mcmc.diagnostics import estimate
from tests.single.reference import SAXONY_FAMILIES, SAXONY_ROWS

SIGMAS = 5  # a false alarm in under one comparison in a million


def quadrature(rows, frequencies, prior, low, high):
    """The grid of a and b, and the posterior's weights, by the trapezoid rule in their logs."""
    a, b = np.exp(np.meshgrid(*[np.linspace(low, high, 700)] * 2))
    density = float(prior.shape) * np.log(a * b) - float(prior.rate) * (a + b)
    for (x, y), times in zip(rows, frequencies, strict=True):
        density += times * (special.betaln(a + x, b + y) - special.betaln(a, b))
    weights = np.exp(density - density.max())
    return a, b, weights / weights.sum()


@pytest.mark.parametrize(
    ("rows", "frequencies", "prior", "low", "high"),
    [
        pytest.param(SAXONY_ROWS, SAXONY_FAMILIES, GammaPrior(), 2.5, 4.5, marks=pytest.mark.slow),
        ([[5, 5]], [6], GammaPrior(), -10, 6),
        ([[3, 0], [2, 1], [0, 7]], [1, 1, 1], GammaPrior(2, 1), -10, 4),
        ([[3, 0], [8, 0]], [1, 1], GammaPrior("0.5", 1), -40, 4),
        ([[10**9, 10**8], [10**7, 10**9], [5, 3]], [1, 1, 1], GammaPrior(1, 1), -10, 4),
    ],
)
def test_the_sampler_agrees_with_quadrature(rows, frequencies, prior, low, high):
    a, b, weights = quadrature(rows, frequencies, prior, low, high)
    posterior = sample_posterior(rows, frequencies, prior=prior, draws=5_000, seed=1)
    assert posterior.converged
    for found, grid in zip((*posterior.alpha, posterior.concentration), (a, b, a + b), strict=True):
        assert abs(found.mean - (weights * grid).sum()) < SIGMAS * found.mean_error
        assert weights[(found.low < grid) & (grid < found.high)].sum() == pytest.approx(
            0.95, abs=SIGMAS * math.sqrt(0.05 * 0.95 / found.effective_size)
        )


def test_without_data_every_category_follows_the_prior():
    posterior = sample_posterior([[0] * 5], prior=GammaPrior(3, 2), seed=2)
    for found in posterior.alpha:
        assert abs(found.mean - 1.5) < SIGMAS * found.mean_error
        assert found.sd == pytest.approx(math.sqrt(3) / 2, rel=0.15)


def test_much_data_gives_the_mode_and_its_standard_errors():
    rows, frequencies = [[9, 0, 1], [2, 5, 1], [0, 3, 12]], [10**5] * 3
    mode, posterior = fit(rows, frequencies), sample_posterior(rows, frequencies)
    for found, a, error in zip(posterior.alpha, mode.alpha, mode.standard_errors, strict=True):
        assert abs(found.mean - a) < error / 4 and found.sd == pytest.approx(float(error), rel=0.15)


def test_a_seed_fixes_the_draws_and_a_short_run_is_not_called_converged():
    first, again, other = (sample_posterior([[3, 1]], draws=20, seed=seed) for seed in (5, 5, 6))
    assert first == again == pickle.loads(pickle.dumps(first)) and first.draws != other.draws
    assert not first.converged and "converged=False" in repr(first)


def test_the_effective_size_of_an_autoregression():
    noise = np.random.RandomState(1).normal(size=(4, 10_000))
    found = estimate(signal.lfilter([1], [1, -0.8], noise).tolist())
    assert found.effective_size == pytest.approx(40_000 * (1 - 0.8) / (1 + 0.8), rel=0.15)
    assert found.converged


def test_r_hat_sees_a_shift_a_drift_and_a_wider_chain():
    noise = np.random.RandomState(2).normal(size=(4, 1_000))
    last = np.array([[0], [0], [0], [1]])
    for chains in noise + last, noise + np.linspace(0, 2, 1_000), noise * (1 + 2 * last):
        assert estimate(chains.tolist()).r_hat > 1.05


def test_limits():
    with pytest.raises(InvalidValueError, match="at least"):
        sample_posterior([[1, 2]], draws=3)
    with pytest.raises(TooLargeError, match="fewer"):
        sample_posterior([[1, 2]], draws=10**9)
    with pytest.raises(TooLargeError, match="1e11"):
        sample_posterior([[3, 0], [1, 1]], [10**15, 10**15])
