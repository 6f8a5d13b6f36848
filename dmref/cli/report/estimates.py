"""A fit's parameters as text, each with only the digits that are known of it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from dmref.arithmetic import Real
from dmref.estimation.mixture import MixtureFit
from dmref.estimation.mixture.result import ERROR_DIGITS
from dmref.estimation.mixture.telling import float_shares
from dmref.text import number

Record = dict[str, object]


class Estimates:
    """A fit's parameters as text.

    With a proof, any number of digits is known; without one, those estimated to be settled.
    A run that did not converge claims no optimum, and shows its model as it stands.
    Each method takes component m and category k from 0, and gives None where no digit is known.
    """

    def __init__(self, fit: MixtureFit, digits: int) -> None:
        self.fit, self._undetermined = fit, set(fit.undetermined)
        self.digits = digits
        if fit.converged and fit.settled_digits is not None:
            self.digits = min(digits, fit.settled_digits)
        self.names = category_names(fit)

    def weight(self, m: int) -> str | None:
        if self.fit.mixture.weights[m] in (0, 1):
            return str(self.fit.mixture.weights[m])
        return number(self.fit.weights[m], self.digits) if self._knows("weight", m) else None

    def concentration(self, m: int) -> str | None:
        if not self._knows("concentration", m):
            return None
        return number(self.fit.concentrations[m], self.digits)

    def share(self, m: int, k: int) -> str | None:
        return number(self.fit.shares[m][k], self.digits) if self._knows("share", m, k) else None

    def alpha(self, m: int, k: int) -> str | None:
        """The text of alpha_mk, or None on a boundary."""
        if self.fit.boundaries[m] or not self._knows("concentration", m):
            return None
        return number(self.fit.alphas[m][k], self.digits) if self._knows("share", m, k) else None

    def composition(self, most: int | None = None, errors: bool = True) -> list[Record]:
        """Each component's categories, ranked by the size of their difference from the whole.

        The standard errors can take as long as the fit did.
        """
        records = []
        for m, ranking in self._rankings().items():
            for rank, k in enumerate(ranking[:most], 1):
                record: Record = {"component": m + 1, "rank": rank, "category": self.names[k]}
                record["share"] = self.share(m, k)
                if errors:
                    record["standard_error"] = self._share_error(m, k)
                records.append(record | self._comparison(m, k) | {"alpha": self.alpha(m, k)})
        return records

    @cached_property
    def live(self) -> list[int]:
        """The components that have not emptied."""
        return [m for m, weight in enumerate(self.fit.mixture.weights) if weight]

    def _knows(self, kind: str, m: int, k: int | None = None) -> bool:
        return self.digits > 0 and m in self.live and (kind, m, k) not in self._undetermined

    def _share_error(self, m: int, k: int) -> str | None:
        errors = self.fit.share_errors[m] if self.fit.share_errors else None
        return number(errors[k], ERROR_DIGITS) if errors and self._knows("share", m, k) else None

    def _comparison(self, m: int, k: int) -> Record:
        if not all(self._knows("weight", j) and self._knows("share", j, k) for j in self.live):
            return {"overall": None, "difference": None}
        overall = self.fit.overall_shares[k]
        difference = _difference(self.fit.shares[m][k], overall, self.digits)
        return {"overall": number(overall, self.digits), "difference": difference}

    def _rankings(self) -> dict[int, list[int]]:
        """Each component's categories by their difference from the whole, and then by share."""
        mixture, categories = self.fit.mixture, range(len(self.names))
        weights = list(map(float, mixture.weights))
        shares = {m: float_shares(mixture.alphas[m]) for m in self.live}
        overall = [sum(weights[m] * shares[m][k] for m in self.live) for k in categories]

        def ranking(own: list[float]) -> list[int]:
            return sorted(categories, key=lambda k: (-abs(own[k] - overall[k]), -own[k]))

        return {m: ranking(shares[m]) for m in self.live}


def category_names(fit: MixtureFit) -> Sequence[str]:
    return fit.counts.category_names or [str(k + 1) for k in range(fit.counts.categories)]


def _difference(first: Real, second: Real, digits: int) -> str:
    """The difference, to the last decimal place that both have, since common digits cancel.

    >>> _difference(Real("0.1234567"), Real("0.12"), 4), _difference(Real(2), Real(2), 4)
    ('0.0035', '0')
    """
    larger = max(first.to_decimal(digits), second.to_decimal(digits))
    unit = Fraction(10) ** (larger.adjusted() + 1 - digits)
    units = round((first - second) / unit)
    return number(units * unit, len(str(abs(units))))
