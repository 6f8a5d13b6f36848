"""Reading and writing a model: finding its files, and keeping its names and settings with it."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from dmref.arithmetic import natural
from dmref.distributions import DirichletMixture
from dmref.errors import InvalidValueError
from dmref.files.atomic import write_together
from dmref.files.models import formats, side_files
from dmref.files.models.side_files import FitSettings as FitSettings
from dmref.files.source import PathLike, load, path_text

PAIR, EASEL = (".lambda", ".alphas"), ".mixdchlet"
SIDE_FILES = (side_files.NAMES, side_files.SETTINGS)


class Model(NamedTuple):
    mixture: DirichletMixture
    settings: FitSettings | None = None

    @property
    def category_names(self) -> tuple[str, ...] | None:
        return self.mixture.category_names


def read_mixture(path: PathLike) -> DirichletMixture:
    """The mixture in a SAM or Easel file, or in a pair named by its prefix or by either file."""
    return read_model(path).mixture


def read_model(path: PathLike) -> Model:
    """The mixture at this path, with the settings that it was fitted under if they are known."""
    path = path_text(path)
    prefix = prefix_of(path)
    pair = [_or_gzipped(prefix + suffix, path) for suffix in PAIR]
    is_easel = path.endswith(EASEL) and os.path.exists(path)
    # The pair comes first, since a corpus `ap` and its model `ap.lambda` may share a name.
    is_pair = prefix != path or any(map(os.path.exists, pair))
    if is_pair and not is_easel:
        sources = list(map(load, pair))
        mixture = formats.read_pair(*sources)
    elif path == "-" or os.path.exists(path):
        sources = [load(path)]
        mixture = formats.read_single_file(*sources)
    else:
        raise FileNotFoundError(f"there is no model {path}, nor {' and '.join(pair)}")
    names = side_files.read_names(prefix, mixture.categories) or mixture.category_names
    settings = side_files.read_settings(prefix, [source.text for source in sources])
    return Model(mixture.named(names), settings)


def write_mixture(
    mixture: DirichletMixture,
    prefix: PathLike,
    digits: int | None = None,
    *,
    names: Sequence[str] | None = None,
    settings: FitSettings | None = None,
) -> None:
    """Replace `prefix.lambda` and `prefix.alphas` together, or an Easel file `NAME.mixdchlet`.

    Numbers are rounded to `digits` significant digits. Without it, a decimal that ends is
    written in full, and any other to at least 40 digits. The categories' names, which are by
    default the mixture's own, and the settings go into files beside the model.
    """
    if digits is not None:
        digits = natural(digits, "digits")
    if digits == 0:
        raise InvalidValueError("digits must be at least 1, not 0")
    prefix = path_text(prefix)
    names = (mixture if names is None else mixture.named(names)).category_names
    if prefix.endswith(EASEL):
        numbers = formats.easel_texts(mixture, digits)
    else:
        numbers = formats.pair_texts(mixture, digits)
    texts = dict(zip(main_files(prefix), numbers, strict=True))
    texts |= side_files.texts(prefix, numbers, names, settings)
    write_together({path: text.encode() for path, text in texts.items()})


def prefix_of(path: str) -> str:
    return re.sub(r"\.(lambda|alphas)(\.gz)?$", "", path)


def main_files(prefix: str) -> list[str]:
    """The files that `write_mixture` puts the numbers in."""
    return [prefix] if prefix.endswith(EASEL) else [prefix + suffix for suffix in PAIR]


def files_written(prefix: str) -> list[str]:
    return main_files(prefix) + [prefix + suffix for suffix in SIDE_FILES]


def files_read(path: str) -> list[str]:
    """Every file that `read_model` looks for."""
    suffixes = (*PAIR, *(suffix + ".gz" for suffix in PAIR), *SIDE_FILES)
    return [path, *(prefix_of(path) + suffix for suffix in suffixes)]


def _or_gzipped(path: str, named: str) -> str:
    """The gzipped file, if there is one and the user named one or there is no plain file."""
    packed = path + ".gz"
    wanted = named.endswith(".gz") or not os.path.exists(path)
    return packed if wanted and os.path.exists(packed) else path
