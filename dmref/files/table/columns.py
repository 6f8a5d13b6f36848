"""The role of each column of a table, and which way round the table is."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from dmref.errors import quote
from dmref.files.numerals import is_number, is_word
from dmref.files.options import Options
from dmref.files.table import headings
from dmref.files.table.grid import SAMPLED_LINES
from dmref.files.table.headings import CORNERS, NOTES, matches
from dmref.files.table.layout import Table


@dataclass
class Roles:
    """The columns of a table, by what they hold."""

    names: list[int]  # several for an index of several levels
    counts: list[int]
    text: list[int]
    frequency: int | None
    trials: int | None
    samples: str  # "rows" or "columns"

    @property
    def min_count_columns(self) -> int:
        """How many columns of counts it takes to make a table."""
        return 1 if self.samples == "columns" or self.trials is not None else 2


def assign_roles(table: Table, options: Options) -> Roles:
    references = ColumnReferences(table)
    frequency = None if options.frequency is None else references.column(options.frequency)
    trials = references.column(options.trials) if options.trials else None
    chosen = None if options.columns is None else references.columns(options.columns)
    taken = {frequency, trials, *(chosen or ())}
    free = [j for j in range(table.width) if j not in taken and not is_blank(table, j)]
    names = _name_columns(table, free, options)
    free = [j for j in free if j not in names]
    text = [j for j in free if is_text(table, j)]
    has_samples_in_columns = trials is None and _has_categories_in_rows(table, names, free)
    samples = options.samples or ("columns" if has_samples_in_columns else "rows")
    if chosen is not None:
        counts = [j for j in chosen if j not in (frequency, trials)]
        return Roles(names, counts, text, frequency, trials, samples)
    counts = _without(table, free, text, "the text in {}")
    counts = _without(table, counts, list(filter(table.lacks_heading, counts)), "the unnamed {}")
    if samples == "columns":
        counts = _without(table, counts, _annotations(table, counts), "the annotations in {}")
    elif table.heading(0) == "index":
        counts = _without(table, counts, _qiime_metadata(table, counts), "the metadata in {}")
    return Roles(names, counts, text, frequency, trials, samples)


def _without(table: Table, columns: list[int], ignored: list[int], what: str) -> list[int]:
    """The columns that are not ignored. The table gets a remark about those that are."""
    if ignored:
        table.remarks.append(f"ignored {what.format(table.names(ignored))}")
    return sorted(set(columns) - set(ignored))


def is_blank(table: Table, column: int) -> bool:
    if any(row.cells[column] for row in table.body):
        return False
    return not table.heading(column) or matches(table.heading(column), f"{NOTES}|{CORNERS}")


def is_text(table: Table, column: int) -> bool:
    """Whether a column has words and no number. One that has both is counts with a typing error."""
    heading = table.heading(column)
    if all(map(is_number, table.column(column, 3))):
        return False
    cells = set(table.column(column))
    if any(map(is_number, cells)):
        return matches(heading, NOTES) and any(map(is_word, cells))
    continues_counts = headings.are_siblings(heading, table.heading(column - 1))
    return any(map(is_word, cells)) and not continues_counts


def is_distinct(cells: Sequence[object]) -> bool:
    return len(set(cells)) == len(cells)


def _name_columns(table: Table, free: list[int], options: Options) -> list[int]:
    """The first column if it holds names, or else a column of text with no name twice."""
    if options.row_names is False:
        return []
    # The index of pandas or R has no heading. If it only numbers the rows, names may follow it.
    first = next((j for j in range(table.width) if not table.lacks_heading(j)), table.width)
    index = [j for j in free if j < first]
    is_numeric_index = all(
        is_number(cell) for j in index for cell in table.column(j, SAMPLED_LINES)
    )
    if is_numeric_index and first in free and _holds_names(table, first, options):
        is_sure = matches(table.heading(first), CORNERS) or is_distinct(table.column(first))
        return [first] if is_sure or not index else index
    if index or options.row_names:
        return index or [0]
    texts = (j for j in free if is_text(table, j) and not matches(table.heading(j), NOTES))
    return next(([j] for j in texts if is_distinct(table.column(j))), [])


def _holds_names(table: Table, column: int, options: Options) -> bool:
    start = table.column(column, SAMPLED_LINES)
    if sum(map(is_word, start)) > sum(map(is_number, start)):
        return True
    if table.header_may_be_prose or not matches(table.heading(column), CORNERS):
        return False
    cells = table.column(column)
    return options.columns is not None or is_distinct(cells) or any(map(is_word, cells))


def _has_categories_in_rows(table: Table, names: list[int], others: list[int]) -> bool:
    """Whether the corner names categories, or is "name" with an id of taxa or genes beside it."""
    corner = table.heading(names[0]) if names else ""
    if matches(corner, "name") and others:
        return matches(table.heading(others[0]), headings.CATEGORY_IDS)
    return matches(corner, headings.CATEGORIES)


def _annotations(table: Table, columns: list[int]) -> list[int]:
    """The columns that describe a gene or taxon, where each of the others is a sample."""
    header = set(table.header.cells if table.header else ())
    pattern = headings.ANNOTATIONS
    if any(matches(name, headings.CHROMOSOME) for name in header):
        pattern += f"|{headings.CHROMOSOME}|{headings.POSITIONS}"
    # Bracken gives each sample two columns, NAME_num and NAME_frac.
    shares = {name.removesuffix("_num") + "_frac" for name in header if name.endswith("_num")}
    return [j for j in columns if table.heading(j) in shares or matches(table.heading(j), pattern)]


def _qiime_metadata(table: Table, columns: list[int]) -> list[int]:
    """The columns of metadata that follow the taxa in QIIME's table of one taxonomic level."""
    others = beside_taxa(table, columns)
    return others if columns[: len(columns) - len(others)] + others == columns else []


