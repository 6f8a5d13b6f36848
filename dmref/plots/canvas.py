"""What the pictures share: colours, labels that stay text, and saving."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from numpy.typing import NDArray

from dmref.errors import InvalidValueError, quote
from dmref.files.atomic import write_bytes
from dmref.files.source import PathLike
from dmref.text import printable

Array = NDArray[Any]

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#cccccc"
LONGEST_LABEL = 32


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout=ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.08))


def open_frame(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)


def label(name: object, longest: int = LONGEST_LABEL) -> str:
    r"""A user's name as matplotlib will show it literally, and short enough to fit.

    >>> print(label("$5 to $9"))
    \$5 to \$9
    """
    text = printable(str(name))
    if len(text) > longest:  # keep both ends, since a taxon's own name is the last of its lineage
        text = f"{text[: longest // 3]}…{text[longest // 3 + 1 - longest :]}"
    return text.replace("$", r"\$")


def category_labels(names: Sequence[str] | None, categories: int, stem: str = "") -> list[str]:
    if names is None:
        return [f"{stem}{k + 1}" for k in range(categories)]
    if len(names) != categories:
        raise InvalidValueError(f"there are {len(names):,} names for {categories:,} categories")
    return list(map(label, names))


def checked_format(path: PathLike, dpi: int) -> str:
    """The format that the path ends in, if a picture can be saved so."""
    if not 10 <= dpi <= 1_200:
        raise InvalidValueError(f"dpi must be from 10 to 1,200, not {quote(dpi)}")
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FigureCanvasBase.get_supported_filetypes():
        raise InvalidValueError(f"{quote(str(path))} must end in a format, such as .png or .pdf")
    return ending


def save(figure: Figure, path: PathLike, dpi: int = 100) -> None:
    """Replace a file by this picture, in the format that its name ends in."""
    content = io.BytesIO()
    figure.savefig(content, format=checked_format(path, dpi), dpi=dpi)
    write_bytes(path, content.getvalue())
