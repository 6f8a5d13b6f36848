"""The report on the terminal. It is made from the report as data, and from nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dmref.cli.report.data import Report
from dmref.cli.report.layout import show_lines, show_table
from dmref.estimation.mixture.em.methods import LeaveOneOut
from dmref.estimation.single.boundaries import MEANINGS
from dmref.text import number, printable, setting

Lines = dict[str, str | None]

SHOWN_WORDS, SHOWN_CHARACTERS = 8, 100  # of a list of names
UNKNOWN = "?"
PRIOR = "Gamma(shape {shape}, rate {rate})"
FINITE_A_REMARK = "The model holds a finite A with the same likelihood, to the digits shown."
PROOFS = {
    "global": "global: no parameters are better, and the digits of these are proved",
    "local": "local: a strict maximum, whose digits are proved; a higher one may exist",
}
STOPS = {
    "converged": "converged",
    "iterations": "NOT converged: at the limit on iterations",
    "epsilon": "NOT converged: stopped by -E",
    "stalled": "NOT converged: no further progress",
    "interrupted": "NOT converged: interrupted",
}


def show(report: Report) -> None:
    if len(report["components"]) == 1:
        show_lines(
            _opening(report) | _dispersion(report) | _likelihood(report) | _inference(report)
        )
        _show_categories(report)
    else:
        show_lines(_opening(report) | _likelihood(report))
        _show_components(report)
        _show_differences(report)
    if floored := report["floored"]:
        where = f"Categories at the floor of {setting(LeaveOneOut.floor)} in all components"
        print(printable(f"{where}: {len(floored):,} ({_some(floored)})."))


def _opening(report: Report) -> Lines:
    method = report["method"]
    if report["prior"]:
        method += f", the mode under {PRIOR.format(**report['prior'])}"
    if report["strength"]:
        method += f", strength {report['strength']}"
    return {"method": method, "proof": _proof(report), "not determined": _undetermined(report)}


def _proof(report: Report) -> str:
    digits = report["settled_digits"]
    if report["proof"]:
        return PROOFS[report["proof"]]
    if not report["converged"]:
        return "none: these parameters are where EM stopped, and are not an optimum's"
    if digits is None:
        return "none: no finite A that fits better was found, but one may exist"
    if digits == 0:
        return "none: by an estimate of the error, no digit of a parameter is settled"
    which = "any determined parameter is" if report["undetermined"] else "the parameters are"
    return f"none: by an estimate of the error, {which} settled to {digits} digits"


def _undetermined(report: Report) -> str | None:
    """Each kind of parameter that the data leave open, with the components that it is open in."""
    components, categories = defaultdict[str, dict[str, None]](dict), dict[str, None]()
    for parameter in report["undetermined"]:
        components[parameter["parameter"]][str(parameter["component"])] = None
        if parameter["category"] is not None:
            categories[parameter["category"]] = None
    phrases = []
    for kind, numbers in components.items():
        s = "s" if len(numbers) > 1 else ""
        what = f"{kind}{s} of"
        if kind == "share":
            what = f"shares of {_some(list(categories))} in"
        phrases.append(f"the {what} component{s} {_some(list(numbers))}")
    return "; ".join(phrases) or None


def _likelihood(report: Report) -> Lines:
    steps = "residual {residual} after {iterations} steps".format(**report)
    used_em = report["iterations"] or not report["converged"]
    return {
        "log-likelihood": report["loglik"],
        "  as sequences": f"{report['sequence_loglik']} (without the multinomial coefficients)",
        "NLE": report["nle"],
        "stopped": f"{STOPS[report['stopped']]}; {steps}" if used_em else None,
    }


def _show_components(report: Report) -> None:
    parts = report["components"]
    telling = "most telling" if report["named"] else "most telling (categories counted from 1)"
    rows = [["component", "weight", "concentration", "samples", telling]]
    for part in parts:
        cells = _cells(part, ["component", "weight", "concentration", "samples"])
        rows.append([*cells, ", ".join(_first_few(part["telling"]))])
    if not any(part["telling"] for part in parts):
        rows = [row[:-1] for row in rows]
    print()
    show_table(rows)
    for remark in _remarks(parts):
        print(remark)


def _remarks(parts: list[Report]) -> Iterator[str]:
    if emptied := [str(part["component"]) for part in parts if part["emptied"]]:
        yield f"Emptied, with a weight of 0: component {', '.join(emptied)}. Fewer would do."
    for part in parts:
        if part["duplicates"]:
            yield "Component {component} duplicates component {duplicates}.".format(**part)
    for boundary, meaning in MEANINGS.items():
        if there := [str(part["component"]) for part in parts if part["boundary"] == boundary]:
            yield f"On the boundary {boundary}: component {', '.join(there)}. There {meaning}."
    if any(part["boundary"] for part in parts):
        yield FINITE_A_REMARK


def _show_differences(report: Report) -> None:
    keys = ["component", "category", "share", "overall", "difference"]
    if records := [record for record in report["differences"] or () if record["difference"]]:
        errors = ", with standard errors" if report["proof"] else ""
        print(f"\nThe largest differences (--composition writes all{errors}):\n")
        show_table([keys, *(_cells(record, keys) for record in records)])


def _dispersion(report: Report) -> Lines:
    """One component's concentration and rho, and how sure they are."""
    boundary = report["boundary"]
    lines: Lines = {"boundary": f"{boundary}: {MEANINGS[boundary]}" if boundary else None}
    if boundary == "unidentified":
        return lines
    for name in ("concentration", "rho"):
        notes = []
        if error := report.get(f"{name}_error"):
            notes.append(f"standard error {error}")
        if report["intervals"]:
            notes.append("95% profile interval {} to {}".format(*report["intervals"][name]))
        value = report[name] or UNKNOWN
        lines[name] = f"{value} ({'; '.join(notes)})" if notes else value
    return lines


