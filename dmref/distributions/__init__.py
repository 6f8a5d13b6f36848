"""The mathematics of `dmref.textbook`, at any size. Start at `dirichlet_multinomial.py`."""

from dmref.distributions.dirichlet import Dirichlet
from dmref.distributions.dirichlet_multinomial import BetaBinomial, DirichletMultinomial
from dmref.distributions.mixture import DirichletMixture
from dmref.distributions.multinomial import Multinomial
from dmref.distributions.restaurant import ChineseRestaurant
from dmref.distributions.urn import PolyaUrn

__all__ = [
    "BetaBinomial",
    "ChineseRestaurant",
    "Dirichlet",
    "DirichletMixture",
    "DirichletMultinomial",
    "Multinomial",
    "PolyaUrn",
]
