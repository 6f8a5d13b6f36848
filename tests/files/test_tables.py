"""Tables as people save them read as the clean one does."""

import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest

from dmref import read_counts

CLEAN = "site,oak,ash,elm\nNorth,1200,3,0\nCafé,15,2500,7\nEast,4,8,1000\nWest,9,0,12\n"
HEADER, *LINES = CLEAN.splitlines()
ROWS = [(1200, 3, 0), (15, 2500, 7), (4, 8, 1000), (9, 0, 12)]
SITES, TREES = ("North", "Café", "East", "West"), ("oak", "ash", "elm")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


def spelled(spell, mark):
    rows = [mark.join([site, *map(spell, row)]) for site, row in zip(SITES, ROWS, strict=True)]
    return "\n".join([HEADER.replace(",", mark), *rows])


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": each_line(lambda line: "".join(cell.rjust(8) for cell in line.split(","))),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "quotes": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "spaces round quotes": each_line(lambda line: ' "' + line.replace(",", '" , "') + '" '),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,,\n  \n"),
    "trailing separators": each_line(lambda line: line + ",,"),
    "trailing separator below the header": HEADER + "\n" + ",\n".join(LINES) + ",",
    "empty first column": "Trees\n" + each_line(lambda line: "," + line),
    "title": "Trees of 2020\n" + CLEAN,
    "padded title": "Trees,,,\n,,,\n" + CLEAN,
    "title with commas": "Trees, by site, counted\n" + CLEAN,
    "details": "Year,2020\nPlots,4\nBy,the county\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made in 2020, May, by hand, twice\n" + CLEAN.replace("East", "# wet\nEast"),
    "groups above the header": ",broad,,tall\n" + CLEAN,
    "footnote": CLEAN + "Source: the county's survey\n",
    "joined files": CLEAN.replace("East", HEADER + "\nEast"),
    "no corner": CLEAN.removeprefix("site,"),
    "empty corner": CLEAN.removeprefix("site"),
    "unknown corner": CLEAN.replace("site", "wood"),
    "names last": each_line(lambda line: ",".join([*line.split(",")[1:], line.split(",")[0]])),
    "taxonomy": HEADER + ",taxonomy\n" + "".join(f"{line},k__A; p__B\n" for line in LINES),
    "sparse notes": HEADER + ",notes\n" + ",\n".join(LINES) + ",dry",
    "3.0": spelled("{:.1f}".format, ","),
    "1e3": spelled("{:e}".format, ","),
    "3.000": spelled("{:.3f}".format, "\t"),
    "3,0": spelled("{},0".format, ";"),
    "1,200": spelled('"{:,}"'.format, ","),
    "1,200.0": spelled("{:,.1f}".format, "\t"),
    "1 200": spelled(lambda n: f"{n:,}".replace(",", "\u202f"), ";"),
    "gzip": gzip.compress(CLEAN.encode()),
    "samples in columns": "Taxa,North,Café,East,West\noak,1200,15,4,9\nash,3,2500,8,0\n"
    "elm,0,7,1000,12",
    "BIOM": "# Constructed from biom file\n#OTU ID\tNorth\tCafé\tEast\tWest\ttaxonomy\n"
    "oak\t1200.0\t15.0\t4.0\t9.0\tk__A; p__B\nash\t3.0\t2500.0\t8.0\t0.0\tNone\n"
    "elm\t0.0\t7.0\t1000.0\t12.0\tk__A; p__C",
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_counts_and_names(read, way):
    counts = read(SAVED[way])
    assert (counts.dense(), counts.sample_names, counts.category_names) == (ROWS, SITES, TREES)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("5,5\n5,5\n5,5\n", [(5, 5)] * 3),
        ("1,2,3\n4,5,6\n7,8,9\n", [(1, 2, 3), (4, 5, 6), (7, 8, 9)]),
        ("1,2,3\n2,3,4\n3,4,5\n", [(1, 2, 3), (2, 3, 4), (3, 4, 5)]),
        ("1,5\n2,4\n3,3\n", [(1, 5), (2, 4), (3, 3)]),
        ("1 0\n0 1\n1 1\n", [(1, 0), (0, 1), (1, 1)]),
        ("5,5,0\n7,7,0\n", [(5, 5, 0), (7, 7, 0)]),
        ("3 4\n", [(3, 4)]),
        ("3\n4\n", [(3,), (4,)]),
        ("Trees\n\n3,4\n9,1\n", [(3, 4), (9, 1)]),
        ("# 2 plots\n3 4\n9 1\n", [(3, 4), (9, 1)]),
        ("a,3,4\nb,9,1\n", [(3, 4), (9, 1)]),
        ("Day 1 rep 2,3,4\nDay 1 rep 3,9,1\n", [(3, 4), (9, 1)]),
        ("A;;B;;,3,4\nA;;C;;,9,1\n", [(3, 4), (9, 1)]),
        ("12:30\t3\t4\n12:45\t9\t1\n", [(3, 4), (9, 1)]),
        ("#a,3,4\n#b,9,1\n", [(3, 4), (9, 1)]),
        ("none,some\n3,4\n9,1\n", [(3, 4), (9, 1)]),
        ('"a" "b"\n"1" 3 4\n"2" 9 1\n', [(3, 4), (9, 1)]),
        ('"11" "13"\n"a" 3 4\n"b" 9 1\n', [(3, 4), (9, 1)]),
        ('"",">16","9.3"\n"a",3,4\n"b",9,1\n', [(3, 4), (9, 1)]),
        ("Sample ID,a,b\n101,3,4\n57,9,1\n", [(3, 4), (9, 1)]),
        ("x1,x2\n1,9\n2,4\n3,0\n", [(1, 9), (2, 4), (3, 0)]),
        ('site,a,b\n"two\nlines",3,4\nc,9,1\n', [(3, 4), (9, 1)]),
        ("A,C,G,T,N\n3,4,9,1,0\n2,2,0,8,1\n", [(3, 4, 9, 1, 0), (2, 2, 0, 8, 1)]),
        ("Taxa,only\na,3\nb,4\n", [(3, 4)]),
    ],
)
def test_plain_tables_raise_no_alarm(read, text, rows):
    assert read(text).dense() == rows


