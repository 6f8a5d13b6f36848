"""CSV and TSV: the steps from a table's rows to counts, with a stop at each ambiguity."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dmref.counts import Counts
from dmref.distributions.count_vectors import dense
from dmref.errors import DmrefError, TooLargeError
from dmref.files import limits
from dmref.files.formats import long
from dmref.files.options import Format, Options, Reading
from dmref.files.source import Source
from dmref.files.table import ambiguities, columns, grid, numbers, totals
from dmref.files.table.columns import ColumnReferences, Roles
from dmref.files.table.grid import Row, unescaped
from dmref.files.table.layout import Table, find_table
from dmref.files.table.numbers import Cells

OPTIONS = (
    "columns",
    "frequency",
    "trials",
    "long",
    "header",
    "row_names",
    "totals",
    "empty",
    "decimal",
)
OWN_CORNER = "dmref_sample"  # dmref writes it where a table would be ambiguous without it


def _read(source: Source, options: Options) -> Reading:
    if source.text.startswith((OWN_CORNER + ",", OWN_CORNER + "\t")):
        delimiter = source.text[len(OWN_CORNER)]
    else:
        delimiter = "\t" if options.format == "tsv" else grid.find_delimiter(source)
    return read_rows(source, grid.split(source, delimiter), delimiter, options)


def read_rows(source: Source, rows: list[Row], delimiter: str, options: Options) -> Reading:
    """The counts as they lie in the file. The caller transposes them if samples are in columns."""
    if _is_own_output(rows):
        table, options = Table(source, delimiter, rows[0], rows[1:]), _own_options(rows[0], options)
    else:
        table = find_table(source, rows, delimiter, options)
    totals.drop_named_rows(table, options)
    if long_columns := long.find(table, options):
        return Reading(long.read(table, long_columns, options), table.remarks)
    roles = columns.assign_roles(table, options)
    if options.row_names is None:
        ambiguities.check_row_names(table, roles)
    if options.samples is None and roles.trials is None:
        ambiguities.check_orientation(table, roles)
    special = [j for j in (roles.frequency, roles.trials) if j is not None]
    cells = Cells(table, roles.counts + special, options)
    counts = _with_names(table, roles, _unambiguous_counts(table, roles, cells, options))
    _check_shape(table, roles, options)
    if roles.trials is not None:
        counts = totals.with_failures(table, roles.trials, counts, cells)
    if roles.frequency is not None:
        counts = replace(counts, frequencies=tuple(cells.column(roles.frequency)))
        table.remarks.append(f"frequencies in column {table.name(roles.frequency)}")
    return Reading(counts, table.remarks, roles.samples)


def _is_own_output(rows: list[Row]) -> bool:
    """Whether the rows are as dmref writes them: under its own corner, or under x1, x2, ..."""
    if len(rows) < 2 or len({len(row.cells) for row in rows}) > 1:
        return False
    header = rows[0].cells
    is_bare = header == _default_names(len(header)) and all(
        "".join(r.cells).isdigit() for r in rows[1:]
    )
    return is_bare or header[0] == OWN_CORNER


def _own_options(header: Row, options: Options) -> Options:
    """The options for dmref's own output, where every number is a count. The user's prevail."""
    has_names = header.cells[0] == OWN_CORNER or bool(options.row_names)
    counts = range(2 if has_names else 1, len(header.cells) + 1)
    plain = Options(header=True, row_names=has_names, columns=counts, samples="rows")
    given = {name: value for name, value in vars(options).items() if value is not None}
    return replace(replace(plain, totals="keep", trials=False), **given)


def _unambiguous_counts(table: Table, roles: Roles, cells: Cells, options: Options) -> Counts:
    """The counts, after a check for each ambiguity that the options have not settled.

    Advice to pass --columns comes after the checks that this flag would switch off.
    """
    blocks = numbers.blocks_of_counts(table, roles, cells, options)
    block = blocks[0]
    totals.drop_columns(table, roles, block, cells, options)
    counts = totals.drop_sums(table, roles, block, cells, options)
    if options.header is None:
        ambiguities.check_header(table, roles, counts)
    if options.columns is None:
        if roles.trials is None and roles.frequency is None and len(set(counts.totals)) > 1:
            has_one_count = len(block) == 1 and len(roles.counts) > 1
            long.check_not_long(table, roles.counts, has_one_count)
        may_have_frequencies = options.frequency is None and roles.samples == "rows"
        # A frequency stands last more often than first, where names are the likelier cause.
        if may_have_frequencies and len(block) > 1:
            ambiguities.check_frequency(table, block, counts, len(block) - 1)
        may_have_names = options.row_names is None and not roles.names
        if may_have_names and block[0] == 0 and len(block) > 1:
            numbers.check_first_column(table, counts)
        if may_have_frequencies and len(block) > 1:
            ambiguities.check_frequency(table, block, counts, 0)
        numbers.check_left_out(table, roles, cells, blocks)
    if options.trials is None and roles.samples == "rows" and len(block) == 2:
        totals.check_trials(table, block, counts)
    return counts


def _with_names(table: Table, roles: Roles, counts: Counts) -> Counts:
    if roles.names:
        levels = zip(*map(table.column, roles.names), strict=True)
        counts = replace(counts, sample_names=tuple(unescaped(" ".join(name)) for name in levels))
    if table.header is None:
        return counts
    column_names = [unescaped(table.heading(j)) for j in roles.counts]
    if roles.samples == "columns" and all(name.endswith("_num") for name in column_names):
        column_names = [name.removesuffix("_num") for name in column_names]  # Bracken's
    return replace(counts, category_names=tuple(column_names))


def _check_shape(table: Table, roles: Roles, options: Options) -> None:
    if roles.samples == "columns" and (roles.frequency, roles.trials) != (None, None):
        message = "frequencies and trials need a sample in each row; pass --samples rows"
        raise table.error(message, None)
    if roles.trials is not None and len(roles.counts) > 1 and options.columns is None:
        first = ColumnReferences(table).spell(roles.counts[0])
        message = f"has several columns of counts; name the successes, as in --columns {first}"
        raise table.error(message, None)
    if len(roles.counts) < roles.min_count_columns and table.width > 1 and options.samples is None:
        remedies = [
            *totals.names_as_trials(table, roles),
            "--samples columns if it is a single sample",
        ]
        raise table.error(
            f"only column {table.name(roles.counts[0])} holds counts, and each category needs its "
            f"own; pass {', or '.join(remedies)}, or name a long table's three columns with --long",
            None,
        )


def _write(delimiter: str, counts: Counts) -> str:
    """The table as text. Its corner is "sample" if it then reads back as it is, or dmref's own."""
    if not (counts.sample_names or counts.category_names):
        return dense_text(counts, [], [()] * len(counts), delimiter)
    text = dense_text(counts, ["sample"], [(name,) for name in sample_names(counts)], delimiter)
    with suppress(DmrefError):
        read, _, samples = _read(Source("", text), Options())
        is_whole = read.categories == counts.categories and read.rows == counts.rows
        if is_whole and read.sample_names and samples == "rows":
            return text
    return OWN_CORNER + text.removeprefix("sample")


def sample_names(counts: Counts) -> Sequence[str]:
    return counts.sample_names or [f"s{i + 1}" for i in range(len(counts))]


def _default_names(categories: int) -> list[str]:
    return [f"x{k + 1}" for k in range(categories)]


def dense_text(
    counts: Counts, corner: list[str], starts: Sequence[Sequence[object]], delimiter: str
) -> str:
    """A table with every cell written out. Row i begins with `starts[i]`, headed by `corner`."""
    if len(counts) * counts.categories > limits.MAX_WRITTEN_CELLS:
        raise TooLargeError(
            f"a table of {len(counts):,} x {counts.categories:,} is past the limit of "
            f"{limits.MAX_WRITTEN_CELLS:,} cells; write a sparse format, such as ldac"
        )
    header = counts.category_names or _default_names(counts.categories)
    rows = (
        (*start, *dense(row, counts.categories))
        for start, row in zip(starts, counts.rows, strict=True)
    )
    return grid.joined([*corner, *header], rows, delimiter)


CSV = Format("table", lambda _: True, _read, partial(_write, ","), OPTIONS)
TSV = CSV._replace(write=partial(_write, "\t"))
