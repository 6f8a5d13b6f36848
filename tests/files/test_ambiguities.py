"""An ambiguous file names the flag that settles it; a wrong one names the place."""

import re

import pytest

from dmref import DirichletMultinomial, InvalidValueError

ROWS = [(7, 2, 4), (3, 9, 1), (5, 0, 8)]
BODY = "7,2,4\n3,9,1\n5,0,8\n"
NAMED = "site,a,b,c\np,7,2,4\nq,3,9,1\nr,5,0,8\n"

# The file, the flag that its message must name, and the options that then give ROWS.
AMBIGUOUS = [
    ("1,7,2,4\n2,3,9,1\n3,5,0,8\n", "--row-names", {"row_names": True}),
    ("wood,a,b,c\n1,7,2,4\n2,3,9,1\n3,5,0,8\n", "--row-names", {"row_names": True}),
    ("wood,a,b,c\n4417,7,2,4\n1093,3,9,1\n2650,5,0,8\n", "--row-names", {"row_names": True}),
    ("wood,a,b,c\n07,7,2,4\n03,3,9,1\n11,5,0,8\n", "--row-names", {"row_names": True}),
    ("site,a,b,c\n4,7,2,4\n4,3,9,1\n2,5,0,8\n", "--row-names", {"row_names": True}),
    ("wood,a,b,c\n4,7,2,4\n4b,3,9,1\n2,5,0,8\n", "--row-names", {"row_names": True}),
    ("101,7,2,4\n102,3,9,1\n103,5,0,8\n", "--row-names", {"row_names": True}),
    ("101,7,2,4\n205,3,9,1\n307,5,0,8\n", "--row-names", {"row_names": True}),
    ("locus,11,13,16\nP1,7,2,4\nP2,3,9,1\nP3,5,0,8\n", "--header", {"header": True}),
    ("species,a,b,c\noak,7,2,4\noak,3,9,1\nelm,5,0,8\n", "--samples rows", {"samples": "rows"}),
    (NAMED.replace("q", "#q"), "--row-names", {"row_names": True}),
    ("0,1,2\n" + BODY, "--header", {"header": True}),
    ("1,2,3\n" + BODY, "--header", {"header": True}),
    ("2019,2020,2021\n" + BODY, "--header", {"header": True}),
    ("0,1,2+\n" + BODY, "--header", {"header": True}),
    ("9,9.3,10\n" + BODY, "--header", {"header": True}),
    (",11,13,14\n8,7,2,4\n5,3,9,1\n6,5,0,8\n", "--header", {"header": True}),
    (NAMED + "Total,15,11,13\n", "--totals drop", {"totals": "drop"}),
    (NAMED + "Gesamt,15,11,13\n", "--totals drop", {"totals": "drop"}),
    (NAMED + "Sum,15,11,99\nMean,5,3.67,4.33\n", "--totals drop", {"totals": "drop"}),
    (BODY + "15,11,13\n", "--totals drop", {"totals": "drop"}),
    ("15,11,13\n" + BODY, "--totals drop", {"totals": "drop"}),
    ("7,2,4,13\n3,9,1,13\n5,0,8,13\n", "--totals drop", {"totals": "drop"}),
    ("a,b,c,n\n7,2,4,20\n3,9,1,13\n5,0,8,14\n", "--totals drop", {"totals": "drop"}),
    (
        ",a,b,c,All\np,7,2,4,13\nq,3,9,1,13\nr,5,0,8,13\nAll,15,11,13,39\n",
        "--totals drop",
        {"totals": "drop"},
    ),
    (NAMED.replace("0", ""), "--empty zero", {"empty": "zero"}),
    ("site,age,a,b,c\np,31,7,2,4\nq,45,3,9,1\nr,28,5,0,8\n", "--columns", {"columns": "3-5"}),
    ("w,kind,a,b,c\n9,x,7,2,4\n2,y,3,9,1\n5,z,5,0,8\n", "--columns 3-5", {"columns": "3-5"}),
    ("a,b,c,seen\n7,2,4,6\n3,9,1,2\n5,0,8,1\n", "--frequency seen", {"frequency": "seen"}),
    (",p,q,r\nOTU1,7,3,5\nOTU2,2,9,0\nOTU3,4,1,8\n", "--samples columns", {"samples": "columns"}),
    ("a;b;c\n7.000;2;4\n3;9;1\n5;0;8\n", "--decimal point", {"decimal": "point"}),
    ("0:7 1:2 2:4\n0:3 1:9 2:1\n0:5 2:8\n", "--first-id 0", {"first_id": 0}),
    (
        "3\n3\n8\n0 0 7\n0 1 2\n0 2 4\n1 0 3\n1 1 9\n1 2 1\n2 0 5\n2 2 8\n",
        "--first-id 0",
        {"first_id": 0},
    ),
    (
        "label\tGroup\tnumOtus\tO1\tO2\tO3\n0.01\tp\t2\t9\t4\n"
        "0.10\tp\t3\t7\t2\t4\n0.10\tq\t3\t3\t9\t1\n0.10\tr\t3\t5\t0\t8\n",
        "--label: '0.01', '0.10'",
        {"label": "0.10"},
    ),
]


@pytest.mark.parametrize(("text", "flag", "options"), AMBIGUOUS)
def test_the_message_names_the_flag_that_settles_it(read, text, flag, options):
    with pytest.raises(InvalidValueError, match=re.escape(flag)):
        read(text)
    assert read(text, **options).dense() == ROWS


