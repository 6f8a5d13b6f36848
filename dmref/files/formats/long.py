"""Long tables, with a row for each sample and category, and one column of counts."""

from itertools import product
from typing import NamedTuple

from dmref.counts import Counts
from dmref.errors import DmrefError, plural, quote
from dmref.files.options import Options
from dmref.files.table import headings, totals
from dmref.files.table.columns import ColumnReferences, is_blank, is_distinct, is_text
from dmref.files.table.grid import unescaped
from dmref.files.table.headings import matches
from dmref.files.table.layout import Table
from dmref.files.table.numbers import MAX_CHECKED_NAMES, Cells


class Columns(NamedTuple):
    sample: int
    category: int
    counts: int


def find(table: Table, options: Options) -> Columns | None:
    """The three columns of a long table, from `--long` or the headings; None if it is not long."""
    if options.long is not None:
        if len(chosen := ColumnReferences(table).columns(options.long)) != 3:
            raise table.error("--long takes three columns: sample, category and count", None)
        return Columns(*chosen)
    is_wide = (options.columns, options.frequency, options.trials) != (None, None, None)
    if is_wide or not 3 <= table.width <= MAX_CHECKED_NAMES:
        return None
    used = _used_columns(table)
    labels = [
        j for j in used if is_text(table, j) or matches(table.heading(j), headings.ATTRIBUTES)
    ]
    numbers = [j for j in used if j not in labels]
    samples = [j for j in labels if matches(table.heading(j), headings.SAMPLES)]
    categories = [j for j in labels if matches(table.heading(j), headings.CATEGORIES)]
    named = [j for j in numbers if matches(table.heading(j), headings.COUNTS)]
    pairs = [p for p in product(samples, categories) if named == numbers or _repeats(table, p[0])]
    if pairs and (len(numbers) == 1 or named):
        distinct = [pair for pair in pairs if is_distinct(_pairs(table, *pair))]
        columns = Columns(*(distinct or pairs)[0], (named or numbers)[0])
        if len(numbers) > 1 or (len(labels) > 2 and not distinct):
            raise _ambiguity(table, [columns], numbers)
        return columns
    if len(numbers) != 1 or len(labels) != 2 or not all(_repeats(table, j) for j in labels):
        return None
    orders = [Columns(labels[0], labels[1], numbers[0]), Columns(labels[1], labels[0], numbers[0])]
    fitting = [c for c in orders if c.sample not in categories and c.category not in samples]
    if len(fitting) != 1:
        raise _ambiguity(table, orders, numbers)
    return fitting[0]


def check_not_long(table: Table, columns: list[int], has_one_count: bool) -> None:
    """Stop if a table of three columns may be long: its first two have each pair of values once."""
    if table.width > 4 or len(used := _used_columns(table)) != 3 or len(table.body) < 4:
        return
    pairs = _pairs(table, *used[:2])
    if not (is_distinct(pairs) and _repeats(table, used[0]) and _repeats(table, used[1])):
        return
    in_order = sorted(pairs, key=lambda pair: [(len(cell), cell) for cell in pair])
    is_sorted = table.header is None and len(pairs) >= 6 and pairs == in_order
    last = table.heading(used[2])
    is_named = matches(last, headings.COUNTS) and not matches(last, headings.TRIALS)
    if has_one_count or is_sorted or is_named:
        raise _ambiguity(table, [Columns(*used)], columns)


def _used_columns(table: Table) -> list[int]:
    return [j for j in range(table.width) if not (is_blank(table, j) or table.lacks_heading(j))]


def _repeats(table: Table, column: int) -> bool:
    return not is_distinct(table.column(column))


def _pairs(table: Table, first: int, second: int) -> list[tuple[str, str]]:
    return [(row.cells[first], row.cells[second]) for row in table.body]


def _ambiguity(table: Table, choices: list[Columns], numbers: list[int]) -> DmrefError:
    references = ColumnReferences(table)
    remedies = [
        f"--long {','.join(map(references.spell, columns))} to add up the counts of each "
        f"sample in column {table.name(columns.sample)} "
        f"and category in column {table.name(columns.category)}"
        for columns in choices
    ]
    if len(numbers) > 1:
        remedies.append(f"--columns {references.spell_ranges(numbers)} if each row is a sample")
    return table.error(
        f"may be a long table, with one count a row; pass {', or '.join(remedies)}", None
    )


def read(table: Table, columns: Columns, options: Options) -> Counts:
    """The counts, with samples and categories in order of appearance. Repeated pairs add up."""
    for column in columns[:2]:
        _drop_totals(table, column, options)
    rows: dict[str, dict[int, int]] = {}
    places: dict[str, int] = {}
    counts = Cells(table, [columns.counts], options).column(columns.counts)
    for line, count in zip(table.body, counts, strict=True):
        sample, category = line.cells[columns.sample], line.cells[columns.category]
        if not (sample and category):
            blank = columns.category if sample else columns.sample
            raise table.error("the cell is empty, where a name is due", line, blank)
        row, k = rows.setdefault(sample, {}), places.setdefault(category, len(places))
        if count:
            row[k] = row.get(k, 0) + count
    table.remarks.append(f"long table with samples in column {table.name(columns.sample)}")
    if repeated := len(counts) - len(set(_pairs(table, *columns[:2]))):
        table.remarks.append(f"added up {repeated:,} repeated {plural('pair', repeated)}")
    samples, categories = (tuple(map(unescaped, names)) for names in (rows, places))
    return Counts(tuple(rows.values()), len(places), (1,) * len(rows), samples, categories)


def _drop_totals(table: Table, column: int, options: Options) -> None:
    names = dict.fromkeys(table.column(column))
    if options.totals == "keep" or len(names) > MAX_CHECKED_NAMES:
        return
    for name in (name for name in names if matches(name, headings.TOTALS)):
        first = next(row for row in table.body if row.cells[column] == name)
        totals.drop(table, options, first, None, f"is named {quote(name)}")
        table.body[:] = [row for row in table.body if row.cells[column] != name]
