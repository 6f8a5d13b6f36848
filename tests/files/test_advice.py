"""Every piece of advice, followed as it is written, gives the table that it promises."""

import argparse
import ast
import re
import shlex
from pathlib import Path

import pytest

from dmref import InvalidValueError, files
from dmref.cli import reading

ROWS = [(7, 2, 4), (3, 9, 1), (5, 0, 8)]
TURNED = list(zip(*ROWS, strict=True))
BODY = "7,2,4\n3,9,1\n5,0,8\n"
NAMED = "site,a,b,c\np,7,2,4\nq,3,9,1\nr,5,0,8\n"
TRIALS, OUTCOMES = [(9, 7), (12, 3), (5, 5)], [(7, 2), (3, 9), (5, 0)]
LONG = [(5, 2), (1, 9), (4, 3)]


def before(column, rows=ROWS):
    return [(x, *row) for x, row in zip(column, rows, strict=True)]


def after(column, rows=ROWS):
    return [(*row, x) for x, row in zip(column, rows, strict=True)]


def csv(header, rows, names=None, mark=","):
    rows = rows if names is None else before(names, rows)
    return "".join(mark.join(map(str, row)) + "\n" for row in [header.split(), *rows] if row)


def with_first(header, column):
    return csv(header, before(column)), ROWS, before(map(int, column))


def with_top(line):
    return f"{line}\n{BODY}", ROWS, [tuple(map(int, line.split(","))), *ROWS]


