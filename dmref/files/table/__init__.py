"""The parts of the table reader. `formats/tables.py` has their order."""
