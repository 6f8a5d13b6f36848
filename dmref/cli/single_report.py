"""What `dmref fit` says about one distribution: as data for `--json`, and on the terminal."""

import argparse
from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from dmref.arithmetic import Real
from dmref.cli.mixture_report import (
    SHOWN_DIGITS,
    category_names,
    prior_record,
    prior_words,
    show_lines,
    show_table,
)
from dmref.counts import Counts
from dmref.errors import TooLargeError
from dmref.estimation import single
from dmref.estimation.single import Fit
from dmref.estimation.single.boundaries import MEANINGS
from dmref.files import write_table

ERROR_DIGITS = 4
SHOWN_CATEGORIES = 20
MAX_SHARES = 10**6


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("one distribution only")
    group.add_argument("--shares", metavar="FILE", help="write each row's empirical-Bayes shares")
    group.add_argument(
        "--draws",
        type=int,
        metavar="N",
        help="sample alpha's posterior: N draws in each of 4 chains",
    )


def summary(fit: Fit, counts: Counts, arguments: argparse.Namespace) -> dict[str, Any]:
    """The report as plain data. Proved numbers are text, which keeps all their digits.

    It also writes the file that `--shares` names.
    """
    digits = arguments.digits or SHOWN_DIGITS
    names = category_names(counts)
    inside, identified = fit.boundary is None, fit.boundary != "unidentified"
    likeliest = single.fit(counts) if fit.prior else fit
    test = likeliest.overdispersion_test()
    report = {
        "boundary": fit.boundary,
        "prior": prior_record(fit.prior),
        "loglik": _text(fit.loglik, digits),
        "categories": list(names),
        "shares": [_text(share, digits) for share in fit.shares],
        "alpha": [_text(a, digits) for a in fit.alpha] if inside else None,
        "standard_errors": [_text(error) for error in fit.standard_errors] if inside else None,
        "concentration": _text(fit.concentration, digits) if identified else None,
        "concentration_error": _text(fit.concentration_error) if inside else None,
        "rho": _text(fit.rho, digits) if identified else None,
        "peaks": [
            {"concentration": _text(a, digits), "loglik": _text(loglik, digits)}
            for a, loglik in fit.peaks
        ],
        "overdispersion": {"statistic": _text(test.statistic, 6), "p_value": _text(test.p_value)},
    }
    if arguments.shares:
        _write_shares(arguments.shares, fit, counts, names, digits)
    if arguments.draws is not None:
        report["posterior"] = _posterior(fit, counts, arguments)
    return report


def _text(value: Real, digits: int = ERROR_DIGITS) -> str:
    """Trailing zeros are right digits too, and stay."""
    return f"{value:#.{digits}g}" if value and value.is_finite() else str(value)


def _write_shares(path: str, fit: Fit, counts: Counts, names: Sequence[str], digits: int) -> None:
    if len(counts) * counts.categories > MAX_SHARES:
        raise TooLargeError(
            f"a table of shares is limited to {MAX_SHARES:,} cells; "
            "call posterior_shares(row) from Python for the rows that you need"
        )
    samples = counts.sample_names or range(1, len(counts) + 1)
    rows = (
        [sample, *(_text(share, digits) for share in fit.posterior_shares(row))]
        for sample, row in zip(samples, counts.rows, strict=True)
    )
    write_table(path, ["sample", *names], rows)


def _posterior(fit: Fit, counts: Counts, arguments: argparse.Namespace) -> dict[str, Any]:
    posterior = single.sample_posterior(
        counts, prior=fit.prior, draws=arguments.draws, seed=arguments.seed
    )
    return {
        "prior": prior_record(posterior.prior),
        "seed": posterior.seed,
        "converged": posterior.converged,
        "r_hat": posterior.r_hat,
        "effective_size": posterior.effective_size,
        "concentration": posterior.concentration._asdict(),
        "alpha": [estimate._asdict() for estimate in posterior.alpha],
    }


def show(summary: dict[str, Any]) -> None:
    show_lines(_lines(summary))
    columns = {"category": summary["categories"], "share": summary["shares"]}
    if summary["alpha"]:
        columns |= {"alpha": summary["alpha"], "standard error": summary["standard_errors"]}
    if "posterior" in summary:
        columns["95% interval (MCMC)"] = list(map(_interval, summary["posterior"]["alpha"]))
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    if len(rows) > SHOWN_CATEGORIES:
        print(f"\nThe {SHOWN_CATEGORIES} largest of {len(rows):,} categories (--json gives all):")
        rows = nlargest(SHOWN_CATEGORIES, rows, key=lambda row: float(row[1]))
    print()
    show_table([list(columns), *rows])


def _lines(summary: dict[str, Any]) -> dict[str, str | None]:
    boundary, prior, test = summary["boundary"], summary["prior"], summary["overdispersion"]
    method = f"mode under {prior_words(prior)}" if prior else "maximum likelihood"
    lower_peaks = summary["peaks"][0 if boundary else 1 :]
    spread = "{concentration} (standard error {concentration_error})".format(**summary)
    lines = {
        "estimate": method if boundary else f"{method}, a proved local maximum",
        "boundary": boundary and f"{boundary}: {MEANINGS[boundary]}",
        "concentration": None if boundary else spread,
        "rho": summary["rho"],
        "log-likelihood": summary["loglik"],
        "lower peaks": "; ".join(map(_peak, lower_peaks)) or None,
        "overdispersion": "statistic {statistic}, asymptotic p = {p_value}".format(**test),
    }
    if posterior := summary.get("posterior"):
        verdict = "converged" if posterior["converged"] else "NOT converged: raise --draws"
        health = "R-hat {r_hat:.3f}, effective size {effective_size:.0f}".format(**posterior)
        interval = _interval(posterior["concentration"])
        lines["posterior"] = f"A from {interval} (95%) under {prior_words(posterior['prior'])}"
        lines["MCMC"] = f"{health}: {verdict}"
    return lines


def _peak(peak: dict[str, str]) -> str:
    return "A = {concentration} with log-likelihood {loglik}".format(**peak)


def _interval(estimate: dict[str, float]) -> str:
    return "{low:.3g} to {high:.3g}".format(**estimate)
