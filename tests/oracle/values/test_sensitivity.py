"""The float formulas, against finite differences of true values."""

import math

import pytest

from dmref.oracle.cases.arguments import flattened
from dmref.oracle.cases.settings import Settings
from dmref.oracle.operations import VALUE_OPERATIONS
from tests.oracle.values.asking import cases_of

WITH_FORMULA = [name for name, record in VALUE_OPERATIONS.items() if record.estimate]
OTHER_TERMS = [
    (name, terms)
    for name in ("logpmf", "score", "betabinom_pmf", "mixture_logpmf")
    for terms in ("log-alpha", "concentration", "rho")
]
STRIDES = [pytest.param(5, id="some"), pytest.param(1, id="all", marks=pytest.mark.slow)]


@pytest.mark.parametrize("stride", STRIDES)
@pytest.mark.parametrize(
    ("name", "terms"), [(name, "alpha") for name in WITH_FORMULA] + OTHER_TERMS
)
def test_an_estimate_is_within_its_margin(name, terms, stride):
    settings, compared = Settings(quick=stride > 1, cases=2, parameters=terms), 0
    cases = [c for c in cases_of(name, settings) if len(flattened([*c.arguments.values()])) < 20]
    for case in cases[:: max(len(cases) * stride // 100, 1) if stride > 1 else 1]:
        answer = VALUE_OPERATIONS[name].expected(case, settings)
        # So near 1, a finite difference in rho is not yet its derivative.
        if not (answer and answer.estimates) or case.arguments.get("rho", 0) > 1 - 1e-9:
            continue
        for (value, margin), measured, f in zip(
            answer.estimates, map(float, answer.sensitivities), answer.rounded, strict=True
        ):
            slack = margin + 1e-9 * (measured + abs(f)) + 1e-308
            if math.isfinite(value + slack):
                compared += 1
                assert measured <= value + slack, case
                assert measured >= value - slack or name == "predictive", case
    assert compared >= 10
