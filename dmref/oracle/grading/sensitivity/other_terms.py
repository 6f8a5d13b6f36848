"""Estimates of sensitivities where the target's parameters are not alpha."""

import math

from dmref.oracle.cases.arguments import Arguments, flattened
from dmref.oracle.cases.parameters import in_alpha, terms_of
from dmref.oracle.grading.sensitivity.estimates import NOISE, Estimate, sums

MOST_NUDGED = 40  # with more parameters than this, an answer has the benefit of the doubt


def widened(estimates: list[Estimate], arguments: Arguments) -> list[Estimate]:
    """The estimates in the target's terms, from those in alpha by the chain rule.

    A log multiplies its alpha's part by its own size. A share has its alpha's part, and the
    concentration adds at most as much again, or 1 / (1 - rho) times that.
    """
    logs = flattened([value for name, value in arguments.items() if name.startswith("log_")])
    rhos = flattened([arguments.get("rho", 0), arguments.get("rhos", 0)])
    least, most = 1.0, 1 + 1 / (1 - max(rhos))
    if logs:
        sizes = [max(abs(log), 1) for log in logs if log > -math.inf]
        least = 1 if "weights" in arguments else min(sizes)
        most = max(sizes)
    if "share" in arguments:  # it moves both a and b
        least, most = 0, most + 1 / (1 - arguments["share"])
    if len(logs or flattened(arguments.get("shares"))) > MOST_NUDGED:
        least = most
    middle, radius = (least + most) / 2, (most - least) / 2
    return [Estimate(value * middle, value * radius + margin * most) for value, margin in estimates]


def gradient(arguments: Arguments) -> list[Estimate]:
    """The sensitivities of the gradient of logpmf in the target's terms.

    In log alpha, the gradient is u, and the Hessian is diag(u - v) + V p p', where
    v_k = V(alpha_k, x_k) and V = V(A, n).
    """
    x, alpha = in_alpha(arguments, exact=False).values()
    total = math.fsum(alpha)
    (shared, curvature), p = sums(total, sum(x)), [a / total for a in alpha]
    own = list(map(sums, alpha, x))
    u = [first - share * shared for (first, _), share in zip(own, p, strict=True)]
    v = [second for _, second in own]
    noise = [NOISE * (first + share * shared) for (first, _), share in zip(own, p, strict=True)]
    if terms_of(arguments) == "log-alpha":
        sizes = [max(abs(log), 1) for log in arguments["log_alpha"]]
        mean_size = math.fsum(size * share for size, share in zip(sizes, p, strict=True))
        return [
            Estimate(
                size * abs(u[k] - v[k] + p[k] * p[k] * curvature)
                + p[k] * curvature * (mean_size - size * p[k]),
                noise[k] * (size + mean_size),
            )
            for k, size in enumerate(sizes)
        ]
    rho = arguments.get("rho", 0)
    stretch = 1 / (1 - rho)  # minus the slope of log A in log rho
    rows = [u_k - v_k + p_k * curvature for u_k, v_k, p_k in zip(u, v, p, strict=True)]
    estimates = []
    for k, share in enumerate(p):
        by_shares = abs(share * share * curvature - v[k]) + share * (1 - share) * curvature
        size = by_shares + stretch * abs(rows[k])
        estimates.append(Estimate(size, noise[k] * stretch).times(1 / share))
    by_size = stretch * abs(sum(rows) - (2 * rho - 1 if rho else 1) * sum(u))
    last = Estimate(sum(map(abs, rows)) + by_size, sum(noise) * stretch)
    return [*estimates, last.times(stretch / rho if rho else 1 / total)]
