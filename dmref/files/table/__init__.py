"""The table reader: split the cells, find the header, sort the columns, rule out ambiguity."""
