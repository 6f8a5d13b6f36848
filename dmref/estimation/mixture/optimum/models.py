"""A fit's model in three forms: floats for EM, rounded decimals for the user, and a `Point`."""

from decimal import MAX_PREC, ROUND_DOWN, Decimal, localcontext
from functools import reduce
from itertools import compress

from dmref.arithmetic import decimal_context
from dmref.distributions import DirichletMixture
from dmref.estimation.mixture.em.arithmetic import FLOATS, DecimalArithmetic, Values
from dmref.estimation.mixture.em.data import Data
from dmref.estimation.mixture.em.kernel import Model
from dmref.estimation.mixture.em.methods import Method
from dmref.estimation.mixture.em.step import EM
from dmref.estimation.mixture.optimum.objective import Component, Objective, Point

GUARD_DIGITS = 5  # the parameters get so many more digits than they are to be stationary to
POINT_DIGITS = 57  # enough to compare the objective at two points, whatever the counts

Boundaries = tuple[str | None, ...]


class Models:
    """EM on one data set, in floats and in Decimals, and the conversions between the forms."""

    def __init__(self, data: Data, method: Method, digits: int) -> None:
        self.data, self.method, self.digits = data, method, digits
        # A row's probability has some N K roundings, and Newton's step near a limit loses 8 digits.
        guard = GUARD_DIGITS + 8 + len(str(data.longest * data.categories))
        self.float_em = EM(data, method)
        self.decimal_em = EM(data, method, DecimalArithmetic(digits + guard))

    def rounded(self, model: Model) -> Model:
        """The model as the user gets it: heaviest component first, and weights that sum to 1."""
        order, digits = heaviest_first(model), self.digits + GUARD_DIGITS
        rest = [
            decimal_context(digits, ROUND_DOWN).create_decimal(model.weights[m]) for m in order[1:]
        ]
        first = reduce(decimal_context(MAX_PREC).subtract, rest, Decimal(1))
        alphas = []
        for m in order:
            alpha = self._with_zeros(model.alphas[m], digits)
            if (boundary := self._boundary(alpha)) in ("multinomial", "vertices"):
                alpha = self._with_total(alpha, self.finite_concentration(boundary), digits)
            alphas.append(alpha)
        return Model([first, *rest], alphas)

    def boundaries(self, model: Model) -> Boundaries:
        """The limit that each component of a rounded model has run to, if any."""
        return tuple(self._boundary(a) if w else None for w, a in zip(*model, strict=True))

    def floored(self, model: Model) -> Model:
        """The model for EM in Decimals, which keeps a tiny value in place of an alpha of 0."""
        floor = self.decimal_em.floor
        return Model(model.weights, [[a or floor for a in alpha] for alpha in model.alphas])

    def floats(self, model: Model, outside: float = 1) -> Model:
        """The model in floats.

        An A on a boundary goes to the end of the search's range, from where EM can bring it back,
        or else so many times `outside` that range.
        """
        em, alphas = self.float_em, []
        limits = {"multinomial": em.highest * outside, "vertices": em.lowest / outside}
        for alpha in model.alphas:
            if limit := limits.get(self._boundary(alpha) or ""):
                alpha = self._with_total(alpha, Decimal.from_float(limit), POINT_DIGITS)
            alphas.append([max(float(a), em.floor) for a in alpha])
        return Model(list(map(float, model.weights)), alphas)

    def point(self, model: Model) -> Point:
        """The `Point` of the components that have weight, with their zeros and boundaries fixed."""
        components, values, context = [], [], decimal_context(POINT_DIGITS)
        for weight, given in zip(*model, strict=True):
            if weight:
                alpha = self._with_zeros(given, POINT_DIGITS)
                boundary = self._boundary(alpha)
                anchor = alpha.index(max(alpha)) if boundary else None
                free = tuple(k for k, a in enumerate(alpha) if a and k != anchor)
                components.append(Component(boundary, free, anchor))
                values.append(context.create_decimal(weight))
                unit = 1 if anchor is None else alpha[anchor]
                values += [context.divide(alpha[k], unit) for k in free]
        objective = Objective(self.data, self.method.prior, tuple(components))
        return Point(objective, values, POINT_DIGITS)

    def at(self, point: Point, model: Model) -> Model:
        """The model in Decimals after its components that have weight have moved to a point."""
        moved = zip(*point.model, point.objective.components, strict=True)
        weights, alphas = [], []
        for weight, given in zip(*model, strict=True):
            if weight:
                weight, alpha, (boundary, _, _) = next(moved)
                if boundary:
                    alpha = self._with_total(
                        alpha, self.finite_concentration(boundary), point.digits
                    )
            elif prior := self.method.prior:
                alpha = [self.decimal_em.arithmetic.of(prior.shape / prior.rate)] * len(given)
            else:
                alpha = self._with_zeros(given, point.digits)
            weights.append(weight or Decimal(0))
            alphas.append(alpha)
        return Model(weights, alphas)

    def stays_on_boundaries(self, model: Model, objective: Objective) -> bool:
        """Whether a model has the objective's boundaries, and a step of EM would leave none."""
        boundaries, held = self.boundaries(model), [c.boundary for c in objective.components]
        if list(compress(boundaries, model.weights)) != held:
            return False
        before, zero = self.floats(model), self.float_em.floor
        after = self.float_em.step(before).following
        for boundary, old, new in zip(boundaries, before.alphas, after.alphas, strict=True):
            if boundary in ("multinomial", "vertices") and abs(sum(new) / sum(old) - 1) > 1e-3:
                return False
            if any(a == zero and b > zero for a, b in zip(old, new, strict=True)):
                return False
        return True

    def finite_concentration(self, boundary: str | None) -> Decimal:
        return finite_concentration(boundary, self.data.size, self.data.longest, self.digits)

    def _boundary(self, alpha: Values) -> str | None:
        """The boundary that a component has reached, if any. A prior keeps it from all of them."""
        if self.method.prior:
            return None
        if self.data.longest == 1 or len(alpha) - alpha.count(0) == 1:
            return "unidentified"
        with self.decimal_em.arithmetic.context():
            total = sum(alpha)
            if 2 * total > self.decimal_em.highest:
                return "multinomial"
            return "vertices" if 2 * total < 3 * self.decimal_em.lowest else None

    def _with_zeros(self, alpha: Values, digits: int) -> Values:
        """Decimals of so many digits, with 0 in place of the tiny value that EM holds for it."""
        tiny = FLOATS.tiny if isinstance(alpha[0], float) else self.decimal_em.arithmetic.tiny
        context = decimal_context(digits)
        least = context.scaleb(context.create_decimal(tiny), 9)
        return [a if a > least else Decimal(0) for a in map(context.create_decimal, alpha)]

    def _with_total(self, alpha: Values, total: Decimal, digits: int) -> Values:
        with localcontext(decimal_context(digits + GUARD_DIGITS)):
            scale = total / sum(alpha)
        return [decimal_context(digits).multiply(a, scale) for a in alpha]


def heaviest_first(model: Model) -> list[int]:
    return sorted(range(len(model.weights)), key=model.weights.__getitem__, reverse=True)


def finite_concentration(boundary: str | None, samples: int, longest: int, digits: int) -> Decimal:
    """A finite A for a limit, since no model holds an A of infinity or 0.

    For D samples of up to N draws, the log-likelihood differs from its limit by terms in D N^2 / A
    or D N A. At this A the two agree to more than so many digits. Where A has no effect, it is 1.
    """
    far = digits + 20 + len(str(samples * longest**2))
    exponent = {"multinomial": far, "vertices": -far}.get(boundary or "", 0)
    return Decimal(f"1e{exponent}")


def as_mixture(model: Model) -> DirichletMixture:
    return DirichletMixture(model.weights, [[a or 0 for a in v] for v in model.alphas])
