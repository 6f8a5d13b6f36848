"""Every format written and read back, garbage at every parser, and the limits."""

import gzip
import io
import sys
import tracemalloc
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from dmref import DmrefError, InvalidValueError, TooLargeError, read_counts, write_counts
from dmref.counts import as_counts
from dmref.files import FORMATS, WRITABLE, limits, read_mixture

COUNT = st.one_of(st.just(0), st.integers(0, 9), st.integers(0, 10**18))
TABLES = st.integers(2, 6).flatmap(
    lambda k: st.lists(st.tuples(*[COUNT] * k), min_size=1, max_size=8).filter(
        lambda rows: any(map(any, rows))
    )
)
NAME = st.sampled_from(["n", "Total", "year", "count", "OTU1", "sample1", "#1"]) | st.text(
    "aé鲤 ,;\n\t\"'=+-@%019.", min_size=1, max_size=6
).filter(lambda s: s == s.strip())


@pytest.mark.parametrize("format", WRITABLE)
@given(rows=TABLES, packed=st.booleans())
def test_round_trip_with_the_format_recognised(save, format, rows, packed):
    write_counts(rows, path := save(""), format)
    if packed:
        path.write_bytes(gzip.compress(path.read_bytes()))
    assert read_counts(path).dense() == rows
    assert read_counts(path, format=format).dense() == rows
    turned = read_counts(path, samples="columns")
    assert turned.dense() == list(zip(*rows, strict=True))


@pytest.mark.parametrize("format", ["csv", "tsv", "mothur"])
@given(rows=TABLES, draw=st.data())
def test_names_survive_a_round_trip(save, format, rows, draw):
    samples, categories = (
        tuple(draw.draw(st.lists(NAME, min_size=n, max_size=n, unique=True)))
        for n in (len(rows), len(rows[0]))
    )
    counts = replace(as_counts(rows), sample_names=samples, category_names=categories)
    write_counts(counts, path := save(""), format)
    assert read_counts(path) == counts


def test_a_row_is_written_as_often_as_it_was_seen(save):
    write_counts(as_counts([[1, 2], [0, 3], [4, 4]], [2, 1, 0]), path := save(""), "dm")
    assert path.read_text() == "1:1 2:2\n1:1 2:2\n2:3\n"


@pytest.mark.parametrize(
    "text",
    [
        "3:1 1:2\n\n  2:4\t\n",
        "1:1 3:1 1:1.0\n2:4 1:0\n",
        "2 2:1 0:2\n1 1:4\n",
        "2   \n3   \n3   \n2 2 4\n1 1 2\n1 3 1\n",
        "%%MatrixMarket matrix coordinate real general\n%\n2 3 3   \n1 1 2.0\n1 3 1e0\n2 2 4.0\n",
        "label\tGroup\tnumOtus\tA\tB\tC\t\n0.03\t1\t3\t2\t0\t1\t\n0.03\t2\t3\t0\t4\t0\t\n",
    ],
)
def test_one_corpus_as_each_format_defines_it(read, text):
    assert read(text).rows == ({0: 2, 2: 1}, {1: 4})


@pytest.mark.parametrize("kind", [np.array, scipy.sparse.coo_array])
@pytest.mark.parametrize("rows", [[(2, 0, 1), (0, 4, 0)], [(2, 7, 0), (7, 0, 3), (0, 3, 5)]])
@pytest.mark.parametrize("dtype", [int, float, np.uint64])
def test_matrix_market_agrees_with_scipy(save, kind, rows, dtype):
    scipy.io.mmwrite(path := save("", "counts.mtx"), kind(np.array(rows, dtype)))
    assert read_counts(path).dense() == rows
    write_counts(rows, path, "mtx")
    assert np.array_equal(scipy.io.mmread(path).toarray(), rows)


def test_vocabulary(read, save):
    words = save("oak\r\nred ash\r\n#3\r\n\r\n", "words")
    assert read("1:2 2:1\n", vocabulary=words).dense() == [(2, 1, 0)]
    assert read("1 2:5\n", vocabulary=words).category_names == ("oak", "red ash", "#3")
    with pytest.raises(InvalidValueError, match=r"has 3 names.* 4 categories.*--first-id 1"):
        read("1 3:5\n", vocabulary=words)
    with pytest.raises(InvalidValueError, match=r"has 3 names.* 2 categories"):
        read("3,4\n", vocabulary=words)
    with pytest.raises(InvalidValueError, match="words, line 2: is empty"):
        read("1:2\n", vocabulary=save("oak\n\nash\n", "words"))


