"""The formats of counts, by name. A file has the first of them that recognises it."""

from dmref.files.formats import pairs, tables, triples

FORMATS = {
    "mtx": triples.MTX,
    "mothur": tables.MOTHUR,
    "dm": pairs.DM,
    "ldac": pairs.LDAC,
    "uci": triples.UCI,
    "csv": tables.CSV,
    "tsv": tables.TSV,
}
