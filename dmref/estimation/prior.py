"""The prior on alpha that the `map` estimates and the posterior sampler use."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic import Number, Real, exact, gamma, product, rational_total, show
from dmref.errors import InvalidValueError, quote

LIMIT = 10**30  # far enough inside the range of floats for the searches of every fitter


@dataclass(frozen=True, init=False, repr=False)
class GammaPrior:
    """Each alpha_k is Gamma(shape, rate), independently, with mean shape / rate.

    Modes are taken in log alpha, where the density is proportional to a^shape exp(-rate a).
    That has a peak for every shape, so no alpha runs to 0 or to infinity.
    The default is the prior of Holmes, Harris and Quince (2012).

    >>> GammaPrior()
    GammaPrior(shape='1/10', rate='1/10')
    """

    shape: Fraction
    rate: Fraction

    def __init__(self, shape: Number = "0.1", rate: Number = "0.1") -> None:
        for name, given in ("shape", shape), ("rate", rate):
            value = exact(given, f"the prior's {name}")
            if not Fraction(1, LIMIT) <= value <= LIMIT:
                raise InvalidValueError(
                    f"the prior's {name} must be between 1e-30 and 1e30, not {quote(given)}"
                )
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"GammaPrior(shape={show(self.shape)}, rate={show(self.rate)})"

    def log_density(self, alpha: Iterable[Number]) -> Real:
        """In log alpha: the sum of shape log(rate alpha_k) - rate alpha_k - log Gamma(shape).

        >>> GammaPrior(1, 1).log_density([1, 1])
        Real(-2)
        """
        scaled = [self.rate * exact(a, "each of alpha") for a in alpha]
        constant = len(scaled) * gamma(self.shape).log()
        return self.shape * product(scaled).log() - rational_total(scaled) - constant