def test_what_numpy_and_pandas_write(save):
    path, frame = save(""), pd.DataFrame(ROWS, index=SITES, columns=TREES)
    for write in (
        lambda: np.savetxt(path, ROWS),
        lambda: np.savetxt(path, ROWS, header="oak ash elm"),
        lambda: np.savetxt(path, ROWS, "%d", ",", header="oak,ash,elm"),
        lambda: frame.to_csv(path),
        lambda: frame.to_csv(path, index=False),
        lambda: frame.astype(float).to_csv(path, sep=";", decimal=","),
        lambda: frame.rename_axis(columns="taxon").T.to_csv(path, sep="\t"),
        lambda: path.write_text(frame.to_string(), "utf-8"),
        lambda: pd.DataFrame(ROWS).to_csv(path),
    ):
        write()
        assert read_counts(path).dense() == ROWS, path.read_text("utf-8")


def test_another_encoding_changes_only_names(read):
    assert read(CLEAN.encode("cp1252")).dense() == ROWS
    assert read(CLEAN.encode("cp1252")).sample_names[1] == "Caf\\xe9"
    for encoding in ("cp1252", "utf-16"):
        assert read(CLEAN.encode(encoding), encoding=encoding) == read(CLEAN)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(monkeypatch, read, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(CLEAN.encode()))))
    assert read_counts("-") == read(CLEAN)


@pytest.mark.parametrize("columns", ["elm,oak", "4,2", " ELM , 2", ["elm", 2]])
def test_columns_by_name_or_number(read, columns):
    counts = read(CLEAN, columns=columns)
    assert counts.dense() == [(elm, oak) for oak, _, elm in ROWS]
    assert (counts.sample_names, counts.category_names) == (SITES, ("elm", "oak"))


@pytest.mark.parametrize("columns", ["3-4", "3-"])
def test_columns_by_range(read, columns):
    assert read(CLEAN, columns=columns).category_names == ("ash", "elm")


def test_a_first_row_with_a_gap_is_not_taken_for_a_header(read):
    assert read("3,4,\n,5,6\n,1,2\n", empty="zero").dense() == [(3, 4, 0), (0, 5, 6), (0, 1, 2)]


def test_samples_overrules_the_corner(read):
    assert read(CLEAN, samples="columns").dense() == list(zip(*ROWS, strict=True))
    assert read(CLEAN.replace("site", "species"), samples="rows").dense() == ROWS