@pytest.mark.parametrize(
    "words",
    [
        "1\toak\n2\tred ash\n3\telm\n",
        "3\telm\n1\toak\n2\tred ash\n",
        "oak\nred ash\nelm\n",
    ],
)
@pytest.mark.parametrize("corpus", ["1:2 2:1\n", "2 0:2 1:1\n", "1\n2\n2\n1 1 2\n1 2 1\n"])
def test_a_vocabulary_may_have_ids_and_unused_last_words(read, save, words, corpus):
    counts = read(corpus, vocabulary=save(words, "words"))
    assert (counts.dense(), counts.category_names) == ([(2, 1, 0)], ("oak", "red ash", "elm"))
    assert as_counts(counts, categories=2).category_names == ("oak", "red ash")


def test_a_vocabulary_as_gensim_saves_it(read, save):
    corpus, words = "2 0:2 1:1\n", "9\n1\tash\t4\n0\toak\t7\n"
    assert read(corpus, vocabulary=save(words, "words")).category_names == ("oak", "ash")
    with pytest.raises(InvalidValueError, match="lacks the id 1"):
        read(corpus, vocabulary=save(words.replace("1\t", "2\t"), "words"))


PIECES = [
    *"\n\n\n\n,,,;\t  ::#%\"'-.e|0011237",
    *["count", "g__A", "index", "Length", '{"', "PK\x03\x04xl/workbook.xml", "dmref_sample,"],
    *["Total", "Taxa", "site", "n", "NA", "x1", "a", "²", "\u0663", "1e999999999", "9" * 30, "\r"],
    *["label\tGroup\tnumOtus", "Alpha= ", "Mixture= ", "NumDistr= ", "2\n2\n1\n", "1 1\n"],
    "%%MatrixMarket matrix coordinate real symmetric\n",
    "%%MatrixMarket matrix array integer general\n",
]
GARBAGE = st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
OPTIONS = st.sampled_from(
    [
        *[{"format": format} for format in (None, None, *FORMATS)],
        *[{name: value} for name in ("header", "row_names") for value in (True, False)],
        *[{"totals": "drop"}, {"empty": "zero"}, {"columns": "2-"}, {"frequency": 1}],
        *[{"trials": 1}, {"long": "1-3"}, {"samples": "columns"}],
    ]
)


def check_reads_or_refuses(read, content, options):
    with suppress(DmrefError):
        counts = read(content, **options)
        assert as_counts(counts.rows, categories=counts.categories).rows == counts.rows
        assert len(counts.frequencies) == len(counts.sample_names or counts.rows) == len(counts)
        assert counts.category_names is None or len(counts.category_names) == counts.categories


@settings(max_examples=10 * settings().max_examples)
@given(content=GARBAGE, options=OPTIONS)
def test_garbage_gets_an_error_of_our_own(read, save, content, options):
    check_reads_or_refuses(read, content, options)
    for path in (save(content, "model"), save(content, "pair.lambda")):
        save(content, "pair.alphas")
        with suppress(DmrefError):
            assert sum(read_mixture(path).weights) == 1


@pytest.mark.parametrize("format", WRITABLE)
@given(rows=TABLES, start=st.integers(0, 80), cut=st.integers(0, 5), piece=st.sampled_from(PIECES))
def test_a_damaged_file_gets_an_error_of_our_own(read, save, format, rows, start, cut, piece):
    write_counts(rows, path := save(""), format)
    text = path.read_text()
    check_reads_or_refuses(read, text[:start] + piece + text[start + cut :], {})


@pytest.mark.parametrize(
    "text",
    [
        "1000000000000:1\n",
        "1 1000000000000:1\n",
        "1:1e999999999\n",
        "3,1e999999999\n",
        "3," + "9" * 5_000,
        "1000000000000\n5\n1\n1 1 1\n",
        "%%MatrixMarket matrix coordinate real general\n1 1000000000000 0\n",
    ],
    ids=lambda text: text[:30],
)
def test_a_number_past_a_limit(read, text):
    with pytest.raises(TooLargeError, match=r"counts\.txt, line \d"):
        read(text)


@pytest.mark.parametrize("line", ["3,4\n", "1:3\n"])
def test_too_many_lines(monkeypatch, read, line):
    monkeypatch.setattr(limits, "MAX_SAMPLES", 5)
    assert len(read(line * 5)) == 5
    with pytest.raises(TooLargeError, match="limit of 5 lines"):
        read(line * 6)


class Endless(io.RawIOBase):
    def __init__(self, block):
        self.block, self.rest = block, b""

    def readable(self):
        return True

    def readinto(self, buffer):
        self.rest = self.rest or self.block
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_input_with_no_end_is_refused_in_little_memory(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000_000)
    stream = io.BufferedReader(Endless(pack(b"3,4\n" * 10_000)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match="standard input: is longer than the limit"):
            read_counts("-")
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
