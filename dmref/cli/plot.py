"""Draw a distribution, a fit, or an implementation's accuracy. Needs matplotlib.

examples:
  dmref plot simplex --alpha 3,4,5 --n 12
  dmref plot heatmap counts.csv --model model
  dmref plot accuracy scipy -o scipy.pdf
"""

import argparse
import json
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from dmref import DirichletMultinomial
from dmref.arithmetic import FORMATS
from dmref.cli import paths, reading
from dmref.cli.progress import Meter
from dmref.errors import InvalidValueError
from dmref.files import check_writable, read_mixture
from dmref.files.source import load
from dmref.files.vocabulary import read_vocabulary

# `dmref.plots` is imported only in `run`, so that --help works, and quickly, without matplotlib.
# Each kind of picture has a function that reads its inputs, and returns the call that draws it.
Drawing = Callable[[], Any]
Prepare = Callable[[Any, argparse.Namespace], Drawing]

MODEL = "the prefix of a .lambda and .alphas pair, or a SAM or Easel file"
TOP = "how many categories to show (30)"
REPORT = "what `dmref {} --json` printed, or - for standard input"


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(title="pictures", metavar="KIND", dest="kind", required=True)

    def kind(name: str, prepare: Prepare, summary: str, example: str) -> Callable[..., object]:
        """Add a kind of picture, and return the function that adds its options."""
        description = f"Draw {summary}.\n\nexample:\n  {example}"
        layout, formats = parser.formatter_class, f"png, svg or pdf ({name}.png)"
        own = kinds.add_parser(name, help=summary, description=description, formatter_class=layout)
        own.add_argument("-o", "--output", type=paths.Output, metavar="FILE", help=formats)
        own.add_argument("--dpi", type=int, default=100, help="dots per inch (100)")
        own.set_defaults(prepare=prepare)
        if prepare in (_fitted, _alphas, _heatmap):
            reading.add_options(own)
        return own.add_argument

    example = "dmref plot simplex --alpha 0.5,0.5,0.5 --alpha 3,4,5 --n 12"
    add = kind("simplex", _simplex, "the pmf of three categories", example)
    add("--alpha", action="append", default=[], help="such as 3,4,5; may be repeated")
    add("--model", type=paths.ModelInput, help=MODEL)
    add("--n", required=True, help="the number of draws")
    add("--names", help="the three categories, such as red,green,blue")

    example = "dmref plot fitted saxony.csv --frequency families"
    add = kind("fitted", _fitted, "observed against fitted counts, and the multinomial", example)
    add("data", type=paths.Input, help="a file of counts")
    add("--model", type=paths.ModelInput, help=f"{MODEL} (default: fit one distribution)")
    add("--category", help="by name, or number from 1 (the commonest, or first of two)")

    example = "dmref plot alphas model --vocabulary words.txt"
    add = kind("alphas", _alphas, "each component's shares, or its alphas", example)
    add("model", type=paths.ModelInput, help=MODEL)
    add("--view", choices=["shares", "alphas"], default="shares", help="what to show (shares)")
    add("--data", type=paths.Input, metavar="FILE", help="the table of counts, for its names")
    add("--top", type=int, default=30, help=TOP)
    add("--surface", action="store_true", help="surfaces in place of heat maps")

    example = "dmref plot heatmap counts.csv --model model"
    add = kind("heatmap", _heatmap, "the samples' shares, grouped by component", example)
    add("data", type=paths.Input, help="a file of counts")
    add("--model", type=paths.ModelInput, required=True, help=MODEL)
    add("--top", type=int, default=30, help=TOP)

    example = "dmref fit -M 2 corpus.csv model --json | dmref plot trace -"
    add = kind("trace", _trace, "the log-likelihood after each step of EM", example)
    add("report", type=paths.Input, help=REPORT.format("fit"))

    example = "dmref select -M 1-5 corpus.csv --json | dmref plot selection -"
    add = kind("selection", _selection, "the criteria for the number of components", example)
    add("report", type=paths.Input, help=REPORT.format("select"))

    example = "dmref plot accuracy my_impl.py --dtype float32"
    add = kind("accuracy", _accuracy, "the correct digits of an implementation's logpmf", example)
    add("target", type=paths.Target, nargs="?", help="as for `dmref check` (scipy)")
    add("--exec", type=paths.Command, metavar="COMMAND", help="a program that speaks JSON lines")
    add("--dtype", choices=list(FORMATS), default="float64", help="(float64)")


