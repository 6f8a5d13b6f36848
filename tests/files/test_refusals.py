"""A wrong file is refused with the place and the cause, and a right one seldom is."""

import pytest

from dmref import DirichletMultinomial, InvalidValueError

BODY = "7,2,4\n3,9,1\n5,0,8\n"
NAMED = "site,a,b,c\np,7,2,4\nq,3,9,1\nr,5,0,8\n"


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
        ("sample,taxon,count\np,a,3\np,,4\n", "line 3, column 2: the cell is empty"),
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
        ({"trials": "a", "columns": "b"}, "line 3, column 2: 3 trials are fewer than the row's 9"),
        ({"long": "site,a"}, "three columns"),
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