def _inference(report: Report) -> Lines:
    lower = report["peaks"] if report["boundary"] else report["peaks"][1:]
    peaks = ("A = {concentration} with log-likelihood {loglik}".format(**peak) for peak in lower)
    lines: Lines = {"lower peaks": "; ".join(peaks) or None}
    if test := report["overdispersion"]:
        lines["overdispersion"] = "statistic {statistic}, asymptotic p = {p_value}".format(**test)
    if posterior := report.get("posterior"):
        verdict = "converged" if posterior["converged"] else "NOT converged: raise --draws"
        health = "R-hat {r_hat:.3f}, effective size {effective_size:.0f}".format(**posterior)
        interval = _interval(posterior["concentration"])
        lines["posterior"] = f"A from {interval} (95%) under {PRIOR.format(**posterior['prior'])}"
        lines["MCMC"] = f"{health}: {verdict}"
    return lines


def _show_categories(report: Report) -> None:
    columns = {"category": "categories", "share": "shares", "alpha": "alpha"}
    columns["standard error"] = "standard_errors"
    table = {heading: report[key] for heading, key in columns.items() if report[key]}
    if posterior := report.get("posterior"):
        table["95% interval (MCMC)"] = list(map(_interval, posterior["alpha"]))
    rows = [[cell or UNKNOWN for cell in row] for row in zip(*table.values(), strict=True)]
    if len(rows) < (categories := report["shape"]["categories"]):
        print(f"\nThe {len(rows)} largest of {categories:,} categories (--json gives all):")
    print()
    show_table([list(table), *rows])


def _interval(estimate: dict[str, float]) -> str:
    return f"{number(estimate['low'], 3)} to {number(estimate['high'], 3)}"


def _cells(record: Report, keys: list[str]) -> list[str]:
    return [UNKNOWN if record[key] is None else str(record[key]) for key in keys]


def _first_few(names: Sequence[str]) -> Sequence[str]:
    """The first names: fewer where they are long, but at least two."""
    shown = names[:SHOWN_WORDS]
    while len(shown) > 2 and len(", ".join(shown)) > SHOWN_CHARACTERS:
        shown = shown[:-1]
    return shown


def _some(names: Sequence[str]) -> str:
    shown = _first_few(names)
    return ", ".join(shown) + (", ..." if len(shown) < len(names) else "")
