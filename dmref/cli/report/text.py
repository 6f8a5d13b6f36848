"""The report on the terminal. It is made from the report as data, and from nothing else."""

from collections.abc import Iterator
from heapq import nlargest

from dmref.cli.report.data import Report
from dmref.cli.report.layout import show_lines, show_table
from dmref.estimation.mixture.em.methods import LeaveOneOut
from dmref.estimation.single.boundaries import MEANINGS
from dmref.text import printable, setting

SHOWN_CATEGORIES, SHOWN_WORDS = 20, 8
PRIOR = "Gamma(shape {shape}, rate {rate})"
INTERVAL = "{low:.3g} to {high:.3g}"
STAND_IN = "The model holds a finite A with the same likelihood, to the digits shown."
STOPS = {
    "converged": "converged",
    "iterations": "NOT converged: at the limit on iterations",
    "epsilon": "NOT converged: stopped by -E",
    "stalled": "NOT converged: no further progress",
    "interrupted": "NOT converged: interrupted",
}


def show(report: Report) -> None:
    if "shares" in report:
        show_lines(_one_component_lines(report))
        _show_categories(report)
        return
    show_lines(_mixture_lines(report))
    rows = [["component", "weight", "concentration", "most telling"]]
    for part in report["components"]:
        words = ", ".join(part["telling"][:SHOWN_WORDS])
        rows.append([str(part["component"]), part["weight"], part["concentration"], words])
    print()
    show_table(rows)
    for remark in _remarks(report):
        print(printable(remark))


def _mixture_lines(report: Report) -> dict[str, str | None]:
    method = report["method"]
    method += f", under {PRIOR.format(**report['prior'])}" if report["prior"] else ""
    method += f", strength {report['strength']}" if report["strength"] else ""
    steps = "residual {residual} after {iterations} steps".format(**report)
    return {
        "method": method,
        "log-likelihood": report["loglik"],
        "  as sequences": f"{report['sequence_loglik']} (without the multinomial coefficients)",
        "NLE": report["nle"],
        "stopped": f"{STOPS[report['stopped']]}; {steps}",
    }


def _remarks(report: Report) -> Iterator[str]:
    if emptied := [str(part["component"]) for part in report["components"] if part["emptied"]]:
        yield f"Emptied, with a weight of 0: component {', '.join(emptied)}. Fewer would do."
    for part in report["components"]:
        name = f"Component {part['component']}"
        if part["duplicates"]:
            yield f"{name} duplicates component {part['duplicates']}. Fewer components would do."
        if boundary := part["boundary"]:
            yield f"{name} is on the boundary {boundary}: {MEANINGS[boundary]}. {STAND_IN}"
    if floored := report["floored"]:
        some = ", ".join(floored[:SHOWN_WORDS]) + ", ..." * (len(floored) > SHOWN_WORDS)
        floor = setting(LeaveOneOut.floor)
        yield f"Categories at the floor of {floor} in all components: {len(floored):,} ({some})."


def _one_component_lines(report: Report) -> dict[str, str | None]:
    boundary, prior, test = report["boundary"], report["prior"], report["overdispersion"]
    method = f"mode under {PRIOR.format(**prior)}" if prior else "maximum likelihood"
    peaks = ["A = {concentration} (log-likelihood {loglik})".format(**p) for p in report["peaks"]]
    spread = "{concentration} (standard error {concentration_error})".format(**report)
    lines = {
        "estimate": method if boundary else f"{method}, a proved local maximum",
        "boundary": boundary and f"{boundary}: {MEANINGS[boundary]}",
        "concentration": None if boundary else spread,
        "rho": report["rho"],
        "log-likelihood": report["loglik"],
        "lower peaks": "; ".join(peaks if boundary else peaks[1:]) or None,
        "overdispersion": "statistic {statistic}, asymptotic p = {p_value}".format(**test),
    }
    if posterior := report.get("posterior"):
        verdict = "converged" if posterior["converged"] else "NOT converged: raise --draws"
        health = "R-hat {r_hat:.3f}, effective size {effective_size:.0f}".format(**posterior)
        interval = INTERVAL.format(**posterior["concentration"])
        lines["posterior"] = f"A from {interval} (95%) under {PRIOR.format(**posterior['prior'])}"
        lines["MCMC"] = f"{health}: {verdict}"
    return lines


def _show_categories(report: Report) -> None:
    columns = {"category": report["categories"], "share": report["shares"]}
    if report["alpha"]:
        columns |= {"alpha": report["alpha"], "standard error": report["standard_errors"]}
    if posterior := report.get("posterior"):
        columns["95% interval (MCMC)"] = [INTERVAL.format(**a) for a in posterior["alpha"]]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    if len(rows) > SHOWN_CATEGORIES:
        print(f"\nThe {SHOWN_CATEGORIES} largest of {len(rows):,} categories (--json gives all):")
        rows = nlargest(SHOWN_CATEGORIES, rows, key=lambda row: float(row[1]))
    print()
    show_table([list(columns), *rows])
