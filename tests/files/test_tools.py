"""Tables in the layouts that other programs write, read with no flag."""

import io

import pandas as pd
import pytest

ROWS = [(7, 2, 4), (3, 9, 1), (5, 0, 8), (6, 6, 13)]
SAMPLES, TAXA = ("p", "q", "r", "s"), ("oak", "ash", "elm")
FRAME = pd.DataFrame(ROWS, SAMPLES, TAXA)


def tabs(text):
    return text.replace(" ", "\t")


NAMED = {
    "featureCounts": '# Program:featureCounts v2.0.1; Command:"featureCounts" "-T" "4"\n'
    + tabs(
        "Geneid Chr Start End Strand Length p q r s\n"
        "oak 1;1;1;1 11869;12613;12975;13221 12227;12721;13052;14409 +;+;+;+ 1735 7 3 5 6\n"
        "ash 1 14404 29570 - 1351 2 9 0 6\n"
        "elm X;X;X 17369;17436;17521 17400;17500;17600 -;-;- 68 4 1 8 13\n"
    ),
    "featureCounts, numbered chromosomes": tabs(
        "Geneid Chr Start End Strand Length gene_name p q r s\noak 1 10 90 - 81 A 7 3 5 6\n"
        "ash 1 95 99 - 5 B 2 9 0 6\nelm 2 17 74 - 58 C 4 1 8 13\n"
    ),
    "Bracken": tabs(
        "name taxonomy_id taxonomy_lvl p_num p_frac q_num q_frac r_num r_frac s_num s_frac\n"
        "oak 562 S 7 0.53846 3 0.23077 5 0.38462 6 0.24\n"
        "ash 817 S 2 0.15385 9 0.69231 0 0.0 6 0.24\n"
        "elm 1280 S 4 0.30769 1 0.07692 8 0.61538 13 0.52\n"
    ),
    "nf-core": tabs("gene_id gene_name p q r s\noak A 7 3 5 6\nash B 2 9 0 6\nelm B 4 1 8 13\n"),
    "QIIME 2": "index,oak;__,ash;__,elm;__,barcode,year,pH,depth\np,7,2,4,AGCT,2008,6.5,30\n"
    "q,3,9,1,ACAC,2008,,10\nr,5,0,8,ACTA,2009,7,30\ns,6,6,13,AGGA,2009,7,2\n",
    "pandas, reset index": FRAME.rename_axis("site").reset_index().to_csv(),
    "pandas, saved twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "pandas, taxa in a column": FRAME.T.rename_axis("taxon").reset_index().to_csv(),
    "pandas, melted": FRAME.rename_axis("sample").reset_index().melt("sample").to_csv(),
    "pandas, stacked": FRAME.rename_axis(index="doc", columns="word").stack().rename("n").to_csv(),
    "R, names in a column": '"site" "oak" "ash" "elm"\n"4" "p" 7 2 4\n"2" "q" 3 9 1\n'
    '"9" "r" 5 0 8\n"1" "s" 6 6 13\n',
    "phyloseq": '"","OTU","Sample","Abundance","Kind","Genus"\n'
    + "".join(
        f'"{i}{k}","{taxon}","{sample}",{ROWS[i][k]},"soil","G"\n'
        for i, sample in enumerate(SAMPLES)
        for k, taxon in enumerate(TAXA)
    ),
}


@pytest.mark.parametrize("tool", NAMED)
def test_counts_and_names(read, tool):
    counts = read(NAMED[tool])
    assert counts.dense() == ROWS
    if tool != "pandas, saved twice":
        assert counts.sample_names == SAMPLES
    assert tuple(name.removesuffix(";__") for name in counts.category_names) == TAXA


