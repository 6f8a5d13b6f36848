"""Count data and model files, in and out."""

from dmref.files.atomic import check_writable, write_text
from dmref.files.models import read_mixture, write_mixture
from dmref.files.options import FORMATS
from dmref.files.reading import read_counts
from dmref.files.spreadsheet import write_table
from dmref.files.writing import write_counts

__all__ = [
    "FORMATS",
    "check_writable",
    "read_counts",
    "read_mixture",
    "write_counts",
    "write_mixture",
    "write_table",
    "write_text",
]