@pytest.mark.parametrize(
    ("text", "options", "first"),
    [
        ("1,7,2\n2,3,9\n3,5,0\n", {"row_names": False}, (1, 7, 2)),
        ("0,1,2\n" + BODY, {"header": False}, (0, 1, 2)),
        ("15,11,13\n" + BODY, {"totals": "keep"}, (15, 11, 13)),
        ("a,b,c,seen\n7,2,4,6\n3,9,1,2\n5,0,8,1\n", {"columns": "1-4"}, (7, 2, 4, 6)),
        ("a;b\n7.000;2\n3;9\n", {"decimal": "comma"}, (7000, 2)),
    ],
)
def test_an_ambiguity_can_be_settled_the_other_way(read, text, options, first):
    assert read(text, **options).dense()[0] == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n0.25,0.75\n", "line 2, column 1: '0.25' is not a whole number.*relative abundances"),
        ("s,a,b\np,25%,75%\n", "line 2, column 2: '25%' is not a count"),
        ("a,b\n3,4\n2.125,9\n", "line 3, column 1: '2.125' is not a whole number"),
        ("Title\n\na,b\n3,4\n\n5,-1\n", "line 6, column 2: '-1' is negative"),
        (",a,b\n,3,4\n,5,-1\n", "line 3, column 3: '-1' is negative"),
        (NAMED.replace("3,9,1", "3,9"), "line 3, column 4: the row is ragged"),
        (NAMED.replace("7,2,4", "7,2"), "line 2, column 4: the row is ragged"),
        (NAMED.replace("3,9,1", "3,9,1,6"), "line 3, column 5: the row is ragged"),
        (NAMED.replace(",c", ""), "line 2, column 4: the row is ragged"),
        ("7,2\n" + BODY, "line 1, column 3: the row is ragged"),
        ("7,2,4,6\n" + BODY, "line 1, column 4: the row is ragged"),
        ("7\n" + BODY, "line 1, column 2: the row is ragged"),
        ("a,b\n7,2,4\n3,9,1\n", "line 2, column 3: the row is ragged"),
        (NAMED + "s\n", "line 5, column 2: the row is ragged"),
        (NAMED.replace("7,2,4", "NA,NA,NA"), "line 2, column 2: 'NA' is not a count"),
        (NAMED.replace("7,2,4", "x,y,z"), "line 2, column 2: 'x' is not a count"),
        (NAMED + "\ns,lost,lost,lost\n", "line 6, column 2: 'lost' is not a count"),
        (NAMED.replace("9,1", "9,l"), "line 3, column 4: 'l' is not a count"),
        ("a,b,c\n3,4,NA\n5,1,NA\n", "line 2, column 3: 'NA' is not a count"),
        ("NA,NA,NA\n" + BODY, "line 1, column 1: 'NA' is not a count"),
        ("#OTU ID\tp\tq\n-\tn\tn\n7\t3\t4\n9\t1\t1\n", "line 2, column 2: .*one header"),
        ('a,b,kind\n3,4,"x\n5,1,y\n', "line 2, column 3: a quote opens"),
        ("sample,taxon,count\np,a,3\np,b,4\nq,a,1\n", "Pivot a long table"),
        ("a,b\n", "has no counts"),
        ("", "is empty"),
        (NAMED.encode("utf-16"), "--encoding utf-16"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\3ab", "damaged gzip"),
        ('{"id": 3, "rows": [1, 2]}', "JSON"),
        ("1:2 3:-1\n", "line 1, column 2: '-1' is negative"),
        ("1:2\n\n2:0.5 4:1\n", "line 3, column 1: '0.5' is not a whole number"),
        ("1:2 3:1\n1:2 7\n", "line 2, column 2: '7' is not a pair"),
        ("2 0:2 3:1\n3 0:1 2:2\n", "line 2, column 1: .*number of pairs, here 2, not '3'"),
        ("2\n3\n2\n1 1 5\n", "declares 2 entries, but has 1"),
        ("2\n3\n2\n1 1 5\n2 4 1\n", "line 5, column 2: '2 4 1' is outside 2 x 3"),
        ("2\n3\n2\n1 1 5\n2 3\n", "line 5, column 3: has 2 numbers"),
        ("%%MatrixMarket matrix coordinate real general\n1 2 1\n1 2 .5", "line 3, column 3: '.5'"),
        ("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0", "banner"),
        ("label\tGroup\tnumOtus\tA\tB\n1\tp\t2\t3\t4\n1\tq\t2\t3\n", "line 3, column 5: .*ragged"),
    ],
)
def test_a_refusal_names_the_file_the_place_and_the_cause(read, text, message):
    with pytest.raises(InvalidValueError, match=f"counts.txt.*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "a,z"}, "no column 'z'"),
        ({"columns": "2-9"}, "no column 9"),
        ({"columns": "a,2"}, "twice"),
        ({"columns": "a"}, "only column 'a' holds counts"),
        ({"frequency": "c", "samples": "columns"}, "--samples rows"),
        ({"label": "0.03"}, "--label does not apply"),
        ({"format": "excel"}, "format must be one of"),
        ({"encoding": "runes"}, "unknown encoding"),
    ],
)
def test_an_option_that_does_not_fit_the_file(read, options, message):
    with pytest.raises(InvalidValueError, match=message):
        read(NAMED, **options)


@pytest.mark.parametrize("header", ["", "red,green,blue\n"])
def test_true_counts_seldom_look_ambiguous(read, header):
    """Small tables of small counts are where chance most often looks like a pattern."""
    alarms = 0
    for seed in range(300):
        rows = [
            DirichletMultinomial([2, 3, 1], 8 + (seed * i) % 23).sample(1, seed=seed * 9 + i)[0]
            for i in range(4 + seed % 5)
        ]
        try:
            counts = read(header + "".join("{},{},{}\n".format(*row) for row in rows))
        except InvalidValueError:
            alarms += 1
        else:
            assert counts.dense() == rows
    assert alarms <= 3
