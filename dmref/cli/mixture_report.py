"""What the commands say about a mixture: as data for `--json`, in files, and on the terminal."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from dmref.arithmetic import Real
from dmref.counts import Counts
from dmref.estimation.mixture import MixtureFit, Score
from dmref.estimation.mixture.em.methods import LeaveOneOut
from dmref.estimation.prior import GammaPrior
from dmref.estimation.single.boundaries import MEANINGS
from dmref.files import write_table, write_text

SHOWN_DIGITS = 12  # at least, of a log-likelihood or perplexity
SHORT = 6  # the digits of a weight or concentration on the screen
SHOWN_WORDS = 8
STAND_IN = "The model holds a finite A with the same likelihood, to the digits shown."
STOPS = {
    "converged": "converged",
    "iterations": "NOT converged: at the limit on iterations",
    "epsilon": "NOT converged: stopped by -E",
    "stalled": "NOT converged: no further progress",
    "interrupted": "NOT converged: interrupted",
}


def text(value: Real | Fraction, digits: int) -> str:
    """Exact numbers go into JSON as text, which keeps all their digits."""
    return f"{Real(value):.{digits}g}"


def category_names(counts: Counts) -> Sequence[str]:
    return counts.category_names or [str(k + 1) for k in range(counts.categories)]


def prior_record(prior: GammaPrior | None) -> dict[str, str] | None:
    return None if prior is None else {"shape": str(prior.shape), "rate": str(prior.rate)}


def prior_words(record: dict[str, str]) -> str:
    return "Gamma(shape {shape}, rate {rate})".format(**record)


def summary(fit: MixtureFit, digits: int) -> dict[str, Any]:
    names, mixture = category_names(fit.counts), fit.mixture
    twins = {later: first + 1 for first, later in reversed(fit.duplicates)}
    return {
        "method": fit.method,
        "prior": prior_record(fit.prior),
        "strength": fit.strength and text(fit.strength, digits),
        "loglik": text(fit.loglik, digits),
        "sequence_loglik": text(fit.sequence_loglik, digits),
        "nle": fit.prior and text(-fit.objective, digits),
        "converged": fit.converged,
        "stopped": fit.stopped,
        "digits": fit.digits,
        "residual": f"{fit.residual:.1e}" if fit.residual else "0",
        "iterations": len(fit.trace),
        "components": [
            {
                "component": m + 1,
                "weight": text(mixture.weights[m], digits),
                "concentration": text(mixture.alphas[m].total, digits),
                "boundary": fit.boundaries[m],
                "emptied": m in fit.emptied,
                "duplicates": twins.get(m),
                "telling": [names[k] for k in fit.telling(m)] if mixture.weights[m] else [],
            }
            for m in range(len(mixture.weights))
        ],
        "floored": [names[k] for k in fit.floored],
        "trace": list(fit.trace),
    }


def show(report: dict[str, Any], fit: MixtureFit) -> None:
    method = report["method"]
    if prior := report["prior"]:
        method += f", under {prior_words(prior)}"
    method += f", strength {report['strength']}" if report["strength"] else ""
    lines = {
        "method": method,
        "log-likelihood": report["loglik"],
        "  as sequences": f"{report['sequence_loglik']} (without the multinomial coefficients)",
        "NLE": report["nle"],
        "stopped": STOPS[fit.stopped]
        + "; residual {residual} after {iterations} steps".format(**report),
    }
    show_lines(lines)
    telling = "most telling" + " (categories counted from 1)" * (not fit.counts.category_names)
    rows = [["component", "weight", "concentration", telling]]
    for m, part in enumerate(report["components"]):
        weight, alpha = fit.mixture.weights[m], fit.mixture.alphas[m]
        words = ", ".join(part["telling"][:SHOWN_WORDS])
        rows.append([str(part["component"]), text(weight, SHORT), text(alpha.total, SHORT), words])
    print()
    show_table(rows)
    for remark in remarks(report):
        print(printable(remark))


def remarks(report: dict[str, Any]) -> Iterator[str]:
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
        floor = text(LeaveOneOut.floor, SHORT)
        yield f"Categories at the floor of {floor} in all components: {len(floored):,} ({some})."


def show_lines(lines: dict[str, str | None]) -> None:
    width = max(map(len, lines)) + 2
    for label, value in lines.items():
        if value is not None:
            print(f"{label:<{width}}{printable(value)}")


def show_table(rows: list[list[str]]) -> None:
    """Never wrapped or cut, so that no digit is lost on a narrow terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


def printable(line: str) -> str:
    """Names come from the user's file, and must not act as escape codes."""
    return "".join(character if character.isprintable() else "?" for character in line)


def write_records(path: str, records: list[dict[str, Any]]) -> None:
    """As JSON if the name ends in .json, and otherwise as CSV."""
    if path.lower().endswith(".json"):
        write_text(path, json.dumps(records, indent=2) + "\n")
        return
    rows = ([", ".join(v) if isinstance(v, list) else v for v in r.values()] for r in records)
    write_table(path, list(records[0]), rows)


def write_responsibilities(path: str, scored: Score, digits: int) -> None:
    samples = scored.counts.sample_names or range(1, len(scored.counts) + 1)
    columns = [f"component {m + 1}" for m in range(len(scored.mixture.weights))]
    impossible, records = set(scored.impossible_rows), []
    for i, sample in enumerate(samples):
        values: list[str | None] = [None] * len(columns)
        if i not in impossible:
            row = scored.counts.rows[i]
            values = [text(r, digits) for r in scored.evaluation.mixture.responsibilities(row)]
        records.append({"sample": sample, **dict(zip(columns, values, strict=True))})
    write_records(path, records)
