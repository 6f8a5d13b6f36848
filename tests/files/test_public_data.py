"""The public data sets, against their published sizes and values."""

import argparse

import pandas as pd
import pytest

from dmref import InvalidValueError, read_counts, read_mixture
from dmref.arithmetic import multinomial_coefficient, total
from dmref.cli import reading

ISOLEUCINE = "ACDEFGHIKLMNPQRSTVWY".index("I")


@pytest.mark.parametrize(
    ("name", "samples", "categories"),
    [
        ("ap/ap.ldac", 2_246, 10_473),
        ("ap/train", 2_022, 10_444),
        ("ap/test.observed", 224, 10_444),
        ("ap/test.held", 224, 10_442),
        ("reuters/reuters.ldac", 395, 4_258),
    ],
)
def test_corpora(data, name, samples, categories):
    counts = read_counts(data / name)
    assert (len(counts), counts.categories) == (samples, categories)
    words = (data / name).read_text().split()
    assert sum(counts.totals) == sum(int(word.partition(":")[2] or 0) for word in words)


@pytest.mark.parametrize(
    ("name", "keywords", "turned"),
    [
        ("twins/Twins.csv", {}, True),
        ("otu/GP_otu_table_rand_short.txt", {"sep": "\t", "skiprows": 1}, True),
        *[(f"alleles/us_{locus}.csv", {}, False) for locus in ("vWA", "FGA", "D5S818")],
    ],
)
def test_tables_agree_with_pandas(data, name, keywords, turned):
    frame = pd.read_csv(data / name, index_col=0, **keywords).select_dtypes("number")
    frame = frame.T if turned else frame
    counts = read_counts(data / name)
    assert counts.dense() == list(frame.itertuples(index=False, name=None))
    assert counts.sample_names == tuple(map(str, frame.index))
    assert counts.category_names == tuple(map(str, frame.columns))


def test_saxony(data):
    with pytest.raises(InvalidValueError, match="--frequency families"):
        read_counts(data / "saxony/saxony.csv")
    counts = read_counts(data / "saxony/saxony.csv", frequency="families")
    assert counts.dense() == [(boys, 12 - boys) for boys in range(13)]
    assert sum(counts.frequencies) == 6_115


def test_every_label_of_a_mothur_file_clusters_the_same_reads(data):
    path = data / "otu/esophagus.fn.shared"
    with pytest.raises(InvalidValueError, match=r"12 labels.*--label"):
        read_counts(path)
    unique, clustered = read_counts(path, label="unique"), read_counts(path, label="0.10")
    assert (unique.categories, clustered.categories) == (593, 58)
    assert (unique.sample_names, unique.totals) == (("B", "C", "D"), clustered.totals)


def test_the_command_says_what_it_read(data, capsys):
    reading.add_options(parser := argparse.ArgumentParser())
    reading.read(str(data / "twins/Twins.csv"), parser.parse_args([]))
    assert "278 samples x 130 categories, samples in columns" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("seen", "chance", "hmmer"),
    [
        (1, "0.47245587191966293", "0.75301"),
        (3, "0.73660799508199154", "0.30585"),
        (5, "0.84553430477424558", "0.16748"),
        (10, "0.94213395372659555", "0.05933"),
    ],
)
def test_blocks9(data, seen, chance, hmmer):
    """The second figure is the emission score of HMMER 3.4's `hmmbuild --wnone --enone`."""
    sam, easel = (
        read_mixture(data / "protein" / name).predictive({ISOLEUCINE: seen})[ISOLEUCINE]
        for name in ("uprior.9comp", "blocks9_hmmer.mixdchlet")
    )
    assert (f"{sam:.17f}", f"{-easel.log():.5f}") == (chance, hmmer)


def test_a_model_that_the_original_dm_wrote(data):
    mixture, counts = read_mixture(data / "reuters/dm"), read_counts(data / "reuters/reuters.ldac")
    loglik = total(
        mixture.logpmf(row) - multinomial_coefficient(list(row.values())).log()
        for row in counts.rows
    )
    assert f"{loglik:.14f}" == "-644542.81161651058052"
