"""The Dirichlet-multinomial distribution and its mixtures, with every digit right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dmref.arithmetic import Real
from dmref.distributions import (
    BetaBinomial,
    ChineseRestaurant,
    Dirichlet,
    DirichletMixture,
    DirichletMultinomial,
    Multinomial,
    PolyaUrn,
)
from dmref.errors import (
    DmrefError,
    InvalidTypeError,
    InvalidValueError,
    NotRationalError,
    TooLargeError,
    UndecidedError,
)

if TYPE_CHECKING:
    from dmref.counts import Counts as Counts
    from dmref.estimation.mixture import em_step as em_step
    from dmref.estimation.mixture import fit_mixture as fit_mixture
    from dmref.estimation.mixture import score as score
    from dmref.estimation.mixture import select as select
    from dmref.estimation.prior import GammaPrior as GammaPrior
    from dmref.estimation.single import Fit as Fit
    from dmref.estimation.single import fit as fit
    from dmref.estimation.single import fit_moments as fit_moments
    from dmref.estimation.single import sample_posterior as sample_posterior
    from dmref.files import read_counts as read_counts
    from dmref.files import read_mixture as read_mixture
    from dmref.files import read_model as read_model
    from dmref.files import write_counts as write_counts
    from dmref.files import write_mixture as write_mixture
    from dmref.oracle.checking import check as check
    from dmref.oracle.inputs import grade as grade

__version__ = "0.2.0"

# These load on first use, so that a program which wants one pmf does not wait for the rest.
_LAZY = {
    "em_step": "dmref.estimation.mixture",
    "fit_mixture": "dmref.estimation.mixture",
    "score": "dmref.estimation.mixture",
    "select": "dmref.estimation.mixture",
    "check": "dmref.oracle.checking",
    "grade": "dmref.oracle.inputs",
    "Counts": "dmref.counts",
    "Fit": "dmref.estimation.single",
    "fit": "dmref.estimation.single",
    "fit_moments": "dmref.estimation.single",
    "GammaPrior": "dmref.estimation.prior",
    "sample_posterior": "dmref.estimation.single",
    "read_counts": "dmref.files",
    "read_mixture": "dmref.files",
    "read_model": "dmref.files",
    "write_counts": "dmref.files",
    "write_mixture": "dmref.files",
}

__all__ = [
    "BetaBinomial",
    "ChineseRestaurant",
    "Dirichlet",
    "DirichletMixture",
    "DirichletMultinomial",
    "DmrefError",
    "InvalidTypeError",
    "InvalidValueError",
    "Multinomial",
    "NotRationalError",
    "PolyaUrn",
    "Real",
    "TooLargeError",
    "UndecidedError",
]
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name in ("plots", "strategies", "testing", "textbook"):
        return import_module(f"dmref.{name}")
    if name not in _LAZY:
        raise AttributeError(f"module 'dmref' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
