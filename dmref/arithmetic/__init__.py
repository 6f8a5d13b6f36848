"""Exact inputs, enclosures and `Real`: everything that makes a printed digit right."""

from dmref.arithmetic.formats import FLOAT64, FORMATS, BinaryFormat
from dmref.arithmetic.inputs import Number, as_list, exact, natural, probability, whole
from dmref.arithmetic.interval import Interval, TooWide
from dmref.arithmetic.real import Real, normalise, product, total
from dmref.arithmetic.rounding import as_decimal, bits_for, decimal_context
from dmref.arithmetic.special.functions import (
    enclosed,
    factorial,
    gamma,
    gauss_sum,
    hypergeometric_sum,
    multinomial_coefficient,
    rising,
    rising_product,
)
from dmref.arithmetic.special.harmonic import harmonic, weighted_harmonic
from dmref.arithmetic.special.weighted_rising import weighted_rising
from dmref.arithmetic.vector import Vector, rational_total, show

__all__ = [
    "FLOAT64",
    "FORMATS",
    "BinaryFormat",
    "Interval",
    "Number",
    "Real",
    "TooWide",
    "Vector",
    "as_decimal",
    "as_list",
    "bits_for",
    "decimal_context",
    "enclosed",
    "exact",
    "factorial",
    "gamma",
    "gauss_sum",
    "harmonic",
    "hypergeometric_sum",
    "multinomial_coefficient",
    "natural",
    "normalise",
    "probability",
    "product",
    "rational_total",
    "rising",
    "rising_product",
    "show",
    "total",
    "weighted_harmonic",
    "weighted_rising",
    "whole",
]
