"""10x Genomics: a Matrix Market file of genes by cells, with their names in two files beside it.

Cell Ranger writes `matrix.mtx`, `barcodes.tsv` and `features.tsv` (once `genes.tsv`). They may be
gzipped, and archives such as GEO put a prefix before each name.
"""

import os
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

from dmref.counts import Counts
from dmref.errors import InvalidValueError, listing
from dmref.files.formats import triples
from dmref.files.options import Format, Options, Reading, choose_part
from dmref.files.source import Source, load

MATRIX = re.compile(r"(.*)matrix\.mtx(?:\.gz)?", re.DOTALL)
SIDE_FILES = {"genes": "features", "features": "features", "barcodes": "barcodes"}


def matrix_in(folder: str) -> str:
    """The matrix in a folder, or in the one folder within it that is named for a genome."""
    for pattern in ("*matrix.mtx*", "*/*matrix.mtx*"):
        found = sorted(str(p) for p in Path(folder).glob(pattern) if MATRIX.fullmatch(p.name))
        if len({path.removesuffix(".gz") for path in found}) > 1:
            raise InvalidValueError(f"{folder} has several matrices; give one: {listing(found)}")
        if found:
            return found[0]
    raise InvalidValueError(f"{folder} is a folder, but has no matrix.mtx as a 10x folder does")


def side_files(matrix: str) -> dict[str, str]:
    """The paths of the "features" and the "barcodes" that lie beside a matrix."""
    if not (match := MATRIX.fullmatch(matrix)):
        return {}
    return {
        role: path
        for stem, role in SIDE_FILES.items()
        for path in (f"{match[1]}{stem}.tsv.gz", f"{match[1]}{stem}.tsv")
        if os.path.isfile(path)
    }


def _recognises(source: Source) -> bool:
    return triples.is_mtx(source) and (_has_10x_metadata(source) or _looks_like_10x(source))


def _has_10x_metadata(source: Source) -> bool:
    return bool(side_files(source.name)) or source.has_near_start("^%+metadata_json")


def _looks_like_10x(source: Source) -> bool:
    """Whether it has the name, and the order by column, that Cell Ranger 2 and STARsolo give it."""
    entries = [line.split() for _, line in islice(source.lines(), 1, 20_000)]
    if not MATRIX.fullmatch(source.name) or any(len(entry) != 3 for entry in entries):
        return False
    rows, columns = ([(len(entry[axis]), entry[axis]) for entry in entries] for axis in (0, 1))
    return columns == sorted(columns) and rows != sorted(rows)


def _read(source: Source, options: Options) -> Reading:
    if options.samples is None and not _has_10x_metadata(source) and _looks_like_10x(source):
        raise source.error(
            "may be a 10x matrix of genes by cells, away from its barcodes.tsv; pass "
            "--samples columns if each column is a sample, or --samples rows if each row is one"
        )
    counts, paths = triples.read_mtx(source, options).counts, side_files(source.name)
    if "barcodes" in paths:
        barcodes = _lines(paths["barcodes"], counts.categories, "columns", options)
        counts = replace(counts, category_names=tuple(cells[0] for cells in barcodes))
    if "features" not in paths:
        return Reading(counts, [], "columns")
    return _with_features(
        source, counts, _lines(paths["features"], len(counts), "rows", options), options
    )


def _lines(path: str, expected: int, axis: str, options: Options) -> list[list[str]]:
    source = load(path, options.encoding)
    lines = [line.split("\t") for _, line in source.lines(comments="")]
    if len(lines) != expected:
        raise source.error(f"has {len(lines):,} names, but the matrix has {expected:,} {axis}")
    return lines


def _with_features(
    source: Source, counts: Counts, features: list[list[str]], options: Options
) -> Reading:
    """The rows of one type of feature, such as genes, named by symbol, or by id where two tie."""
    # A feature's cells are its id, its symbol and its type. The last two may be missing.
    types = [cells[2] if len(cells) > 2 else "Gene Expression" for cells in features]
    label = choose_part(source, "label", types, options.label)
    kept = [i for i, kind in enumerate(types) if kind == label]
    symbols = [features[i][:2][-1] for i in kept]
    uses = Counter(symbols)
    names = (s if uses[s] == 1 else features[i][0] for i, s in zip(kept, symbols, strict=True))
    rows = tuple(counts.rows[i] for i in kept)
    counts = replace(counts, rows=rows, frequencies=(1,) * len(rows), sample_names=tuple(names))
    return Reading(counts, [label], "columns")


TENX = Format("10x", _recognises, _read, None, ("label",))