# A file, and then every table that some advice leads to. The first advice gives the first.
CASES = [
    with_first("", [1, 2, 3]),
    with_first("", [101, 205, 307]),
    with_first("wood a b c", [1, 2, 3]),
    with_first("wood a b c", [4417, 1093, 2650]),
    with_first("wood a b c", ["07", "03", "11"]),
    with_first("site a b c", [4, 4, 2]),
    ('"5" 7 2 4\n"2" 3 9 1\n"6" 5 0 8\n', ROWS, before([5, 2, 6])),
    ("# plot survey one two\n" + csv("", ROWS, [9, 4, 6], " "), ROWS, before([9, 4, 6])),
    (csv("wood a b c", ROWS, ["4", "4b", "2"]), ROWS),
    (NAMED.replace("q", "#q"), ROWS),
    with_first("X a b c", [5, 2, 6]),
    # The top line.
    (",a,b,c\n,7,2,4\nq,3,9,1\nr,5,0,8\n", ROWS),
    with_top("0,1,2"),
    with_top("2019,2020,2021"),
    ("0,1,2+\n" + BODY, ROWS),
    ("9,9.3,10\n" + BODY, ROWS),
    (csv("locus 11 13 16", ROWS, ["P1", "P2", "P3"]), ROWS, [(11, 13, 16), *ROWS]),
    (",11,13,14\n" + csv("", ROWS, [8, 5, 6]), ROWS, [(0, 11, 13, 14), *before([8, 5, 6])]),
    (csv("oak ash elm", ROWS, [5, 2, 6], " "), ROWS, before([5, 2, 6])),
    (csv("11 13 16", ROWS, [5, 2, 6], " "), ROWS),
    ("Trees,again\n7,2,4\n7,9,1\n", [(7, 2, 4), (7, 9, 1)]),
    # Totals.
    (NAMED + "Total,15,11,13\n", ROWS, [*ROWS, (15, 11, 13)]),
    (NAMED + "Gesamt,15,11,13\n", ROWS, [*ROWS, (15, 11, 13)]),
    ("15,11,13\n" + BODY, ROWS, [(15, 11, 13), *ROWS]),
    (csv("", after([13, 13, 13])), ROWS, after([13, 13, 13])),
    (csv("a b n", after([9, 12, 5], OUTCOMES)), OUTCOMES, after([9, 12, 5], OUTCOMES)),
    (
        csv("site age a b Total", before([31, 45, 28], after([9, 12, 5], OUTCOMES)), "pqr"),
        OUTCOMES,
        before([31, 45, 28], OUTCOMES),
        after([9, 12, 5], OUTCOMES),
        before([31, 45, 28], after([9, 12, 5], OUTCOMES)),
    ),
    # Trials.
    (csv("player AB H", TRIALS, "pqr"), OUTCOMES, TRIALS),
    (csv("", TRIALS), OUTCOMES, TRIALS),
    (csv("site 2 1", TRIALS, "pqr"), OUTCOMES, TRIALS),
    (csv("dead total", [r[::-1] for r in TRIALS]), OUTCOMES, [r[::-1] for r in TRIALS]),
    (csv("species n y", TRIALS, "pqr"), OUTCOMES, TRIALS, list(zip(*TRIALS, strict=True))),
    (csv("patients deaths", TRIALS), OUTCOMES, [(7, 3, 5)]),
    (csv("AB H avg", after([0.778, 0.25, 1], TRIALS)), ["--trials", "AB"], OUTCOMES),
    (csv("n y", [(9, 1), (7, 3)]), [(1, 8), (3, 4)], [(9, 1), (7, 3)]),
    (csv("AB H avg", after([0.778, 0.25, 1], TRIALS)), OUTCOMES, TRIALS),
    (
        csv("load total dead", TRIALS, [50, 30, 90]),
        OUTCOMES,
        [(50, 7), (30, 3), (90, 5)],
        [(7, 43), (3, 27), (5, 85)],
        before([50, 30, 90], TRIALS),
    ),
    (csv("n y z", after([9, 1, 2], TRIALS)), ["--trials", "n"], OUTCOMES),
    # Labels beside the counts.
    (csv("site age a b c", before([31, 45, 28]), "pqr"), ROWS, before([31, 45, 28])),
    (csv("site year 2 3 3-5", before([31, 45, 28]), "pqr"), ROWS, before([31, 45, 28])),
    (csv("w kind a b c", before("xyx"), [9, 2, 5]), ROWS, before([9, 2, 5])),
    (csv("site a b c salt", after([6.5, 7.1, 7]), "pqr"), ROWS),
    (csv("sample g__A g__B g__C m", after([30, 10, 20]), "pqr"), ROWS, after([30, 10, 20])),
    (
        csv("a b c kind u v", after([1, 6, 2], after([4, 4, 3], after("xyx")))),
        ROWS,
        [(4, 1), (4, 6), (3, 2)],
        after([1, 6, 2], after([4, 4, 3])),
    ),
    (
        csv("block salt a b", before([5, 10, 5, 10], [*OUTCOMES, (1, 1)]), "ppqq"),
        [*OUTCOMES, (1, 1)],
        before([5, 10, 5, 10], [*OUTCOMES, (1, 1)]),
    ),
    (csv("day night", OUTCOMES), OUTCOMES),
    # Frequencies.
    (csv("a b c seen", after([6, 2, 1])), ROWS, after([6, 2, 1])),
    (csv("weight a b c", before([6, 2, 1])), ROWS, before([6, 2, 1])),
    (csv("boys freq", OUTCOMES), OUTCOMES),
    # Which way round.
    (csv("species a b c", ROWS, ["oak", "oak", "elm"]), ROWS, TURNED),
    (csv("gene ref alt", OUTCOMES, "pqr"), OUTCOMES, list(zip(*OUTCOMES, strict=True))),
    (csv("p q r", TURNED, ["OTU1", "OTU2", "OTU3"]), ROWS, TURNED),
    (csv("name p q r", TURNED, ["Escherichia coli", "Prevotella copri", "Bos"]), ROWS, TURNED),
    (csv("name ctrl1 ctrl2 trt_1", TURNED, ["TP53", "ACTB", "MYC"]), ROWS, TURNED),
    (csv("", TURNED, [f"ENSG0000000{i}.1" for i in (3, 5, 9)], "\t"), ROWS, TURNED),
    (csv("AAACCTGAGAAGGCCT-1 AAACCTGAGACAGACC-1 AAACCTGAGGCATGGT-1", TURNED, "abc"), ROWS, TURNED),
    (csv("id p.bam q.bam r.bam", TURNED, "abc"), ROWS, TURNED),
    (csv("id p q r taxonomy", after(["A; B", "A; C", "D"], TURNED), "abc"), ROWS, TURNED),
    (csv("transcript p q r", TURNED, "abc"), ROWS, TURNED),
    (csv("", TURNED, ["A1BG", "TP53", "__no_feature"], "\t"), ROWS, TURNED),
    (
        csv("Length p q r", before([3634, 974, 313], TURNED), ["Xkr4", "Rp1", "Sox17"]),
        ROWS,
        TURNED,
        before([3634, 974, 313], TURNED),
    ),
    (csv("tree stems", [(7,), (2,), (4,)], "abc"), ROWS[:1]),
    (NAMED, ["--frequency", "c", "--samples", "columns"], OUTCOMES),
    # Long tables.
    ("p,a,5\np,b,2\nq,a,1\nq,b,9\nr,a,4\nr,b,3\n", LONG, [(5, 1, 4), (2, 9, 3)]),
    (
        "1 1 5\n1 2 2\n2 1 1\n2 2 9\n3 1 4\n3 2 3\n",
        LONG,
        [(1, 1, 5), (1, 2, 2), (2, 1, 1), (2, 2, 9), (3, 1, 4), (3, 2, 3)],
    ),
    ("site,taxon,n\np,a,5\np,b,2\np,Total,7\nq,b,9\n", [(5, 2), (0, 9)], [(5, 2, 7), (0, 9, 0)]),
    ("site,taxon,kind,n\np,a,x,5\np,a,y,2\nq,b,x,9\n", [(7, 0), (0, 9)]),
    (
        "site,taxon,reads,m\np,a,5,3\np,b,2,3\nq,a,1,8\n",
        [(5, 2), (1, 0)],
        [(5, 3), (2, 3), (1, 8)],
    ),
    (
        "site,Var2,Freq\np,8,5\np,6,2\nq,6,1\nq,8,9\n",
        [(5, 2), (9, 1)],
        [(8, 5), (6, 2), (6, 1), (8, 9)],
    ),
    # Cells, ids and parts.
    (NAMED.replace("0", ""), ROWS),
    ("a;b;c\n7.000;2;4\n3;9;1\n5;0;8\n", [(7000, 2, 4), *ROWS[1:]], ROWS),
    (NAMED.encode("utf-16"), ROWS),
    ("0:7 1:2 2:4\n0:3 1:9 2:1\n0:5 2:8\n", ROWS),
    ("3\n3\n8\n0 0 7\n0 1 2\n0 2 4\n1 0 3\n1 1 9\n1 2 1\n2 0 5\n2 2 8\n", ROWS),
    (
        "0.01\tp\t2\t9\t4\n" + csv("", before("pqr", before([3] * 3)), ["0.10"] * 3, "\t"),
        [(9, 4)],
        ROWS,
    ),
    ("2 1:7 2:2\n", ["--vocabulary", "plain"], [(7, 2)]),
    ("1 1:7\n", ["--vocabulary", "numbered"], [(7, 0)], [(0, 7)]),
    (
        "%%MatrixMarket matrix coordinate integer general\n2 1 2\n1 1 7\n2 1 2\n",
        ["--vocabulary", "plain"],
        [(7, 2)],
    ),
    (
        "%%MatrixMarket matrix coordinate integer general\n%\n2 2 3\n1 1 7\n2 1 2\n1 2 3\n",
        [(7, 2), (3, 0)],
        [(7, 3), (2, 0)],
    ),
]

