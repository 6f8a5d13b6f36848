"""A case: one question that is put to an implementation."""

from dataclasses import dataclass, field

from dmref.distributions import DirichletMixture
from dmref.oracle.cases.arguments import Arguments, flattened
from dmref.oracle.cases.domain import Domain


@dataclass(frozen=True)
class Case:
    operation: str
    regime: str
    label: str
    arguments: Arguments
    bug: str = ""  # the bug that it looks for
    source: DirichletMixture | None = field(default=None, repr=False)  # what made its rows
    released: bool = False  # version 0.1.0 asked it, so a baseline of that version knows it

    @property
    def name(self) -> str:
        return f"{self.operation}/{self.regime}/{self.label}"

    @property
    def n(self) -> int:
        given = self.arguments
        rows = given.get("rows", [given.get("x", [])])
        return int(given.get("n", max(map(sum, rows))))

    @property
    def alphas(self) -> list[float]:
        """Every alpha in the case, whatever it is called."""
        return flattened([self.arguments.get(name, []) for name in ("alpha", "alphas", "a", "b")])

    def is_within(self, domain: Domain) -> bool:
        """Whether it may be asked. Only their own regimes have zeros, subnormals and negatives."""
        floors = {"zeros": 0.0, "subnormal": domain.dtype.smallest_subnormal}
        floor = floors.get(self.regime, domain.dtype.smallest_normal)
        k = self.arguments.get("k", 0)
        supported = min(self.arguments.get("x", [k, self.n - k])) >= 0
        return (
            0 <= self.n <= domain.largest_n
            and all(floor <= alpha <= domain.largest_alpha for alpha in self.alphas)
            and (supported or self.regime == "off-support")
            and domain.dtype.smallest_normal <= self.arguments.get("q", 0.5) < 1
        )
