"""`Real`: a number with no precision, which is rounded only when it is looked at."""

from __future__ import annotations

import math
import numbers
import operator
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dmref.arithmetic import rounding
from dmref.arithmetic.expressions import algebra, refinement
from dmref.arithmetic.expressions.algebra import Term
from dmref.arithmetic.expressions.hashing import rational_hash
from dmref.arithmetic.expressions.nodes import Node, Program, constant, flatten, rebuild
from dmref.arithmetic.expressions.symbolic import NotExact, OverBudget, size
from dmref.arithmetic.formats import FLOAT64, BinaryFormat
from dmref.arithmetic.inputs import Number, exact, whole
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.printing import format_number
from dmref.errors import (
    DmrefError,
    InvalidTypeError,
    InvalidValueError,
    NotRationalError,
    TooLargeError,
)


def term_of(value: Any) -> Term:
    """The expression behind a number, or the float itself if it is infinite."""
    if isinstance(value, Real):
        return value._term
    try:
        return constant(exact(value))
    except InvalidValueError:
        if value in (math.inf, -math.inf):
            return float(value)
        raise


def wrap(term: Term) -> Real:
    """The `Real` for an expression."""
    real = object.__new__(Real)
    real._term = term
    return real


def _arithmetic(operation: Callable[[Term, Term], Term]) -> Callable[[Real, Number], Real]:
    def method(self: Real, other: Any) -> Any:
        try:
            term = term_of(other)
        except InvalidTypeError:
            return _elementwise(method, self, other, object)
        return wrap(operation(self._term, term))

    return method


def _comparison(holds: Callable[[int, int], bool]) -> Callable[[Real, object], bool]:
    def method(self: Real, other: Any) -> Any:
        if not hasattr(other, "__float__") or getattr(other, "ndim", 0) > 0:
            return _elementwise(method, self, other, bool)
        if not isinstance(other, Real) and other != other:  # NaN, which is only ever unequal
            return holds is operator.ne
        return holds(algebra.compare(self._term, term_of(other)), 0)

    return method


def _elementwise(method: Callable[[Real, Any], Any], real: Real, array: Any, dtype: type) -> Any:
    """The method applied to each entry of a NumPy array; NotImplemented for other operands."""
    if not hasattr(array, "flat"):
        return NotImplemented
    result = array.astype(dtype)
    result.flat = [method(real, entry) for entry in array.flat]
    return result


