"""The four methods of EM. Each is one class here, and no other code asks which one it has.

With e_k and c as in `textbook.expected_counts`, all four M-steps have the form

    alpha_k = (e_k + pseudo_count_k) / ((c + rate) (1 + strength / sum_k e_k))
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import countOf
from typing import ClassVar

from dmref import textbook
from dmref.arithmetic import Number, exact
from dmref.counts import Counts
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidTypeError, InvalidValueError, quote
from dmref.estimation.mixture.em import kernel
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.prior import GammaPrior

TEXT_CATEGORIES, TEXT_SINGLETONS = 100, 0.15  # see `is_like_text`

MStep = Callable[[textbook.Rows, textbook.Numbers, textbook.Numbers], textbook.Vector]


@dataclass(frozen=True)
class Method:
    """A method with its settings. A subclass overrides what sets it apart."""

    prior: GammaPrior | None = None
    strength: Fraction | None = None

    name: ClassVar[str]
    setting: ClassVar[str | None] = None  # the one of the two fields above that it takes
    has_objective: ClassVar[bool] = True  # whether each step raises the likelihood times the prior
    finds_maximum: ClassVar[bool] = False  # whether that product is stationary at a fixed point
    allows_zero: ClassVar[bool] = False  # whether an alpha may be exactly 0
    floor: ClassVar[Fraction] = Fraction(0)  # the least alpha that a fit may have
    expected_counts = staticmethod(kernel.expected_counts)

    def pseudo_counts(self, data: Data | Counts) -> list[Fraction]:
        """What is added to each category's expected count."""
        return [Fraction(0)] * data.categories

    def textbook_m_step(self, data: Data | Counts) -> MStep:
        """The exact M-step, as a function of (rows, r, alpha)."""
        raise NotImplementedError


class MaximumLikelihood(Method):
    """Minka's (2000) fixed point."""

    name, allows_zero, finds_maximum = "ml", True, True

    def textbook_m_step(self, data: Data | Counts) -> MStep:
        return textbook.m_step_ml


@dataclass(frozen=True)
class MaximumAPosteriori(Method):
    """The mode in log alpha under a Gamma prior (Holmes, Harris and Quince 2012)."""

    prior: GammaPrior = GammaPrior()  # noqa: RUF009 (it is frozen)
    name, setting, finds_maximum = "map", "prior", True

    def pseudo_counts(self, data: Data | Counts) -> list[Fraction]:
        return [self.prior.shape] * data.categories

    def textbook_m_step(self, data: Data | Counts) -> MStep:
        return partial(textbook.m_step_map, shape=self.prior.shape, rate=self.prior.rate)


class LeaveOneOut(Method):
    """Minka's (2000) leave-one-out step. Without the floor, it can make its own rows impossible."""

    name, has_objective, floor = "loo", False, Fraction(1, 10**8)
    expected_counts = staticmethod(kernel.leave_one_out_counts)

    def textbook_m_step(self, data: Data | Counts) -> MStep:
        return textbook.m_step_loo


class Smoothed(Method):
    """Each component's shares shrink towards the corpus's, as in Mochihashi's `sdm`."""

    name, setting = "smoothed", "strength"

    def pseudo_counts(self, data: Data | Counts) -> list[Fraction]:
        """They sum to the strength, which is the number of categories if none was given."""
        weights = background(data)
        unit = Fraction(self.strength or data.categories, sum(weights))
        return [unit * weight for weight in weights]

    def textbook_m_step(self, data: Data | Counts) -> MStep:
        return partial(textbook.m_step_smoothed, beta=self.pseudo_counts(data))


METHODS = {m.name: m for m in (MaximumLikelihood, MaximumAPosteriori, LeaveOneOut, Smoothed)}


def background(data: Data | Counts) -> list[int]:
    """Twice the number of rows that use each category, or 1 for none, so that it stays possible."""
    doubled: Counter[int] = Counter()
    for row, frequency in zip(data.rows, data.frequencies, strict=True):
        for k in row:
            doubled[k] += 2 * frequency
    return [doubled[k] or 1 for k in range(data.categories)]


def checked_method(name: str, prior: GammaPrior | None, strength: Number | None) -> Method:
    """The method of that name, with the setting that was given for it."""
    if name not in list(METHODS):
        raise InvalidValueError(
            f"the method must be one of {', '.join(METHODS)}, not {quote(name)}"
        )
    for setting, value in ("prior", prior), ("strength", strength):
        if value is not None and setting != METHODS[name].setting:
            [owner] = [other for other in METHODS if METHODS[other].setting == setting]
            raise InvalidValueError(f"a {setting} belongs to the method {owner}, not to {name}")
    if prior is not None:
        if not isinstance(prior, GammaPrior):
            raise InvalidTypeError(f"the prior must be a GammaPrior, not {quote(prior)}")
        return METHODS[name](prior=prior)
    if strength is not None:
        if not Fraction(1, 10**20) <= exact(strength, "the strength") <= 10**20:
            raise InvalidValueError(
                f"the strength must be from 1e-20 to 1e20, not {quote(strength)}"
            )
        return METHODS[name](strength=exact(strength))
    return METHODS[name]()


def checked_mixture(mixture: object) -> DirichletMixture:
    if not isinstance(mixture, DirichletMixture):
        raise InvalidTypeError(f"a model must be a DirichletMixture, not {quote(mixture)}")
    return mixture


def default_method(data: Data | Counts, prior: GammaPrior | None, strength: Number | None) -> str:
    """The method that a setting implies, or else the one that suits the data."""
    is_smoothed = prior is None and (strength is not None or is_like_text(data))
    return Smoothed.name if is_smoothed else MaximumAPosteriori.name


def is_like_text(data: Data | Counts) -> bool:
    """Whether there are many categories, and a row's next draw is often one that it has not had.

    Good (1953) estimates that chance by the share of the draws that are alone in their category.
    It is about 0.5 for news articles, and under 0.01 for most tables of taxa. Where it is high, a
    row is predicted mostly by its component's shares of rare categories, which need smoothing.
    """
    singletons = draws = 0
    for row, total, frequency in zip(data.rows, data.totals, data.frequencies, strict=True):
        singletons += frequency * countOf(row.values(), 1)
        draws += frequency * total
    return data.categories >= TEXT_CATEGORIES and singletons > TEXT_SINGLETONS * draws
