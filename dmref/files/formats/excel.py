"""Excel workbooks, through openpyxl. A sheet is read as the same table in CSV would be."""

import io
import warnings
from typing import Any

from dmref.files import limits
from dmref.files.formats import tables
from dmref.files.numerals import ParseCache, is_number
from dmref.files.options import Format, Options, Reading, choose_part
from dmref.files.source import Source
from dmref.files.table.grid import Row


def _recognises(source: Source) -> bool:
    return b"xl/workbook.xml" in source.binary  # a zip file lists its members' names as they are


def _read(source: Source, options: Options) -> Reading:
    with source.parsed_as("an Excel workbook", "excel"), warnings.catch_warnings():
        import openpyxl

        warnings.simplefilter("ignore")  # they are about styles, which hold no counts
        source.archive()  # refuses one that would unpack past the limit
        book = openpyxl.load_workbook(io.BytesIO(source.binary), read_only=True, data_only=True)
        title = _title(source, book.worksheets, options.sheet)
        rows = _rows(book[title])
    place = Source(f"{source.name}, sheet {title!r}", "")
    counts, remarks, samples = tables.read_rows(place, rows, ",", options)
    return Reading(counts, [f"sheet {title!r}", *remarks], samples)


def _title(source: Source, sheets: list[Any], wanted: str | int | None) -> str:
    """The sheet with this name, or else this number; by default the only one that has numbers."""
    titles = [sheet.title for sheet in sheets]
    if wanted is None:
        titles = [
            sheet.title
            for sheet in sheets
            if sheet.sheet_state == "visible"
            and any(is_number(cell) for row in _rows(sheet, 1_000) for cell in row.cells)
        ]
    elif wanted not in titles:
        wanted = {str(i): title for i, title in enumerate(titles, 1)}.get(str(wanted), wanted)
    return choose_part(source, "sheet", titles, wanted)


def _rows(sheet: Any, most: int = limits.MAX_SAMPLES) -> list[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    stripped, rows = ParseCache(str.strip), []
    for line, values in zip(range(1, most + 1), sheet.iter_rows(values_only=True), strict=False):
        cells = [stripped["" if value is None else str(value)] for value in values]
        if any(cells):
            rows.append(Row(line, cells))
    # A sheet does not store the empty cells at a row's end.
    width = max((row.used_width for row in rows), default=0)
    return [Row(row.line, (row.cells + [""] * width)[:width]) for row in rows]


XLSX = Format("Excel", _recognises, _read, None, ("sheet", *tables.OPTIONS))
