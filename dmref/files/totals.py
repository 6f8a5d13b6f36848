"""Rows and columns of totals, which would count everything twice."""

from dataclasses import replace

from dmref.errors import quote
from dmref.files import headings
from dmref.files.columns import Roles
from dmref.files.grid import Row
from dmref.files.headings import says
from dmref.files.layout import Table
from dmref.files.options import Options
from dmref.files.patterns import summing_line, suspects


class Totals:
    """Finds totals by name and by arithmetic, and drops them if `--totals drop` says so."""

    def __init__(self, options: Options, remarks: list[str]) -> None:
        self.keeps_rows = options.totals == "keep"
        self.keeps_columns = self.keeps_rows or options.columns is not None
        self.drops = options.totals == "drop"
        self.remarks = remarks

    def without_named_rows(self, table: Table) -> Table:
        if self.keeps_rows:
            return table
        body = list(table.body)
        for i in reversed(suspects(len(body))):
            for cell in (body[i].cells[0], body[i].cells[-1]):
                if len(body) > 1 and says(cell, headings.TOTALS):
                    self._drop(table, body.pop(i), None, f"is named {quote(cell)}")
                    break
        return replace(table, body=body)

    def drop_named_columns(self, table: Table, roles: Roles) -> None:
        for place in () if self.keeps_columns else reversed(suspects(len(roles.counts))):
            if says(heading := table.heading(roles.counts[place]), headings.TOTALS):
                self._drop(table, None, roles.counts.pop(place), f"is named {quote(heading)}")

    def drop_sums(self, table: Table, roles: Roles, values: list[list[int]]) -> Table:
        """Take a summing column out of `roles` and `values`, and a summing row out of all three."""
        if not self.keeps_columns and (found := _summing_column(table, roles, values)):
            place, why = found
            self._drop(table, None, roles.counts.pop(place), why)
            for row in values:
                del row[place]
        if self.keeps_rows or (i := summing_line(values)) is None:
            return table
        self._drop(table, table.body[i], None, "is the sum of the others")
        del values[i]
        return replace(table, body=table.body[:i] + table.body[i + 1 :])

    def _drop(self, table: Table, row: Row | None, column: int | None, why: str) -> None:
        if not self.drops:
            raise table.error(
                f"this {'row' if row else 'column'} {why}, so it may hold totals; "
                "pass --totals drop to leave it out, or --totals keep if it holds counts",
                row or table.header or table.body[0],
                column,
            )
        place = f"on line {row.line}" if row else f"in column {table.name(column or 0)}"
        self.remarks.append(f"dropped the totals {place}")


def _summing_column(table: Table, roles: Roles, values: list[list[int]]) -> tuple[int, str] | None:
    for place in suspects(len(roles.counts)):
        is_named = says(heading := table.heading(roles.counts[place]), headings.TRIALS)
        if is_named and len(roles.counts) > 1 and all(2 * r[place] >= sum(r) for r in values):
            return place, f"is named {quote(heading)} and is never below the others"
    ends = [table.heading(j) for j in roles.counts[:1] + roles.counts[-1:]]
    if len(ends) < 2 or headings.are_siblings(*ends):
        return None
    summing = summing_line(list(zip(*values, strict=True)))
    return None if summing is None else (summing, "is the sum of the others")
