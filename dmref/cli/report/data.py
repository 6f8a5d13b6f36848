"""The report as data, which `--json` prints. Exact numbers are text, to keep all their digits."""

from collections.abc import Sequence
from typing import Any

from dmref.counts import Counts
from dmref.estimation import single
from dmref.estimation.mixture import MixtureFit
from dmref.estimation.prior import GammaPrior
from dmref.text import number, setting

Report = dict[str, Any]

SHOWN_DIGITS, ERROR_DIGITS = 12, 4


def fit_report(fit: single.Fit | MixtureFit, counts: Counts, digits: int) -> Report:
    report = {"prior": _prior(fit.prior), "loglik": number(fit.loglik, digits)}
    if isinstance(fit, MixtureFit):
        return report | _mixture(fit, digits)
    return report | _one_component(fit, counts, digits)


def category_names(counts: Counts) -> Sequence[str]:
    return counts.category_names or [str(k + 1) for k in range(counts.categories)]


def _prior(prior: GammaPrior | None) -> dict[str, str] | None:
    return None if prior is None else {"shape": str(prior.shape), "rate": str(prior.rate)}


def _mixture(fit: MixtureFit, digits: int) -> Report:
    names, mixture = category_names(fit.counts), fit.mixture
    originals = {later: first + 1 for first, later in reversed(fit.duplicates)}
    return {
        "method": fit.method,
        "strength": fit.strength and setting(fit.strength, digits),
        "sequence_loglik": number(fit.sequence_loglik, digits),
        "nle": fit.prior and number(-fit.objective, digits),
        "converged": fit.converged,
        "stopped": fit.stopped,
        "digits": fit.digits,
        "residual": f"{fit.residual:.1e}" if fit.residual else "0",
        "iterations": len(fit.trace),
        "components": [
            {
                "component": m + 1,
                "weight": number(weight, digits),
                "concentration": number(mixture.alphas[m].total, digits),
                "boundary": fit.boundaries[m],
                "emptied": m in fit.emptied,
                "duplicates": originals.get(m),
                "telling": [names[k] for k in fit.telling(m)] if weight else [],
            }
            for m, weight in enumerate(mixture.weights)
        ],
        "floored": [names[k] for k in fit.floored],
        "trace": list(fit.trace),
    }


def _one_component(fit: single.Fit, counts: Counts, digits: int) -> Report:
    inside, identified = fit.boundary is None, fit.boundary != "unidentified"
    statistic, p_value = (single.fit(counts) if fit.prior else fit).overdispersion_test()
    own = {"concentration": number(fit.concentration, digits) if identified else None}
    own["boundary"] = fit.boundary
    errors = [number(error, ERROR_DIGITS) for error in fit.standard_errors] if inside else None
    return own | {
        "method": "map" if fit.prior else "ml",
        "components": [{"component": 1, "weight": "1", **own}],
        "categories": list(category_names(counts)),
        "shares": [number(share, digits) for share in fit.shares],
        "alpha": [number(a, digits) for a in fit.alpha] if inside else None,
        "standard_errors": errors,
        "concentration_error": number(fit.concentration_error, ERROR_DIGITS) if inside else None,
        "rho": number(fit.rho, digits) if identified else None,
        "peaks": [
            {"concentration": number(a, digits), "loglik": number(loglik, digits)}
            for a, loglik in fit.peaks
        ],
        "overdispersion": {"statistic": number(statistic, 6), "p_value": number(p_value, 4)},
        "trace": [float(fit.loglik)],
    }


def posterior_report(posterior: single.Posterior) -> Report:
    return {
        "prior": _prior(posterior.prior),
        **{
            key: getattr(posterior, key) for key in ("seed", "converged", "r_hat", "effective_size")
        },
        "concentration": posterior.concentration._asdict(),
        "alpha": [estimate._asdict() for estimate in posterior.alpha],
    }
