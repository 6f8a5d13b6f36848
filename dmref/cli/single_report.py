"""What `dmref fit` says about one distribution: as data for `--json`, and on the terminal."""

import argparse
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from dmref.arithmetic import Real
from dmref.errors import TooLargeError
from dmref.estimation import single
from dmref.estimation.counts import Counts
from dmref.estimation.single import Fit
from dmref.estimation.single.boundaries import MEANINGS
from dmref.files import check_writable, write_table

DEFAULT_DIGITS = 12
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


def check(arguments: argparse.Namespace) -> None:
    """Find, before the fit starts, a path that cannot be written."""
    if arguments.shares:
        check_writable(arguments.shares)


def summary(fit: Fit, counts: Counts, arguments: argparse.Namespace) -> dict[str, Any]:
    """The report as plain data. Proved numbers are text, which keeps all their digits.

    It also writes the file that `--shares` names.
    """
    digits = arguments.digits or DEFAULT_DIGITS
    names = counts.category_names or tuple(str(k + 1) for k in range(counts.categories))
    inside, identified = fit.boundary is None, fit.boundary != "unidentified"
    likeliest = single.fit(counts) if fit.prior else fit
    test = likeliest.overdispersion_test()
    report = {
        "boundary": fit.boundary,
        "prior": fit.prior and {"shape": str(fit.prior.shape), "rate": str(fit.prior.rate)},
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
    return f"{value:.{digits}g}"


def _write_shares(path: str, fit: Fit, counts: Counts, names: tuple[str, ...], digits: int) -> None:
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
        "prior": {"shape": str(posterior.prior.shape), "rate": str(posterior.prior.rate)},
        "seed": posterior.seed,
        "converged": posterior.converged,
        "r_hat": posterior.r_hat,
        "effective_size": posterior.effective_size,
        "concentration": posterior.concentration._asdict(),
        "alpha": [estimate._asdict() for estimate in posterior.alpha],
    }


def show(summary: dict[str, Any]) -> None:
    for label, text in _lines(summary):
        print(f"{label:<16}{text}")
    shares = [float(share) for share in summary["shares"]]
    largest = sorted(range(len(shares)), key=shares.__getitem__, reverse=True)
    shown = largest[:SHOWN_CATEGORIES] if len(shares) > SHOWN_CATEGORIES else range(len(shares))
    columns = {"category": summary["categories"], "share": summary["shares"]}
    if summary["alpha"]:
        columns |= {"alpha": summary["alpha"], "standard error": summary["standard_errors"]}
    if "posterior" in summary:
        columns["95% interval (MCMC)"] = list(map(_interval, summary["posterior"]["alpha"]))
    table = Table(*columns, box=None, pad_edge=False)
    for k in shown:
        table.add_row(*(_plain(column[k]) for column in columns.values()))
    print()
    Console(width=10**6).print(table)  # a narrow terminal must not cut digits off
    if len(shown) < len(shares):
        print(f"These are the {len(shown)} largest of {len(shares):,}; --json gives them all.")


def _lines(summary: dict[str, Any]) -> list[tuple[str, str]]:
    boundary, prior, test = summary["boundary"], summary["prior"], summary["overdispersion"]
    method = f"mode under {_gamma(prior)}" if prior else "maximum likelihood"
    lines = [("estimate", method if boundary else f"{method}; a proved local maximum")]
    if boundary:
        lines.append(("boundary", f"{boundary}: {MEANINGS[boundary]}"))
    else:
        error = summary["concentration_error"]
        lines.append(("concentration", f"{summary['concentration']} (standard error {error})"))
        lines.append(("rho", summary["rho"]))
    lines.append(("log-likelihood", summary["loglik"]))
    for peak in summary["peaks"][0 if boundary else 1 :]:
        lines.append(
            ("a lower peak", "A = {concentration}, log-likelihood {loglik}".format(**peak))
        )
    lines.append(
        ("overdispersion", "statistic {statistic}, asymptotic p = {p_value}".format(**test))
    )
    if posterior := summary.get("posterior"):
        verdict = "converged" if posterior["converged"] else "NOT converged: raise --draws"
        health = "R-hat {r_hat:.3f}, effective size {effective_size:.0f}".format(**posterior)
        interval = _interval(posterior["concentration"])
        lines.append(("posterior", f"A from {interval} (95%) under {_gamma(posterior['prior'])}"))
        lines.append(("MCMC", f"{health}; {verdict}"))
    return lines


def _gamma(prior: dict[str, str]) -> str:
    return "Gamma(shape {shape}, rate {rate})".format(**prior)


def _interval(estimate: dict[str, float]) -> str:
    return "{low:.3g} to {high:.3g}".format(**estimate)


def _plain(text: str) -> Text:
    """Names come from the user's file, and must not act as markup or escape codes."""
    return Text("".join(c if c.isprintable() else "?" for c in text))