PARSER = argparse.ArgumentParser()
reading.add_options(PARSER)
ADVICE = re.compile(r"(?:pass|or|as in) (--.*?)(?= if | to | alone|, or |[;)]|$)")


def tables(words, messages, depth=0):
    """Every table that the advice leads to from these flags. It must never lead nowhere."""
    try:
        return [reading.read("matrix.mtx", PARSER.parse_args(words)).dense()]
    except InvalidValueError as error:
        messages.append(message := str(error))
    assert ADVICE.search(message) and depth < 4, messages
    pieces = (shlex.split(piece) for piece in ADVICE.findall(message))
    return [table for piece in pieces for table in tables(words + piece, messages, depth + 1)]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plain").write_text("oak\nash\n")
    Path("numbered").write_text("1\toak\n2\tash\n")

    def run(content, *expected):
        words = expected[0] if isinstance(expected[0][0], str) else []
        Path("matrix.mtx").write_bytes(content if isinstance(content, bytes) else content.encode())
        messages = []
        return tables(words, messages), expected[bool(words) :], messages

    return run


@pytest.mark.parametrize("case", CASES, ids=lambda case: repr(case[0][:40]))
def test_following_the_advice(follow, case):
    found, expected, messages = follow(*case)
    assert messages
    assert found[0] == expected[0], messages
    assert set(map(tuple, found)) == set(map(tuple, expected)), messages


def test_the_cases_meet_all_the_advice_in_the_source(follow):
    seen = "\n".join(message for case in CASES for message in follow(*case)[2])
    for path in Path(files.__file__).parent.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in set(ast.walk(tree)) - docstrings:
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and re.search("--[a-z]", text) and " takes " not in text:
                assert text in seen, f"{path.name}:{node.lineno} needs a case"
