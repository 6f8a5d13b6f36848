"""The report as data, which `--json` prints. Exact numbers are text, to keep all their digits.

Every fit has the keys of `fit_report`. A fit of one component has those of `one_component` too.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import Any

from dmref.arithmetic import Real
from dmref.cli.report.estimates import Estimates
from dmref.estimation import single
from dmref.estimation.mixture import MixtureFit
from dmref.estimation.mixture.telling import float_shares
from dmref.estimation.prior import GammaPrior
from dmref.text import number, setting

Report = dict[str, Any]

SHOWN_DIGITS, ERROR_DIGITS, STATISTIC_DIGITS = 12, 4, 6
SHOWN_CATEGORIES = 20  # on the terminal, of one component
SHOWN_DIFFERENCES, MOST_COMPARED = 5, 10  # so many for each component, of at most so many


def fit_report(estimates: Estimates, single_fit: single.Fit | None, digits: int) -> Report:
    """What every fit reports. `single_fit` is the same fit, if `dmref.fit` found it."""
    fit, names = estimates.fit, estimates.names
    exact = single_fit or fit
    return {
        "method": fit.method,
        "prior": _prior(fit.prior),
        "strength": None if fit.strength is None else setting(fit.strength, digits),
        "proof": fit.proof,
        "settled_digits": fit.settled_digits,
        "undetermined": [
            {"parameter": kind, "component": m + 1, "category": None if k is None else names[k]}
            for kind, m, k in fit.undetermined
        ],
        "loglik": number(exact.loglik, digits),
        "sequence_loglik": number(exact.sequence_loglik, digits),
        "nle": number(-exact.objective, digits) if fit.prior else None,
        "converged": fit.converged,
        "stopped": fit.stopped,
        "digits": fit.digits,
        "residual": f"{fit.residual:.1e}" if fit.residual else "0",
        "iterations": 0 if single_fit else len(fit.trace),
        "shape": {"samples": sum(fit.counts.frequencies), "categories": len(names)},
        "named": fit.counts.category_names is not None,
        "components": components(estimates),
        "floored": [names[k] for k in fit.floored],
        "trace": list(fit.trace),
    }


def components(estimates: Estimates) -> list[Report]:
    fit = estimates.fit
    originals = {later: first + 1 for first, later in reversed(fit.duplicates)}
    is_mixture = len(estimates.live) > 1
    assigned: Counter[int | None] = Counter()
    assignments = fit.assignments if is_mixture else estimates.live * len(fit.counts)
    for m, frequency in zip(assignments, fit.counts.frequencies, strict=True):
        assigned[m] += frequency
    telling = {m: fit.telling(m) for m in estimates.live} if is_mixture else {}
    return [
        {
            "component": m + 1,
            "weight": estimates.weight(m),
            "concentration": estimates.concentration(m),
            "boundary": fit.boundaries[m],
            "emptied": m not in estimates.live,
            "duplicates": originals.get(m),
            "telling": [estimates.names[k] for k in telling.get(m, ())],
            "samples": assigned[m],
        }
        for m in range(len(fit.mixture.weights))
    ]


def differences(estimates: Estimates) -> list[Report] | None:
    """The few shares of each component that differ most from the whole's."""
    if not estimates.digits or not 1 < len(estimates.live) <= MOST_COMPARED:
        return None
    return estimates.composition(SHOWN_DIFFERENCES, errors=False)


def listed_categories(fit: MixtureFit, brief: bool) -> Sequence[int]:
    """One component's categories; for the terminal, only the largest of many."""
    categories = range(fit.counts.categories)
    if not brief or len(categories) <= SHOWN_CATEGORIES:
        return categories
    shares = float_shares(fit.mixture.alphas[0])
    return nlargest(SHOWN_CATEGORIES, categories, key=shares.__getitem__)


def one_component(
    estimates: Estimates, single_fit: single.Fit | None, listed: Sequence[int]
) -> Report:
    fit, digits = estimates.fit, estimates.digits
    concentration, is_inside = estimates.concentration(0), fit.boundaries[0] is None
    report: Report = {
        "boundary": fit.boundaries[0],
        "categories": [estimates.names[k] for k in listed],
        "shares": [estimates.share(0, k) for k in listed],
        "alpha": [estimates.alpha(0, k) for k in listed] if is_inside else None,
        "standard_errors": None,
        "concentration": concentration,
        "concentration_error": None,
        "rho": number(1 / (1 + fit.concentrations[0]), digits) if concentration else None,
        "peaks": [
            {"concentration": number(a, digits), "loglik": number(loglik, digits)}
            for a, loglik in (single_fit.peaks if single_fit else ())
        ],
    }
    if single_fit and is_inside:
        report["standard_errors"] = [
            number(single_fit.standard_error(k), ERROR_DIGITS) for k in listed
        ]
        report["concentration_error"] = number(single_fit.concentration_error, ERROR_DIGITS)
    return report


def intervals(single_fit: single.Fit | None) -> Report | None:
    """The 95% profile-likelihood intervals, which only a maximum of the likelihood has."""
    if single_fit is None or single_fit.prior:
        return None
    methods: dict[str, Callable[[], tuple[Real, Real]]]
    methods = {"concentration": single_fit.concentration_interval, "rho": single_fit.rho_interval}
    return {name: [number(end, ERROR_DIGITS) for end in ends()] for name, ends in methods.items()}


def overdispersion(fit: MixtureFit, single_fit: single.Fit | None) -> Report:
    """The likelihood-ratio test, which compares maxima whatever the method of the fit was."""
    likeliest = single_fit if single_fit and not single_fit.prior else single.fit(fit.counts)
    statistic, p_value = likeliest.overdispersion_test()
    return {
        "statistic": number(statistic, STATISTIC_DIGITS),
        "p_value": number(p_value, ERROR_DIGITS),
    }


def posterior(fit: MixtureFit, listed: Sequence[int], draws: int, seed: int) -> Report:
    drawn = single.sample_posterior(fit.counts, prior=fit.prior, draws=draws, seed=seed)
    return {
        "prior": _prior(drawn.prior),
        "seed": drawn.seed,
        "converged": drawn.converged,
        "r_hat": drawn.r_hat,
        "effective_size": drawn.effective_size,
        "concentration": drawn.concentration._asdict(),
        "alpha": [drawn.alpha[k]._asdict() for k in listed],
    }


def _prior(prior: GammaPrior | None) -> dict[str, str] | None:
    return None if prior is None else {"shape": str(prior.shape), "rate": str(prior.rate)}
