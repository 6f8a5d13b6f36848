"""Workbooks, BIOM, QIIME 2 artifacts and 10x folders."""

import datetime
import gzip
import io
import json
import sys
import zipfile

import h5py
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

from dmref import DmrefError, InvalidValueError, TooLargeError, read_counts
from dmref.files import limits

ROWS = [(7, 2, 4), (3, 9, 1), (5, 0, 8), (6, 6, 0)]
SAMPLES, TAXA = ("p", "q", "r", "é"), ("oak", "ash", "elm")
SHEET = [["site", *TAXA], *([name, *row] for name, row in zip(SAMPLES, ROWS, strict=True))]
FEATURES = np.array(ROWS).T


def check(counts):
    assert (counts.dense(), counts.sample_names, counts.category_names) == (ROWS, SAMPLES, TAXA)


def workbook(sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def biom_json(features=FEATURES, kind="sparse"):
    entries = [[*place, float(x)] for place, x in np.ndenumerate(features) if x]
    table = {"id": None, "matrix_type": kind, "shape": [3, 4]}
    table["data"] = entries if kind == "sparse" else features.tolist()
    for axis, names in (("rows", TAXA), ("columns", SAMPLES)):
        table[axis] = [{"id": name, "metadata": None} for name in names]
    return json.dumps(table, indent=1).encode()


def biom_hdf5(features=FEATURES):
    with h5py.File(content := io.BytesIO(), "w") as file:
        for axis, names, matrix in (
            ("observation", TAXA, features),
            ("sample", SAMPLES, features.T),
        ):
            file[f"{axis}/ids"] = list(names)
            for part in ("data", "indices", "indptr"):
                file[f"{axis}/matrix/{part}"] = getattr(scipy.sparse.csr_array(1.0 * matrix), part)
    return content.getvalue()


def artifact(kind="FeatureTable[Frequency]", member="feature-table.biom"):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a1/provenance/metadata.yaml", "type: Other\n")
        archive.writestr("a1/metadata.yaml", f"uuid: a1\ntype: {kind}\nformat: BIOMV210DirFmt\n")
        archive.writestr(f"a1/data/{member}", biom_hdf5())
    return content.getvalue()


FILES = {
    "workbook": lambda: workbook({"About": [["Trees"]], "Counts": SHEET}),
    "turned workbook": lambda: workbook({"a": zip(["taxon", *TAXA], *SHEET[1:], strict=True)}),
    "decorated workbook": lambda: workbook(
        {"a": [["Trees"], [], *([None, *row, None] for row in SHEET), [], ["Source: the survey"]]}
    ),
    "sparse JSON": biom_json,
    "dense JSON": lambda: biom_json(kind="dense"),
    "HDF5": biom_hdf5,
    "artifact": artifact,
}


@pytest.mark.parametrize("kind", FILES)
def test_whole_gzipped_and_cut_short(read, kind):
    content = FILES[kind]()
    check(read(content))
    check(read(gzip.compress(content)))
    with pytest.raises(DmrefError, match=r"counts\.txt"):
        read(content[: len(content) * 9 // 10])


def test_one_of_several_sheets(read):
    content = workbook({"Other year": [["a", "b"], [3, 4], [9, 1]], "2": SHEET})
    with pytest.raises(InvalidValueError, match=r"pass --sheet 'Other year', or --sheet 2$"):
        read(content)
    check(read(content, sheet="2"))
    check(read(content, sheet="3"))  # the book starts with an empty sheet
    assert read(content, sheet="Other year").dense() == [(3, 4), (9, 1)]
    with pytest.raises(InvalidValueError, match="has no sheet 'Trees'"):
        read(content, sheet="Trees")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (1.234, "not a whole number"),
        (None, "--empty zero"),
        ("#N/A", "not a count"),
        (datetime.date(2020, 3, 1), "not a count"),
    ],
)
def test_a_bad_cell_in_a_sheet(read, cell, message):
    with pytest.raises(InvalidValueError, match=f"sheet 'a', line 6, column 4: .*{message}"):
        read(workbook({"a": [*SHEET, ["t", 1, 2, cell]]}))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: biom_json(FEATURES / 10), "feature 'oak', sample 'p': .*relative abundances"),
        (lambda: biom_hdf5(FEATURES / 10), "feature 'oak', sample 'p': .*relative abundances"),
        (lambda: biom_json(FEATURES.T), "outside its rows and columns"),
        (lambda: biom_json(FEATURES[:2], "dense"), "a count for each"),
        (lambda: artifact("FeatureData[Taxonomy]", "taxonomy.tsv"), r"FeatureData\[Taxonomy\]"),
    ],
)
def test_refusals(read, make, message):
    with pytest.raises(InvalidValueError, match=message):
        read(make())


@pytest.mark.parametrize(
    ("kind", "library", "extra"),
    [("workbook", "openpyxl", "excel"), ("HDF5", "h5py", "biom"), ("artifact", "h5py", "biom")],
)
def test_a_missing_library_names_its_extra(read, monkeypatch, kind, library, extra):
    content = FILES[kind]()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InvalidValueError, match=rf"pip install 'dmref\[{extra}\]'"):
        read(content)


def test_an_archive_is_measured_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", len(content := artifact()) + 1)
    with pytest.raises(TooLargeError):
        read(content)


def write_10x(folder, features, name="features", prefix="", suffix="", matrix=FEATURES):
    scipy.io.mmwrite(content := io.BytesIO(), scipy.sparse.csc_array(matrix))
    parts = {"matrix.mtx": content.getvalue(), f"{name}.tsv": features.encode()}
    parts["barcodes.tsv"] = "\n".join(SAMPLES).encode()
    folder.mkdir(exist_ok=True)
    for file, part in parts.items():
        (folder / f"{prefix}{file}{suffix}").write_bytes(gzip.compress(part) if suffix else part)
    return folder / f"{prefix}matrix.mtx{suffix}"


GENES = "E1\toak\nE2\tash\nE3\telm\n"
TYPED = GENES.replace("\n", "\tGene Expression\n")


@pytest.mark.parametrize(
    "layout", [(TYPED, "features", "", ".gz"), (GENES, "genes"), (TYPED, "features", "GSM1_")]
)
def test_10x_by_its_folder_or_its_matrix(tmp_path, layout):
    matrix = write_10x(tmp_path / "hg19", *layout)
    for path in (matrix, matrix.parent, tmp_path):
        check(read_counts(path))


def test_10x_keeps_genes_and_antibodies_apart(tmp_path):
    features = TYPED + "A\tCD3\tAntibody Capture\nB\tCD3\tAntibody Capture\n"
    write_10x(tmp_path, features, matrix=np.vstack([FEATURES, [1, 2, 3, 4], [0, 0, 5, 0]]))
    with pytest.raises(InvalidValueError, match="pass --label 'Gene Expression', or"):
        read_counts(tmp_path)
    check(read_counts(tmp_path, label="Gene Expression"))
    assert read_counts(tmp_path, label="Antibody Capture").category_names == ("A", "B")


def test_10x_files_that_do_not_belong_together(tmp_path):
    with pytest.raises(InvalidValueError, match=r"no matrix\.mtx"):
        read_counts(tmp_path)
    write_10x(tmp_path, GENES + "E4\tyew\n")
    with pytest.raises(InvalidValueError, match="has 4 names, but the matrix has 3 rows"):
        read_counts(tmp_path)
    write_10x(tmp_path, GENES, prefix="other_")
    with pytest.raises(InvalidValueError, match="several matrices"):
        read_counts(tmp_path)
