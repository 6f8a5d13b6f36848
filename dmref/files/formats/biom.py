"""BIOM tables of features by samples: version 1 in JSON, version 2 in HDF5, and QIIME 2's `.qza`.

A `.qza` file is a zip archive. That of a feature table holds a BIOM file.
"""

import io
import json
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from dmref.counts import Counts
from dmref.errors import DmrefError, quote
from dmref.files import numerals
from dmref.files.options import Format, Options, Reading
from dmref.files.source import HDF5, Source

Entries = Iterable[Sequence[Any]]  # a feature's place, a sample's place, and the count


def _is_biom(source: Source) -> bool:
    return source.binary.startswith(HDF5) or source.has_near_start(r'\A\s*\{\s*"')


def _is_qza(source: Source) -> bool:
    return b"/metadata.yaml" in source.binary


def _read_biom(source: Source, options: Options) -> Reading:
    return Reading(_from_hdf5(source) if source.binary else _from_json(source), [], "columns")


def _read_qza(source: Source, options: Options) -> Reading:
    with source.parsed_as("a QIIME 2 artifact"):
        archive = source.archive()
        members = {name.partition("/")[2]: name for name in archive.namelist()}
        if "data/feature-table.biom" not in members:
            kind = re.findall(r"(?m)^type: *(\S*)", archive.read(members["metadata.yaml"]).decode())
            raise source.error(f"holds {quote(kind[0])}, where a FeatureTable[Frequency] is due")
        table = Source(source.name, "", archive.read(members["data/feature-table.biom"]))
    return _read_biom(table, options)


def _from_json(source: Source) -> Counts:
    with source.parsed_as("a BIOM table in JSON"):
        table = json.loads(source.text, parse_float=str)
        features, samples = ([str(x["id"]) for x in table[axis]] for axis in ("rows", "columns"))
        entries = table["data"]
        if table["matrix_type"] == "dense":
            if [len(row) for row in entries] != [len(samples)] * len(features):
                raise source.error("does not have a count for each of its rows and columns")
            entries = ((i, j, n) for i, row in enumerate(entries) for j, n in enumerate(row))
        return _counts(source, features, samples, entries)


def _from_hdf5(source: Source) -> Counts:
    with source.parsed_as("an HDF5 file", "biom"):
        import h5py

        with h5py.File(io.BytesIO(source.binary)) as file:
            if "observation/matrix" not in file:
                raise source.error("is HDF5, but not BIOM; for 10x data, give the matrix's folder")
            parts = [file[f"observation/matrix/{name}"] for name in ("indptr", "indices", "data")]
            parts += [file["observation/ids"], file["sample/ids"]]
            source.check_size(sum(part.nbytes for part in parts))
            starts, places, values, *names = (part[:].tolist() for part in parts)
        features, samples = ([name.decode() for name in axis] for axis in names)
        spans = enumerate(pairwise(starts))  # compressed sparse rows
        entries = ((i, places[e], values[e]) for i, span in spans for e in range(*span))
        return _counts(source, features, samples, entries)


def _counts(source: Source, features: list[str], samples: list[str], entries: Entries) -> Counts:
    rows: list[dict[int, int]] = [{} for _ in features]
    parsed = numerals.ParseCache(numerals.count)
    for row, column, value in entries:
        i, j = parsed[str(row)], parsed[str(column)]
        if i >= len(features) or j >= len(samples):
            raise source.error(f"has an entry at {(i, j)}, outside its rows and columns")
        try:
            if count := parsed[str(value)]:
                rows[i][j] = rows[i].get(j, 0) + count
        except DmrefError as error:
            place = Source(f"{source.name}, feature {features[i]!r}, sample {samples[j]!r}", "")
            raise place.error(error) from None
    return Counts(tuple(rows), len(samples), (1,) * len(rows), tuple(features), tuple(samples))


BIOM = Format("BIOM", _is_biom, _read_biom, None, ())
QZA = Format("QIIME 2 artifact", _is_qza, _read_qza, None, ())