def run(arguments: argparse.Namespace) -> int:
    with Meter("loading matplotlib"):
        from dmref import plots

    path = arguments.output or _free_name(arguments.kind)
    plots.canvas.checked_format(path, arguments.dpi)
    check_writable(path)
    draw = arguments.prepare(plots, arguments)
    with Meter(f"drawing {path}"):
        figure = draw()
        with warnings.catch_warnings(record=True) as caught:  # such as a letter no font has
            plots.save(figure, path, arguments.dpi)
    if caught:
        print(f"matplotlib: {caught[0].message}", file=sys.stderr)
    print(f"wrote {path}", file=sys.stderr)
    return 0


def _free_name(kind: str) -> str:
    """A name that no file has, since a file that the user did not name is never replaced."""
    names = (f"{kind}-{i}.png" if i > 1 else f"{kind}.png" for i in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _simplex(plots: Any, arguments: argparse.Namespace) -> Drawing:
    urns = [DirichletMultinomial(alpha.split(","), arguments.n) for alpha in arguments.alpha]
    mixtures = [read_mixture(arguments.model)] if arguments.model else []
    if not (urns or mixtures):
        raise InvalidValueError("the simplex needs --alpha or --model")
    names = arguments.names.split(",") if arguments.names else None
    return partial(plots.plot_simplex, *urns, *mixtures, n=arguments.n, names=names)


def _fitted(plots: Any, arguments: argparse.Namespace) -> Drawing:
    counts = reading.read(arguments.data, arguments)
    model = read_mixture(arguments.model) if arguments.model else None
    category = arguments.category
    if category and category.isdecimal() and category not in (counts.category_names or ()):
        if len(category) > 9 or not 1 <= int(category) <= counts.categories:
            raise InvalidValueError(f"--category must be a name, or 1 to {counts.categories}")
        category = int(category) - 1
    names = model.category_names if model else None
    ordered = counts.ordered_like(names, arguments.drop_new_categories)
    if ordered is not counts and isinstance(category, int) and counts.category_names:
        category = counts.category_names[category]  # the number was a place in the file
    return partial(plots.plot_fitted, ordered, model, category=category)


def _alphas(plots: Any, arguments: argparse.Namespace) -> Drawing:
    mixture = read_mixture(arguments.model)
    names = mixture.category_names
    if arguments.data:
        names = reading.read(arguments.data, arguments, like=mixture).category_names or names
    elif arguments.vocabulary:
        words = read_vocabulary(load(arguments.vocabulary, arguments.encoding))
        names = words[: mixture.categories]
    style = {"top": arguments.top, "surface": arguments.surface, "view": arguments.view}
    return partial(plots.plot_alphas, mixture, names, **style)


def _heatmap(plots: Any, arguments: argparse.Namespace) -> Drawing:
    model = read_mixture(arguments.model)
    counts = reading.read(arguments.data, arguments, like=model)
    return partial(plots.plot_heatmap, counts, model, top=arguments.top)


def _trace(plots: Any, arguments: argparse.Namespace) -> Drawing:
    report = _report(arguments.report, "trace", "dmref fit -M COMPONENTS")
    return partial(plots.plot_trace, report["trace"])


def _selection(plots: Any, arguments: argparse.Namespace) -> Drawing:
    report = _report(arguments.report, "models", "dmref select")
    return partial(plots.plot_selection, report["models"], criteria=report.get("best"))


def _report(path: str, key: str, command: str) -> dict[str, Any]:
    """What a command printed as JSON, which must have this key."""
    source = load(path)
    with suppress(ValueError, RecursionError):
        if isinstance(report := json.loads(source.text), dict) and key in report:
            return report
    raise source.error(f'is not JSON with "{key}", as `{command} --json` prints')


def _accuracy(plots: Any, arguments: argparse.Namespace) -> Drawing:
    from dmref.oracle.accuracy import accuracy_map

    target = arguments.target or (None if arguments.exec else "scipy")
    return lambda: plots.plot_accuracy(
        accuracy_map(target, arguments.dtype, command=arguments.exec)
    )