def beside_taxa(table: Table, columns: list[int]) -> list[int]:
    """The columns before and after an unbroken run of taxa that are named by their lineage."""
    taxa = {j for j in columns if headings.is_lineage(table.heading(j))}
    if taxa:
        taxa |= {j for j in columns if matches(table.heading(j), headings.UNASSIGNED)}
    if len(taxa) < 2:
        return []
    first, last = min(taxa), max(taxa)
    others = [j for j in columns if j not in taxa]
    return [] if any(first < j < last for j in others) else others


class ColumnReferences:
    """Reads and writes columns as flags spell them: by name, number or range."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.places: dict[str, list[int]] = {}
        for j, name in enumerate(table.header.cells if table.header else []):
            self.places.setdefault(_key(name), []).append(j)

    def columns(self, listed: str | Sequence[str | int]) -> list[int]:
        """The columns in a list such as "boys,girls" or "2-9,12-"."""
        if isinstance(listed, str):
            listed = [listed] if _key(listed) in self.places else listed.split(",")
        chosen: list[int] = []
        for item in listed:
            span = re.fullmatch(r"([0-9]{1,9})-([0-9]{0,9})", str(item).strip())
            if span and span[0] not in self.places:
                last = self.column(int(span[2])) if span[2] else self.table.width - 1
                chosen += range(self.column(int(span[1])), last + 1)
            else:
                chosen.append(self.column(item))
        if len(set(chosen)) < len(chosen):
            raise self.table.error(f"the list {quote(listed)} names a column twice", None)
        return chosen

    def column(self, wanted: str | int) -> int:
        """The column with this name, or else with this number, from 1."""
        table, text = self.table, str(wanted).strip()
        named = self.places.get(_key(text), []) if isinstance(wanted, str) else []
        named = [j for j in named if table.heading(j) == text] or named
        if len(named) > 1:
            message = f"several columns are named {quote(text)}; give a number"
            raise table.error(message, table.header)
        if named:
            return named[0]
        first, last = table.number(0), table.number(table.width - 1)
        if re.fullmatch("[0-9]{1,9}", text) and first <= int(text) <= last:
            return int(text) - first
        names = f", named {quote(table.header.cells)}" if table.header else ""
        raise table.error(f"has no column {quote(wanted)}, only {first} to {last}{names}", None)

    def spell(self, column: int) -> str:
        """What to type for this column. It needs no quotes in a shell."""
        heading = self.table.heading(column)
        if heading.isidentifier() and len(self.places[_key(heading)]) == 1:
            return heading
        return self._unlike_a_heading(str(self.table.number(column)))

    def spell_ranges(self, columns: Sequence[int]) -> str:
        """What to type for these columns, such as 2-4,7."""
        ranges = []
        for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
            numbers = [self.table.number(column) for _, column in run]
            text = f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])
            ranges.append(self._unlike_a_heading(text))
        return ",".join(ranges)

    def _unlike_a_heading(self, text: str) -> str:
        """The position with zeros before it, as in 02 or 02-4, if a heading has the same text."""
        while text in self.places:
            text = "0" + text
        return text


def _key(name: str) -> str:
    """A name as it would be typed, whatever its case and however its accents are stored."""
    return unicodedata.normalize("NFKC", name).casefold()
