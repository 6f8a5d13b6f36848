"""Answers that are themselves in the target's terms: derivatives, and the updated parameters.

Each function takes the answer in terms of alpha, and the arguments as the target got them.
"""

from fractions import Fraction
from typing import Any

from dmref.arithmetic import Real, harmonic, rational_total, total
from dmref.distributions import DirichletMultinomial
from dmref.oracle.cases.arguments import Arguments, alpha_vectors
from dmref.oracle.cases.parameters import in_alpha, terms_of

Reals = tuple[Real, ...]


def gradient(score: Reals, arguments: Arguments) -> list[Real]:
    """The gradient in each log alpha, or else in each share and then the concentration or rho.

    The shares are taken to be free, with alpha = concentration * shares and A = sum(alpha).
    """
    [alpha], terms = alpha_vectors(in_alpha(arguments)), terms_of(arguments)
    in_logs = [slope * a for slope, a in zip(score, alpha, strict=True)]
    if terms == "log-alpha":
        return in_logs
    concentration, slope, _ = _concentration(arguments)
    in_shares = [(score[0] - score[1])] if "share" in arguments else score
    return [*(g * concentration for g in in_shares), total(in_logs) * (slope / concentration)]


def gradient_at_fixed_total(score: Reals, arguments: Arguments) -> list[Real]:
    """The same where A is the concentration itself, so that no share moves it."""
    x, alpha = in_alpha(arguments).values()
    *in_shares, last = gradient(score, arguments)
    shift = harmonic(rational_total(alpha), sum(x)) * _concentration(arguments)[0]
    return [*(g + shift for g in in_shares), last]


def gradient_of_normalised(score: Reals, arguments: Arguments) -> list[Real]:
    """The same where the shares are divided by their sum."""
    *in_shares, last = gradient(score, arguments)
    mean = total(g * share for g, share in zip(in_shares, arguments["shares"], strict=True))
    return [*(g - mean for g in in_shares), last]


def hessian(matrix: tuple[Reals, ...], arguments: Arguments) -> list[list[Real]]:
    """The derivatives of `gradient`, by the chain rule."""
    x, alpha = in_alpha(arguments).values()
    score, side = DirichletMultinomial(alpha, sum(x)).score(x), range(len(x))
    if terms_of(arguments) == "log-alpha":
        return [
            [(matrix[i][j] * alpha[j] + (score[i] if i == j else 0)) * alpha[i] for j in side]
            for i in side
        ]
    (concentration, slope, curvature), shares = _concentration(arguments), arguments["shares"]

    def along_shares(vector: Any) -> Real:
        return total(entry * share for entry, share in zip(vector, shares, strict=True))

    products = [along_shares(row) for row in matrix]
    mixed = [(score[i] + products[i] * concentration) * slope for i in side]
    corner = along_shares(products) * slope**2 + along_shares(score) * curvature
    rows = [[*(entry * concentration**2 for entry in matrix[i]), mixed[i]] for i in side]
    return [*rows, [*mixed, corner]]


def parameters(alpha: tuple[Fraction, ...], arguments: Arguments) -> Any:
    """log_alpha, (shares, concentration) or (shares, rho)."""
    if (terms := terms_of(arguments)) == "log-alpha":
        return [Real(a).log() for a in alpha]
    concentration = rational_total(alpha)
    size = 1 / (1 + concentration) if terms == "rho" else concentration
    return [a / concentration for a in alpha], size


def mixture_parameters(mixture: tuple[Reals, Any], arguments: Arguments) -> Any:
    """The weights, and then what the target takes in the place of `alphas`."""
    weights, alphas = mixture
    components = [parameters(alpha, arguments) for alpha in alphas]
    if terms_of(arguments) == "log-alpha":
        return weights, components
    return weights, *zip(*components, strict=True)


def _concentration(arguments: Arguments) -> tuple[Fraction, Fraction, Fraction]:
    """The concentration, and its first two derivatives in the target's own parameter."""
    if "rho" not in arguments:
        return Fraction(arguments["concentration"]), Fraction(1), Fraction(0)
    rho = Fraction(arguments["rho"])
    return 1 / rho - 1, -1 / rho**2, 2 / rho**3