class Real:
    """An exact real number, or plus or minus infinity. Every digit that it shows is right.

    >>> third = Real(1) / 3
    >>> third.log().to_decimal(25)
    Decimal('-1.098612288668109691395245')
    >>> third.log().exp() == Real("1/3"), f"{third:.3e}"
    (True, '3.333e-01')
    """

    __slots__ = ("_term",)
    _term: Term

    def __init__(self, value: Number = 0) -> None:
        self._term = term_of(value)

    __add__ = __radd__ = _arithmetic(lambda a, b: algebra.add([a, b]))
    __sub__ = _arithmetic(algebra.subtract)
    __rsub__ = _arithmetic(lambda a, b: algebra.subtract(b, a))
    __mul__ = __rmul__ = _arithmetic(lambda a, b: algebra.multiply([(a, 1), (b, 1)]))
    __truediv__ = _arithmetic(lambda a, b: algebra.multiply([(a, 1), (b, -1)]))
    __rtruediv__ = _arithmetic(lambda a, b: algebra.multiply([(b, 1), (a, -1)]))
    __pow__ = _arithmetic(algebra.power)
    __rpow__ = _arithmetic(lambda a, b: algebra.power(b, a))
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __floordiv__(self, other: Number) -> int:
        return math.floor(self / other)

    def __rfloordiv__(self, other: Number) -> int:
        return Real(other) // self

    def __mod__(self, other: Number) -> Real:
        return self - Real(other) * (self // other)

    def __rmod__(self, other: Number) -> Real:
        return Real(other) % self

    def __divmod__(self, other: Number) -> tuple[int, Real]:
        return self // other, self % other

    def __neg__(self) -> Real:
        return wrap(algebra.negate(self._term))

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return wrap(algebra.absolute(self._term))

    def __bool__(self) -> bool:
        return self.sign() != 0

    def sign(self) -> int:
        """-1, 0 or 1."""
        return algebra.sign(self._term)

    @property
    def real(self) -> Real:
        return self

    @property
    def imag(self) -> int:
        return 0

    def conjugate(self) -> Real:
        return self

    def is_finite(self) -> bool:
        return isinstance(self._term, Node)

    def log(self) -> Real:
        """The natural log; that of 0 is minus infinity."""
        return wrap(algebra.log(self._term))

    def log1p(self) -> Real:
        """log(1 + self), which stays quick when self is as small as 1e-1000000."""
        return wrap(algebra.log1p(self._term))

    def exp(self) -> Real:
        return wrap(algebra.exp(self._term))

    def sqrt(self) -> Real:
        return self ** Fraction(1, 2)

    def to_fraction(self) -> Fraction:
        """The exact value, where it is known to be rational and is not too long to write."""
        try:
            return refinement.rational(self._finite())
        except OverBudget:
            raise TooLargeError(
                f"the exact value is past the limit of {refinement.MAX_EXACT_BITS:,} bits; "
                "use to_decimal(digits) for as many right digits as you need"
            ) from None
        except NotExact:
            message = "the value is not known to be rational; use to_decimal(digits)"
            raise NotRationalError(message) from None

    def to_decimal(self, digits: int = 17) -> Decimal:
        """So many significant digits, rounded half to even."""
        if isinstance(self._term, float):
            return Decimal.from_float(self._term)
        return rounding.to_decimal(self._term, whole(digits, "digits"))

    def to_float(self, kind: BinaryFormat = FLOAT64) -> float:
        """The nearest number of a binary format, subnormals and overflow included."""
        return self._term if isinstance(self._term, float) else rounding.to_binary(self._term, kind)

    def to_mpf(self, bits: int) -> Any:
        """The nearest mpf of so many bits. `mpmath.mpf(real)` uses the current precision."""
        return rounding.to_mpf(self._term, bits)

    def enclosure(self, bits: int) -> Interval:
        """An interval that holds the number and is no wider than 2^-bits of its size."""
        return refinement.tight_enclosure(self._finite(), bits, accuracy=bits)

    def _finite(self) -> Node:
        if isinstance(self._term, float):
            raise NotRationalError(f"the value is {self._term}; use float() or to_decimal(digits)")
        return self._term

    def _mpmath_(self, bits: int, rounding_mode: str) -> Any:
        return rounding.to_mpf_operand(self._term, bits)

    __array_priority__ = 100  # NumPy then leaves each operator to Real, which is exact

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The nearest float, for NumPy's functions. Only NumPy calls this, so it is loaded."""
        return sys.modules["numpy"].array(float(self), dtype)

    def __float__(self) -> float:
        return self.to_float()

    def __floor__(self) -> int:
        return rounding.floor(self._finite())

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __trunc__(self) -> int:
        return math.ceil(self) if self.sign() < 0 else math.floor(self)

    __int__ = __trunc__

    def __round__(self, places: int | None = None) -> int | Fraction:
        units = rounding.in_units(self._finite(), places or 0)
        return units if places is None else units / Fraction(10) ** places

    def __format__(self, specification: str) -> str:
        if isinstance(self._term, float):
            return format(self._term, specification)
        return format_number(self._term, specification)

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        if isinstance(self._term, float):
            return f"Real({self._term})"
        with suppress(NotExact):
            value = refinement.rational(self._term, 4_096)
            if size(value) <= 128:
                return f"Real({value})" if value.denominator == 1 else f"Real('{value}')"
        with suppress(DmrefError):
            return f"Real(~{self:#})"
        return "Real(undecided)"

    def __hash__(self) -> int:
        # Equal numbers must hash alike across types, as int, float and Fraction do.
        with suppress(NotRationalError):
            try:
                return hash(self.to_fraction())
            except TooLargeError:
                with suppress(NotExact):
                    return rational_hash(self._finite(), self.sign())
        return hash(float(self))

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._term, float):
            return Real, (self._term,)
        return _unpickle, (flatten(self._term),)


numbers.Real.register(Real)  # pytest.approx, for one, asks this before it allows a tolerance


def _unpickle(program: Program) -> Real:
    return wrap(rebuild(program))


def total(terms: Iterable[Number]) -> Real:
    """The sum, as one node: quicker than `sum`, which gives the same number."""
    return wrap(algebra.add([term_of(term) for term in terms]))


def product(factors: Iterable[Number]) -> Real:
    return wrap(algebra.multiply([(term_of(factor), 1) for factor in factors]))


def normalise(terms: Iterable[Number]) -> tuple[Real, ...]:
    """Each term over their sum. The parts are known to sum to 1, however long their formulas."""
    reals = list(map(Real, terms))
    whole = total(reals)
    return tuple(real / whole for real in reals)