BARE = "7 2 4\n3 9 1\n5 0 8\n6 6 13\n"
LEVELS = pd.MultiIndex.from_product([["a", "b"], [1, 2]])
UNNAMED = {
    "taxpasta": tabs(
        "taxonomy_id name rank lineage id_lineage p q r s\n0     7 3 5 6\n"
        "2 Bacteria domain Bacteria 2 2 9 0 6\n562 coli species Bacteria;coli 2;562 4 1 8 13\n"
    ),
    "taxpasta, long": tabs("taxonomy_id count sample\n")
    + "".join(f"{k + 560}\t{row[k]}\t{i}\n" for i, row in enumerate(ROWS) for k in range(3)),
    "pandas, repeated index": FRAME.set_axis([0, 1, 0, 1]).to_csv(),
    "pandas, no names at all": pd.DataFrame(ROWS, [5, 5, 2, 9]).to_csv(),
    "pandas, two levels": FRAME.set_axis(LEVELS).to_csv(),
    "pandas, two levels of numbers": FRAME.set_axis([[3, 3, 8, 8], [4, 7, 4, 7]]).to_csv(sep="\t"),
    "pandas, an old index": ",Unnamed: 0,a,b,c\n0,5,7,2,4\n1,5,3,9,1\n2,9,5,0,8\n3,1,6,6,13",
    "a last column with no heading": "a,b,c,\n7,2,4,50\n3,9,1,1\n5,0,8,7\n6,6,13,7\n",
    "R, numbers for all names": '"8" "9.3" "5"\n"5" 7 2 4\n"2" 3 9 1\n"6" 5 0 8\n"1" 6 6 13\n',
    "R, no row names": '"8" "12" "5"\n' + BARE,
    "R, CSV": '"","8","12","5"\n"5",7,2,4\n"2",3,9,1\n"6",5,0,8\n"1",6,6,13\n',
    "R, unquoted": tabs("oak ash elm\n5 7 2 4\n2 3 9 1\n6 5 0 8\n1 6 6 13\n"),
    "R, unquoted levels": "<12 12 13\np 7 2 4\nq 3 9 1\nr 5 0 8\ns 6 6 13\n",
    "R, a line break": '"a\nb" "c" "d"\n"p\n2" 7 2 4\n"q" 3 9 1\n"r" 5 0 8\n"s" 6 6 13\n',
    "mothur": tabs("1 11 3 7 2 4\n1 12 3 3 9 1\n1 13 3 5 0 8\n1 14 3 6 6 13\n"),
    "Octave": "# Created by Octave\n# name: x\n# type: matrix\n# rows: 4\n# columns: 3\n" + BARE,
}


@pytest.mark.parametrize("tool", UNNAMED)
def test_counts(read, tool):
    assert read(UNNAMED[tool]).dense() == ROWS


@pytest.mark.parametrize("mark", [" ", ",", "\t"])
@pytest.mark.parametrize(
    "comment",
    [
        "# trees",
        "# column counts",
        "# sample counts table",
        "#site by species counts",
        "# 4 samples, 3 kinds",
        "# oak, ash and elm",
        "% made in 2020",
        "counts of the three trees",
    ],
)
def test_a_comment_above_bare_counts(read, comment, mark):
    counts = read(f"{comment}\n{BARE.replace(' ', mark)}")
    assert (counts.dense(), counts.category_names) == (ROWS, None)


def test_one_sample_from_bracken(read):
    header = "name taxonomy_id taxonomy_lvl kraken_assigned_reads added_reads new_est_reads "
    text = header + "fraction_total_reads\noak 562 S 5 2 7 0.77778\nash 817 S 2 0 2 0.22222\n"
    assert read(tabs(text)).dense() == [(7, 2)]


@pytest.mark.parametrize(
    "header", ["x1,x2", "successes,failures", "Alive,dead", "sold,unsold", "pos,neg"]
)
def test_headings_can_say_that_neither_column_is_the_trials(read, header):
    assert read(f"{header}\n9,7\n12,3\n5,5\n").dense() == [(9, 7), (12, 3), (5, 5)]


def test_trials_become_successes_and_failures(read):
    counts = read("player,AB,H,times\np,600,190,2\nq,410,410,1\n", trials="AB", frequency="times")
    assert (counts.rows, counts.frequencies) == (({0: 190, 1: 410}, {0: 410}), (2, 1))
    assert counts.category_names == ("H", "not H")
