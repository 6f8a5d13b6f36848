"""The options that name a distribution, shared by `eval` and `sample`.

An option has the name of the library's parameter, so a call is made by matching names.
"""

import argparse
import inspect
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import dmref
from dmref.arithmetic import Real, exact
from dmref.cli import paths
from dmref.errors import InvalidValueError
from dmref.files import read_mixture

FAMILIES: dict[str, Callable[..., Any]] = {
    "dirichlet-multinomial": dmref.DirichletMultinomial,
    "beta-binomial": dmref.BetaBinomial,
    "multinomial": dmref.Multinomial,
    "dirichlet": dmref.Dirichlet,
    "urn": dmref.PolyaUrn,
    "mixture": dmref.DirichletMixture,
    "restaurant": dmref.ChineseRestaurant,
}
IMPLIED_BY = {
    "model": "mixture",
    "weights": "mixture",
    "alpha": "dirichlet-multinomial",
    "a": "beta-binomial",
    "shares": "dirichlet-multinomial",
    "share": "beta-binomial",
    "p": "multinomial",
    "concentration": "restaurant",
}
PARAMETERS = {
    "alpha": "the weights of the categories, such as 3,0.5,1/3",
    "n": "the number of draws",
    "a": "the beta-binomial's first parameter",
    "b": "its second",
    "p": "the multinomial's shares, or the point of a Dirichlet's density",
    "weights": "a mixture's weights",
    "alphas": "a mixture's components, such as '3,1;1,3'",
    "model": "a mixture's model file, in place of --weights and --alphas",
    "shares": "the mean shares, with --concentration or --rho in place of --alpha",
    "share": "the mean share of successes, likewise in place of --a and --b",
    "concentration": "A, the sum of alpha; alone, it is the restaurant's",
    "rho": "1 / (1 + A), the correlation of two draws",
}
SCALARS = {"n", "a", "b", "concentration", "k", "q", "order", "level", "value", "tables"}
SCALARS |= {"share", "rho"}
NESTED = {"alphas", "groups"}


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the distribution")
    group.add_argument("--family", choices=FAMILIES, help="by default, what the options imply")
    for name, meaning in PARAMETERS.items():
        kind = paths.ModelInput if name == "model" else str
        group.add_argument(f"--{name}", type=kind, help=meaning)
    group.add_argument(
        "--floats",
        action="store_true",
        help="round each number to float64 first, as a program would; otherwise 0.1 is 1/10",
    )


class Given:
    """The options that were given, and which of them have been used."""

    def __init__(self, arguments: argparse.Namespace, names: list[str]) -> None:
        self.texts = {name: text for name in names if (text := vars(arguments)[name]) is not None}
        self.values: dict[str, Any] = {}
        self.category_names: tuple[str, ...] | None = None
        self._floats: bool = arguments.floats
        self._used: set[str] = set()
        implied = (family for name, family in IMPLIED_BY.items() if name in self.texts)
        self.family: str = arguments.family or next(implied, "dirichlet-multinomial")

    def get(self, name: str) -> Any:
        self._used.add(name)
        return self.peek(name)

    def peek(self, name: str) -> Any:
        """The option's value, without counting it as used."""
        if name not in self.values:
            self.values[name] = self._parse(name, self.texts[name])
        return self.values[name]

    def distribution(self) -> Any:
        if self.family == "mixture" and "model" in self.texts:
            self._used.add("model")
            mixture = read_mixture(self.texts["model"])
            self.category_names = mixture.category_names
            return mixture
        build = FAMILIES[self.family]
        if "share" in self.texts or "shares" in self.texts:
            constructor = "from_rho" if "rho" in self.texts else "from_concentration"
            build = getattr(build, constructor, build)
        return self.call(build, f"the {self.family}")

    def call(self, function: Callable[..., Any], label: str) -> Any:
        """The function's result, with each parameter taken from the option of the same name."""
        arguments = {}
        for name, parameter in inspect.signature(function).parameters.items():
            if name in self.texts or name in self.values:
                arguments[name] = self.get(name)
            elif parameter.default is parameter.empty:
                raise InvalidValueError(f"{label} needs --{name}")
        return function(**arguments)

    def check_all_used(self) -> None:
        if unused := sorted(self.texts.keys() - self._used):
            option = unused[0].replace("_", "-")
            raise InvalidValueError(f"--{option} has no meaning here, for the {self.family}")

    def _parse(self, name: str, text: str) -> Any:
        if name in SCALARS:
            return self._number(name, text)
        if name in NESTED:
            return [self._vector(name, part) for part in text.split(";")]
        return self._vector(name, text)

    def _vector(self, name: str, text: str) -> list[Fraction] | dict[Fraction, Fraction]:
        """Numbers between commas or spaces, or category:count pairs."""
        words = text.split(",") if "," in text else text.split()
        if ":" not in text:
            return [self._number(name, word) for word in words]
        pairs = [word.partition(":")[::2] for word in words]
        counts = {self._number(name, k): self._number(name, count) for k, count in pairs}
        if len(counts) < len(pairs):
            raise InvalidValueError(f"--{name} names a category twice")
        return counts

    def _number(self, name: str, text: str) -> Any:
        value = exact(text, f"--{name}")
        if self._floats:
            value = exact(float(Real(value)), f"--{name} as a float")
        return value.numerator if value.denominator == 1 else value
