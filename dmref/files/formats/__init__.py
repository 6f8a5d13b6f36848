"""The formats of counts, by name. A file has the first of them that recognises it."""

from dmref.files.formats import biom, excel, mothur, pairs, tables, tenx, triples

FORMATS = {
    "xlsx": excel.XLSX,
    "qza": biom.QZA,
    "biom": biom.BIOM,
    "10x": tenx.TENX,
    "mtx": triples.MTX,
    "mothur": mothur.MOTHUR,
    "dm": pairs.DM,
    "ldac": pairs.LDAC,
    "uci": triples.UCI,
    "csv": tables.CSV,
    "tsv": tables.TSV,
}
WRITABLE = [name for name, format in FORMATS.items() if format.write]
