"""A fitter's answer as a model, in whichever parameters it is given."""

import math
from itertools import islice
from typing import Any

from dmref.distributions import DirichletMixture
from dmref.errors import DmrefError
from dmref.oracle.cases.case import Case
from dmref.oracle.cases.parameters import in_alpha, renamed
from dmref.oracle.cases.settings import Settings
from dmref.oracle.targets.protocol import NoAnswer, numbers

# A concentration or a rho can name a limit of the family, and these stand in for it.
_NEAR_LIMITS: dict[str, dict[float, float]] = {
    "concentrations": {0: 1e-30, math.inf: 1e30},
    "rhos": {0: 1e-30, 1: 1 - 2**-53},
}


def model_in(answer: Any, case: Case, settings: Settings) -> DirichletMixture:
    """The model in an answer. That of `fit` has one component, and no weights are given."""
    components, categories = case.arguments.get("components", 1), len(case.arguments["rows"][0])
    weights = components if "components" in case.arguments else 0  # how many are given
    vectors, *sizes = renamed(["alphas"], settings.parameters)
    flat = iter(numbers(answer, weights + components * (categories + len(sizes))))
    given: dict[str, Any] = {"weights": list(islice(flat, weights)) or [1.0]}
    given[vectors] = [list(islice(flat, categories)) for _ in range(components)]
    for name in sizes:
        given[name] = [_NEAR_LIMITS[name].get(size, size) for size in flat]
    try:
        model = DirichletMixture(given["weights"], in_alpha(given, exact=False)["alphas"])
    except DmrefError as error:
        raise NoAnswer("impossible", f"gave no valid model: {error}") from None
    whole = math.fsum(given["weights"])
    if abs(whole - 1) > math.sqrt(settings.domain.dtype.unit_roundoff) and not case.released:
        raise NoAnswer("impossible", f"gave weights that sum to {whole:.10g}")
    return model
