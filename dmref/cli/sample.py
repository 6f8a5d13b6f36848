"""Draw count vectors, or a synthetic corpus from a mixture.

The same seed gives the same draws on every machine. The dirichlet family writes shares, the urn
its colours in the order drawn, and the restaurant its table sizes, one draw to a line.

examples:
  dmref sample --alpha 3,4,5 --n 6 --size 10 --seed 1
  dmref sample --weights 0.6,0.4 --alphas '8,1,1;1,2,6' --n 20 --longest 80 --size 200 \\
      --seed 1 --output corpus.csv --labels labels.txt
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from dmref import BetaBinomial, ChineseRestaurant, Dirichlet, DirichletMixture, PolyaUrn, files
from dmref.arithmetic import natural
from dmref.cli import parameters, paths
from dmref.distributions.sampler_choice import METHODS
from dmref.distributions.sampling.stream import Stream
from dmref.distributions.urn import check_draws
from dmref.errors import InvalidValueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parameters.add_options(parser)
    add = parser.add_argument
    add("--size", type=int, default=1, help="how many draws (default 1)")
    add("--seed", type=int, help="by default a fresh one, which is reported")
    add("--method", choices=METHODS, default="auto", help="urn is exact")
    add("--longest", type=int, help="a mixture's totals vary from --n to this")
    add("-o", "--output", type=paths.Output, default="-", help="a file, or - for standard output")
    add("--format", choices=files.WRITABLE, default="csv", help="for count vectors")
    add("--labels", type=paths.Output, help="a file for each row's true component, counted from 1")


def run(arguments: argparse.Namespace) -> int:
    given = parameters.Given(arguments, list(parameters.PARAMETERS))
    source = given.distribution()
    needs_total = isinstance(source, DirichletMixture | PolyaUrn)
    n = given.call(lambda n: natural(n, "n"), "sampling") if needs_total else 0
    given.check_all_used()
    if not isinstance(source, DirichletMixture) and (arguments.labels or arguments.longest):
        raise InvalidValueError("--labels and --longest are for mixtures")
    if arguments.size < 1:
        raise InvalidValueError(f"--size must be at least 1, not {arguments.size}")
    if arguments.seed is None:
        arguments.seed = Stream().bits(32)
        print(f"seed {arguments.seed}", file=sys.stderr)
    if isinstance(source, Dirichlet | ChineseRestaurant | PolyaUrn):
        _write_lines(arguments.output, _other_draws(source, n, arguments.size, arguments.seed))
    else:
        files.write_counts(_count_vectors(source, n, arguments), arguments.output, arguments.format)
    return 0


def _count_vectors(source: Any, n: int, arguments: argparse.Namespace) -> Sequence[Sequence[int]]:
    size, seed, method = arguments.size, arguments.seed, arguments.method
    if not isinstance(source, DirichletMixture):
        vectors = source.joint if isinstance(source, BetaBinomial) else source
        return list(vectors.sample(size, seed, method=method))
    longest = n if arguments.longest is None else arguments.longest
    if longest < n:
        raise InvalidValueError(f"--longest must be at least --n, not {longest}")
    check_draws(size * source.categories)
    stream = Stream(seed, "totals")
    totals = [n + stream.below(longest - n + 1) for _ in range(size)]
    rows, labels = source.sample(totals, seed=seed, method=method)
    if arguments.labels:
        _write_lines(arguments.labels, ([label + 1] for label in labels))
    return rows


def _other_draws(
    source: Dirichlet | ChineseRestaurant | PolyaUrn, n: int, size: int, seed: int
) -> Sequence[Sequence[object]]:
    if not isinstance(source, PolyaUrn):
        return source.sample(size, seed)
    check_draws(size * (n + 1))
    stream = Stream(seed)
    return [source.run(n, stream.below) for _ in range(size)]


def _write_lines(path: str, draws: Iterable[Sequence[object]]) -> None:
    files.write_text(path, "".join(",".join(map(str, draw)) + "\n" for draw in draws))
