"""Count data and model files, in and out."""

from dmref.files.atomic import check_writable, write_text
from dmref.files.count_files import read_counts, write_counts, write_table
from dmref.files.formats import FORMATS, WRITABLE
from dmref.files.models import FitSettings, read_mixture, read_model, write_mixture

__all__ = [
    "FORMATS",
    "WRITABLE",
    "FitSettings",
    "check_writable",
    "read_counts",
    "read_mixture",
    "read_model",
    "write_counts",
    "write_mixture",
    "write_table",
    "write_text",
]
